#pragma once

#include <condition_variable>
#include <memory>
#include <thread>

#include "engine/base/mutex.h"
#include "engine/domain/topic_report.h"
#include "engine/kafka/kafka_client.h"
#include "engine/kafka/topic_shape.h"

namespace tidemark {

// Where one partition's records lie.
struct Extent {
  std::int64_t first = 0;
  std::int64_t stable = 0;  // open transactions begin here
  std::int64_t end = 0;
  Time stableSince;  // since when a transaction has kept `stable` there

  [[nodiscard]] bool isBlocked(Time now) const {
    return stable < end && now - stableSince >= std::chrono::seconds(2);
  }
};

// What the brokers last said of a topic. Times are on the wall clock.
struct OffsetPoll {
  std::int64_t number = 0;  // counts the answers; 0 before the first
  // Grows after any stretch in which the topic went unwatched, and so may have been replaced.
  std::int64_t epoch = 0;
  Time askedAt;
  Duration slowest{};  // that a poll has lately taken
  TopicShape shape;
  std::vector<Extent> extents;  // one for each of its numbers
  Connection connection = Connection::Connected;
  Time since;
  std::string problem;
  bool clientsAreStuck = false;  // they keep failing where a new one succeeds

  // Whether it says how things are now. A process that was suspended wakes up to an old one.
  [[nodiscard]] bool isFresh(Time now) const;
};

// Asks for the ends of a topic several times a second, on a thread of its own.
class OffsetPoller {
 public:
  // `all` sees open transactions too, and `committed` does not. Both must outlive this.
  OffsetPoller(KafkaClient& all, KafkaClient& committed, Cluster cluster, TopicList topics);

  [[nodiscard]] std::shared_ptr<const OffsetPoll> latest() const;
  // Returns when `known` is no longer the latest, or after `timeout`.
  void awaitNewer(const std::shared_ptr<const OffsetPoll>& known, Duration timeout) const;
  // The next poll asks for everything again, and begins an epoch.
  void reset() { resetRequested_ = true; }
  // While nothing is unread or arriving, it asks less often, which spares an idle machine.
  void setQuiet(bool quiet) { quiet_ = quiet; }

 private:
  void run(const std::stop_token& stop);
  void ask(OffsetPoll& poll);
  void askForOffsets(const TopicShape& shape, std::vector<Extent>& extents, bool inFull, Time now);
  void askNewClient(const TopicShape& shape);
  void noteAnswer(OffsetPoll& poll, Time askedAt);
  void noteFailure(OffsetPoll& poll, Time askedAt, std::string problem);

  KafkaClient& all_;
  KafkaClient& committed_;
  const Cluster cluster_;
  const TopicList topics_;
  std::atomic<bool> resetRequested_ = false;
  std::atomic<bool> quiet_ = false;

  // Used only on the polling thread.
  Time askedInFullAt_;
  std::optional<Time> downSince_;
  Time stableAt_;
  Time askedNewClientAt_;
  int answersToNewClients_ = 0;  // in a row, since the last answer to the two above

  mutable Mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::shared_ptr<const OffsetPoll> latest_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace tidemark

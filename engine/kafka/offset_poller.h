#pragma once

#include <condition_variable>
#include <memory>
#include <thread>

#include "engine/base/mutex.h"
#include "engine/domain/topic_report.h"
#include "engine/kafka/kafka_client.h"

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
struct TopicSurvey {
  std::int64_t number = 0;  // counts the answers; 0 before the first
  // Grows after any stretch in which the topic went unwatched, and so may have been replaced.
  std::int64_t era = 0;
  Time askedAt;
  Duration slowest{};  // that a survey has lately taken
  std::vector<Extent> extents;
  Connection connection = Connection::Connected;
  Time since;
  std::string problem;
  bool clientsAreStuck = false;  // they keep failing where a new one succeeds

  // Whether it says how things are now. A process that was suspended wakes up to an old one.
  [[nodiscard]] bool isFresh(Time now) const;
};

// Asks for the ends of a topic several times a second, on a thread of its own.
class Surveyor {
 public:
  // `all` sees open transactions too, and `committed` does not. Both must outlive this.
  Surveyor(KafkaClient& all, KafkaClient& committed, Cluster cluster, std::string topic);

  [[nodiscard]] std::shared_ptr<const TopicSurvey> latest() const;
  // Returns when `known` is no longer the latest, or after `patience`.
  void awaitNewer(const std::shared_ptr<const TopicSurvey>& known, Duration patience) const;
  // The next survey asks for everything again, and begins an era.
  void distrust() { distrusted_ = true; }
  // While nothing is unread or arriving, it asks less often, which spares an idle machine.
  void setQuiet(bool quiet) { quiet_ = quiet; }

 private:
  void run(const std::stop_token& stop);
  void ask(TopicSurvey& survey);
  void askForOffsets(std::vector<Extent>& extents, bool inFull, Time now);
  void askNewClient(PartitionId partitions);
  void noteAnswer(TopicSurvey& survey, Time askedAt);
  void noteFailure(TopicSurvey& survey, Time askedAt, std::string problem);

  KafkaClient& all_;
  KafkaClient& committed_;
  const Cluster cluster_;
  const std::string topic_;
  std::atomic<bool> distrusted_ = false;
  std::atomic<bool> quiet_ = false;

  // Its thread's alone.
  Time askedInFullAt_;
  std::optional<Time> downSince_;
  Time settledAt_;
  Time askedNewClientAt_;
  int answersToNewClients_ = 0;  // in a row, since the last answer to the two above

  mutable Mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::shared_ptr<const TopicSurvey> latest_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace tidemark

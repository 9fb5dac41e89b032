#pragma once

#include <condition_variable>
#include <functional>
#include <set>
#include <thread>

#include "engine/base/mutex.h"
#include "engine/kafka/producer.h"

namespace tidemark {

// Sends the rows of a table that only grows to a topic, in order, on a thread of its own.
class Publisher {
 public:
  // The committed rows after this id, as messages: a few thousand at most. Ids have no gaps.
  using Reader = std::function<std::vector<Message>(std::int64_t after)>;

  // A row whose message is larger than the topic takes.
  struct Skipped {
    std::int64_t id = 0;
    std::size_t bytes = 0;
  };
  struct State {
    std::int64_t published = 0;    // or skipped
    std::vector<Skipped> skipped;  // up to there, since the last takeState()
    std::optional<Time> downSince;
    std::string problem;
  };

  // Throws UsageError for a wrong property.
  Publisher(Cluster cluster, std::string topic);

  void start(std::int64_t published, Reader read);
  [[nodiscard]] State state() const;
  [[nodiscard]] State takeState();

 private:
  void run(const Reader& read, const std::stop_token& stop);
  void publish(const std::stop_token& stop);
  // Whether that was the cause of the failure.
  bool adaptToTooLarge();
  void awaitAcknowledgements(const std::stop_token& stop);
  void checkIdleConnection();
  void noteSuccess();
  void noteProblem(std::string problem);
  void pause(Duration duration, const std::stop_token& stop);

  const Cluster cluster_;
  const std::string topic_;
  // The stretch that is being published. It outlasts a producer, which writes to `deliveries_`.
  std::vector<Message> messages_;
  std::vector<SendOutcome> deliveries_;
  std::set<std::size_t> skipped_;  // indexes
  std::size_t batchBytes_ = Producer::kUsualBatchBytes;
  std::optional<Producer> producer_;
  std::int64_t counted_ = 0;  // of its acknowledgements
  std::chrono::steady_clock::time_point lastSuccess_;

  mutable Mutex mutex_;
  std::condition_variable_any never_;
  State state_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace tidemark

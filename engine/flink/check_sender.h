#pragma once

#include <condition_variable>
#include <functional>
#include <thread>

#include "engine/base/mutex.h"
#include "engine/domain/job_messages.h"
#include "engine/kafka/producer.h"

namespace tidemark {

// What a store has for its job. Both are called on the sender's thread.
struct JobOutbox {
  // The unanswered checks that it has not given before.
  std::function<std::vector<IdCheck>()> takeChecks;
  // See JobMessageText::formatPipelines().
  std::function<std::vector<std::string>()> pipelines;
};

// Writes that to the retry topic, on a thread of its own, and tries again for as long as it takes.
class CheckSender {
 public:
  CheckSender(Cluster cluster, std::string topic, JobOutbox outbox);

  // Empty while it can send.
  [[nodiscard]] std::string problem() const;

 private:
  void run(const std::stop_token& stop);
  void sendWhatIsNew(const std::stop_token& stop);
  void send(std::string text, const std::stop_token& stop);
  void flush(const std::stop_token& stop);
  void setProblem(std::string problem);

  const Cluster cluster_;
  const std::string topic_;
  const JobOutbox outbox_;

  // Used only on its thread.
  std::optional<Producer> producer_;
  std::vector<IdCheck> inHand_;
  std::vector<std::string> pipelinesSent_;

  mutable Mutex mutex_;
  std::condition_variable_any stopped_;
  std::string problem_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace tidemark

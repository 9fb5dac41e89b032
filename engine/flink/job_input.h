#pragma once

#include <atomic>
#include <memory>

#include "engine/flink/check_sender.h"
#include "engine/kafka/topic_input.h"

namespace tidemark {

// What a source of a job's messages needs from the store that follows it.
struct JobStore {
  // These two are called on the engine's thread.
  std::function<JobReport()> report;
  std::function<std::vector<std::int64_t>()> ends;  // see JobPosition::ends()
  std::optional<JobOutbox> outbox;                  // none in a trial
};

// The topic that a pipeline's Flink job writes to, which is about to be read.
class JobInput {
 public:
  // Connects, and throws as TopicInput does. Unless it is a trial, the brokers may make the topic.
  JobInput(const Pipeline& pipeline, TopicOptions options, bool isTrial,
           std::shared_ptr<SchemaResolver> resolver, const std::atomic<bool>& stop);

  // For a new store. Throws UsageError if the job began with another pipeline.
  void checkFirstStart(const Pipeline& pipeline, const std::atomic<bool>& stop);

  // Once only. The source may outlive this.
  [[nodiscard]] std::unique_ptr<Source> start(SourceContext context, JobStore store);

 private:
  TopicOptions options_;
  std::shared_ptr<SchemaResolver> resolver_;
  std::shared_ptr<TopicLink> link_;
};

// Throws the UsageError for a job whose pipeline is none that the store has had.
[[noreturn]] void refuseJob(const Pipeline& job, const Pipeline& store);

}  // namespace tidemark

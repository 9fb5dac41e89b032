#pragma once

#include <optional>

#include "engine/api/status.h"
#include "engine/flink/job_input.h"
#include "engine/kafka/topic_input.h"
#include "engine/runtime/run.h"
#include "engine/runtime/writer.h"
#include "engine/source/recording.h"

namespace tidemark {

// What a run reads: the file that it was given, or else its pipeline's file, topic or Flink job.
class RunInput {
 public:
  // Throws if it cannot be opened, or Cancelled.
  RunInput(const RunOptions& options, const Pipeline& pipeline, const std::atomic<bool>& stop,
           const RunObserver& observer);

  // For a new store.
  // Returns what to tell the user.
  std::vector<std::string> checkFields(const Pipeline& pipeline, const std::atomic<bool>& stop);
  // With what outlasts a run taken from the report of the one before.
  [[nodiscard]] RunReport firstReport(const RunReport& earlier) const;
  [[nodiscard]] std::unique_ptr<Source> start(SourceContext context, Writer& writer,
                                              const std::atomic<bool>& stop);

 private:
  RunReport report_;
  std::optional<Recording> recording_;
  std::optional<TopicInput> topic_;
  std::optional<JobInput> job_;
  bool isTrial_;
};

}  // namespace tidemark

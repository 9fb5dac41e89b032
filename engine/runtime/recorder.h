#pragma once

#include <atomic>
#include <filesystem>
#include <iosfwd>

#include "engine/config/pipeline.h"
#include "engine/runtime/run.h"

// Recordings that `run` replays. docs/kafka.md has their form.

namespace tidemark {

struct RecordingPlan {
  TimeRange range;  // of a topic's timestamps, or of a journal's arrivals
  bool untilEnd = false;
  // Called once the input is known to be readable, so that a mistake leaves no file behind.
  std::function<std::ostream&()> open;
};

// Each returns the number of records written. What is written by `stop` is a whole recording.
std::int64_t recordTopic(const SourceSettings& source, const RecordingPlan& plan,
                         const std::atomic<bool>& stop, const RunObserver& observer = {});
std::int64_t recordJournal(const std::filesystem::path& store, const RecordingPlan& plan,
                           const std::atomic<bool>& stop, const RunObserver& observer = {});

}  // namespace tidemark

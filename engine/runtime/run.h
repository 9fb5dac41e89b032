#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/health.h"

namespace tidemark {

struct RunOptions {
  std::filesystem::path store;
  std::string input;  // a file, "-" for standard input, or empty for the pipeline's source
  std::filesystem::path config;  // empty: the stored pipeline, or the defaults
  std::vector<std::string> overrides;
  bool keepOpen = false;
  bool trial = false;         // writes nothing to Kafka or to the sink
  bool scratchStore = false;  // that nobody keeps, so a trial need not warn that it changes it
  bool untilEnd = false;      // of a topic, as it is when the run starts
  bool acceptNewTopic =
      false;  // one that was made again, or lost records, is read from where it differs
  bool takeOverSink = false;   // replaces what another store has published of this metric
  bool countAgain = false;     // a file without ids, whose records the store has from another
  bool abandonUnread = false;  // what an earlier run left of another file
};

// Steers a run from another thread, or from a signal handler. Results never depend on it.
struct RunControl {
  std::atomic<bool> stop = false;  // saves, and leaves the windows open
  std::atomic<bool> paused = false;
  std::atomic<double> speed = 0;  // seconds of clock a second; 0: as fast as possible
  // Records that arrive by then are read at once, even while paused.
  std::atomic<Time> rushTo = kDistantPast;
  // Playing goes no further than this.
  std::atomic<Time> holdAt = kDistantFuture;
};

// Where a replay stands, on the clock.
struct Playhead {
  Time first;                // the arrival of this run's first record
  Time reached;              // may lie between two records
  std::optional<Time> next;  // the arrival of the record that is being kept waiting, if one is
};

struct RunProgress {
  std::string stage;           // "Checking the order", "Sorting", "Reading"
  std::optional<double> done;  // 0 to 1 of that stage, if it has a known end
  std::int64_t records = 0;    // read by this run
  std::optional<Playhead> playhead;
};

// Each is optional, and is called on the thread that called runPipeline.
struct RunObserver {
  std::function<void()> storeReady;                  // a Client can open it from now on
  std::function<void(const RunProgress&)> progress;  // a few times a second
  std::function<void(const std::string&)> notice;
  // The connection to the topic was lost, or is back. A Status shows that too.
  std::function<void(const std::string&)> connection;

  void tell(const std::string& text) const {
    if (notice) notice(text);
  }
};

struct RunSummary {
  FateCounts fates;  // of the records that this run read
  std::int64_t revisions = 0;
  std::int64_t tooLateAfterEnd = 0;  // too late only because an earlier input ended
  EntryId firstEntry = 0;            // this run's entries have this id and higher ones
  bool interrupted = false;
  Duration took{};
};

// The pipeline that a run with these options would use.
[[nodiscard]] Pipeline pipelineOf(const RunOptions& options);

// Throws UsageError if a run into a new store would. Returns what that run would say of the first
// records, or why those could not be read.
[[nodiscard]] std::vector<std::string> checkNewPipeline(RunOptions options);

// Reads the input into the store until it ends or `control` says stop, serving decisions meanwhile.
// Throws UsageError or Error; what was committed by then stays.
RunSummary runPipeline(const RunOptions& options, const RunControl& control,
                       const RunObserver& observer = {});

}  // namespace tidemark

#pragma once

#include <optional>

#include "engine/domain/job_messages.h"
#include "engine/domain/ledger.h"
#include "engine/domain/window_grid.h"
#include "engine/windowing/distinct_values.h"
#include "engine/windowing/edit.h"
#include "engine/windowing/health_meter.h"
#include "engine/windowing/known_ids.h"
#include "engine/windowing/open_windows.h"
#include "engine/windowing/recompute_backlog.h"
#include "engine/windowing/watermark_tracker.h"

namespace tidemark {

// Records, the end of input, pipeline changes and decisions go in; fates, revisions and health come
// out through EngineOutput. It has no clock, thread or file of its own, so the same input in the
// same order gives the same output, wherever it was saved and restored on the way.
class Engine {
 public:
  // Goes on from the checkpoint in `state`.
  Engine(Pipeline pipeline, EngineOutput& output, StateBackend& state, History& history);

  // False if the record needs one partition more than watermark.max_partitions, and none is idle.
  [[nodiscard]] bool hasRoomFor(const Record& record) const {
    return !watermark_.isFull() || hasRoomAtLimit(record);
  }
  Fate process(const Record& record, const RawRecord& raw);
  // A hint of the records that come next. Each step of fetching what one needs from memory is taken
  // some records before the step that depends on it.
  void prefetch(std::span<const Record> coming) const;
  // The clock has come to `now` with no record.
  void tick(Time now);
  // Closes every window that holds events, and runs the schedule once more.
  void endInput();
  // The windows, keys and id must stay the same.
  void usePipeline(Pipeline pipeline);
  // Writes what a new Engine needs to go on from here.
  void save();

  // On Flink these take the place of process(): engine_job.cpp
  // Returns how many events it adds, or nothing if its window has closed, which it never changes.
  std::optional<std::int64_t> takeTotal(const JobTotal& total);
  void takeHeld(const Record& record, const RawRecord& raw, Reason reason, Time arrival);
  // `nameOf` gives a partition's name.
  void takeCounts(const JobProgress& progress, absl::FunctionRef<std::string(PartitionId)> nameOf);
  // Every subtask has come this far, and all that it sent on the way has been taken.
  void followJob(Time watermark, Time closed);

  // What decisions ask. None of them moves the watermark or the counts of fates.
  [[nodiscard]] bool isFuture(Time eventTime) const;
  // The window that its entry and its id are filed under.
  [[nodiscard]] Window windowOf(Time eventTime) { return grid_.windowOf(eventTime); }
  [[nodiscard]] Stage stageOf(Window window) const { return frontiers_.stageOf(window); }
  // The stage that decides an event's fate.
  [[nodiscard]] Stage stageOfEvent(std::string_view key, Time eventTime);
  [[nodiscard]] std::optional<HashedId> firstCopyOf(const HashedId& id, Window window);
  void prefetch(const HashedId& id) const { ids_.prefetch(id); }
  [[nodiscard]] const OpenWindows& openStates() const { return windows_; }
  [[nodiscard]] std::unique_ptr<Edit> edit();
  [[nodiscard]] const KeptCurrencies& currencies() const { return currencies_; }
  // The facts behind holding a record now.
  [[nodiscard]] Hold holdFor(Reason reason, std::optional<Time> eventTime);

  // What decisions do.
  void remember(std::span<const HashedId> ids, Window window);
  void keep(KeptCurrencies currencies) { currencies_ = std::move(currencies); }
  // An edit's changes, once the ledger has its entries' new statuses. A closed window gets a
  // revision now; an open one has the change in its next.
  void apply(const std::vector<ResultChange>& changes, std::optional<AuditId> decision);
  void apply(const CountedUpdate& update);
  // After entries changed status in the ledger.
  void entriesDecided(std::int64_t moreApplied);

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] const Frontiers& frontiers() const { return frontiers_; }
  [[nodiscard]] std::optional<Time> clock() const { return clock_; }
  [[nodiscard]] RecordNumber recordsRead() const { return recordsRead_; }
  [[nodiscard]] RevisionId lastRevision() const { return lastRevision_; }
  [[nodiscard]] std::int64_t stateBytes() const;
  [[nodiscard]] Health health() const;

 private:
  Engine(Pipeline pipeline, EngineOutput& output, StateBackend& state, History& history,
         const Checkpoint& saved);

  // The fate of a record: engine.cpp
  [[nodiscard]] bool hasRoomAtLimit(const Record& record) const;
  Fate decide(const Record& record, const RawRecord& raw);
  Fate decideByCurrency(const Record& record, const RawRecord& raw, bool& isInvalid);
  void noteTooLate(const Record& record, Window window);
  Fate hold(const Record& record, const RawRecord& raw, Reason reason);
  void count(const Record& event);
  void countDistinctAgain(const OpenWindows::Place& session);
  void takeUpRest(const OpenWindows::Place& cut);
  void arm(const OpenWindows::Place& place);
  void noteSession(Window session) {
    longestSession_ = std::max(longestSession_, session.to - session.from);
  }

  // The passing of time, and the revisions that it brings: engine_timers.cpp
  void advanceTo(Time target);
  void setClock(Time clock);
  [[nodiscard]] Time nextDue() const;
  void fireDue();
  void followWatermark();
  void completeUpTo(Time frontier);
  void closeUpTo(Time frontier);
  void publish(const OpenKey& key, WindowState& state, const Totals& totals, RevisionKind kind);
  void revise(const OpenKey& key, LastRevision& last, const Totals& totals, RevisionKind kind,
              std::optional<AuditId> decision);
  void finishSample();
  void noteLag();
  [[nodiscard]] Activity& activityNow();

  void saveJobShares();

  // The scheduled recompute: engine_schedule.cpp
  void planSchedule();
  [[nodiscard]] bool scheduleHasWork() const;
  // No entry that the schedule could still apply has an earlier deadline.
  [[nodiscard]] Time nextDeadline() const;
  // Applies what it can, if some of that has its deadline by `cutoff`.
  void recomputeBefore(Time cutoff);
  // Entries that are filed under windows that end by then are all past the cutoff.
  [[nodiscard]] Time overdueUpTo() const;
  [[nodiscard]] Time lastEndOfBacklog();
  void backlogChanged();

  Pipeline pipeline_;
  EngineOutput& output_;
  StateBackend& state_;
  History& history_;
  WindowGrid grid_;
  WatermarkTracker watermark_;
  OpenWindows windows_;
  std::vector<DistinctValues> values_;  // one for each distinct count
  KnownIds ids_;
  RecomputeBacklog backlog_;
  HealthMeter meter_;
  Units units_;
  KeptCurrencies currencies_;
  // These two are reused, so that counting and publishing do not allocate.
  Totals event_;
  Revision revision_;
  Frontiers frontiers_;
  Time closedByJob_ = frontiers_.closed;
  // Where there is none, an open result is all the job's.
  std::map<WindowKey, Totals> jobShares_;
  bool jobSharesChanged_ = false;
  std::optional<Time> firstClock_;
  std::optional<Time> clock_;
  Time nextRecompute_ = kDistantFuture;
  // Cached so that the scheduled recompute can skip scanning session entries when none is due.
  Time noDeadlineBefore_ = kDistantPast;
  std::optional<Time> triedAllAtClosed_;
  RecordNumber recordsRead_;
  RevisionId lastRevision_;
  std::int64_t appliedEntries_;
  std::int64_t tooLateAfterEnd_;
  Duration longestSession_;
};

}  // namespace tidemark

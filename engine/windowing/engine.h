#pragma once

#include <optional>

#include "engine/model/ledger.h"
#include "engine/model/window_grid.h"
#include "engine/windowing/health_meter.h"
#include "engine/windowing/known_ids.h"
#include "engine/windowing/open_windows.h"
#include "engine/windowing/recompute_backlog.h"
#include "engine/windowing/watermark_tracker.h"

namespace tidemark {

// Records, the end of input, pipeline changes and decisions go in; fates, revisions and health come
// out through the ledger. It has no clock, thread or file of its own, so the same input in the same
// order gives the same output, wherever it was saved and restored on the way.
class Engine {
 public:
  // Goes on from the ledger's checkpoint.
  Engine(Pipeline pipeline, Ledger& ledger);

  Fate process(const Record& record, const RawRecord& raw);
  // A hint that `record` is coming soon.
  void prefetch(const Record& record) const {
    if (record.id) ids_.prefetch(*record.id);
  }
  // The clock has come to `now` with no record.
  void tick(Time now) { advanceTo(now); }
  // Closes every window that holds events, and runs the schedule once more.
  void endInput();
  // The windows, keys and id must stay the same.
  void usePipeline(Pipeline pipeline);
  // Writes what a new Engine needs to go on from here.
  void save();

  // What decisions ask. None of them moves the watermark or the counts of fates.
  [[nodiscard]] bool isFuture(Time eventTime) const;
  [[nodiscard]] Window windowOf(Time eventTime) { return grid_.windowOf(eventTime); }
  [[nodiscard]] Stage stageOf(Window window) const { return frontiers_.stageOf(window); }
  [[nodiscard]] std::optional<HashedId> firstCopyOf(const HashedId& id, Window window);
  [[nodiscard]] Totals totalsOf(const Pane& pane);
  // A sentence on why a valid event is held.
  [[nodiscard]] std::string explain(Reason reason, Time eventTime);

  // What decisions do.
  void remember(const HashedId& id, Window window);
  // A closed pane gets a revision now; an open one has the change in its next.
  void adjust(const PaneDelta& change, std::optional<AuditId> decision);
  // After entries changed status in the ledger.
  void entriesDecided(std::int64_t moreApplied);

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] std::optional<Time> clock() const { return clock_; }
  [[nodiscard]] RecordNumber recordsRead() const { return recordsRead_; }
  [[nodiscard]] RevisionId lastRevision() const { return lastRevision_; }
  [[nodiscard]] std::int64_t stateBytes() const { return windows_.bytes() + ids_.bytes(); }
  [[nodiscard]] Health health() const;

 private:
  Engine(Pipeline pipeline, Ledger& ledger, const Checkpoint& saved);

  // The fate of a record: engine.cpp
  Fate decide(const Record& record, const RawRecord& raw);
  Fate decideEvent(const Record& record, const RawRecord& raw);
  Fate hold(const Record& record, const RawRecord& raw, Reason reason);
  OpenPane& count(Window window, std::string_view key, Totals delta);

  // The passing of time, and the revisions that it brings: engine_timers.cpp
  void advanceTo(Time target);
  void setClock(Time clock);
  [[nodiscard]] Time nextDue() const;
  void fireDue();
  void followWatermark();
  void completeUpTo(Time frontier);
  void closeUpTo(Time frontier);
  void recomputeUpTo(Time frontier);
  void planSchedule();
  void publish(Window window, OpenPane& pane, RevisionKind kind);
  void finishSample();
  [[nodiscard]] Activity& activityNow();

  Pipeline pipeline_;
  Ledger& ledger_;
  WindowGrid grid_;
  WatermarkTracker watermark_;
  OpenWindows windows_;
  KnownIds ids_;
  RecomputeBacklog backlog_;
  HealthMeter meter_;
  Frontiers frontiers_;
  std::optional<Time> firstClock_;
  std::optional<Time> clock_;
  Time nextRecompute_ = kDistantFuture;
  RecordNumber recordsRead_;
  RevisionId lastRevision_;
  std::int64_t appliedEntries_;
  std::int64_t tooLateAfterEnd_;
};

}  // namespace tidemark

#pragma once

#include <map>

#include "engine/model/health.h"
#include "engine/model/pipeline.h"
#include "tests/engine/notation.h"

namespace tidemark::test {

using Values = std::map<Pane, Totals>;

// What a batch job would compute from these events, with no notion of lateness.
[[nodiscard]] Values batchOf(std::vector<Event> events, const Pipeline& pipeline);

// The rules of docs/concepts.md as a slow, plain program that shares no logic with the engine. It
// keeps every event, counts again after each change, and walks the clock a step at a time, so all
// times and durations must be whole steps. Retention and calendars are left to the timelines.
class Reference {
 public:
  struct Held {
    Event event;
    Reason reason = Reason::Invalid;
    EntryStatus status = EntryStatus::Pending;
    AuditId decision = 0;
    bool ownsId = false;
  };
  // A value that a pane took.
  struct Change {
    Time clock;
    Totals totals;
    Stage stage = Stage::Open;
  };

  Reference(Pipeline pipeline, Duration step) : pipeline_(std::move(pipeline)), step_(step) {}

  void receive(const Event& event, Time arrival);
  void endInput();

  // These take one entry, by its index, and leave it alone if they cannot decide it.
  void approve(std::size_t entry, AuditId decision);
  void recompute(std::size_t entry, AuditId decision);
  void approveOverdue(std::size_t entry, AuditId decision);
  void reject(std::size_t entry, AuditId decision);
  void amend(std::size_t entry, const Event& corrected, AuditId decision);
  void undo(AuditId undone, AuditId decision);

  // Whether it belongs in a proposal.
  [[nodiscard]] bool isOverdue(const Held& entry) const;
  // The stage that decides an event's fate.
  [[nodiscard]] Stage stageOf(const Event& event) const;
  [[nodiscard]] Stage stageOf(Window window) const { return stageAt(window.to, reached_); }
  // As it was once everything of that moment had happened.
  [[nodiscard]] Stage stageThen(Window window, Time clock) const;

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] std::optional<Time> watermark() const { return watermark_; }
  [[nodiscard]] const FateCounts& fates() const { return fates_; }
  [[nodiscard]] const std::vector<Held>& entries() const { return entries_; }
  [[nodiscard]] const std::map<std::string, Event>& firstCopies() const { return firstCopies_; }
  [[nodiscard]] const Values& values() const { return values_; }
  [[nodiscard]] const std::map<Pane, std::vector<Change>>& changes() const { return changes_; }
  // The on_time and final revisions that must have been written, without their numbers.
  [[nodiscard]] const std::vector<Revision>& milestones() const { return milestones_; }

 private:
  // The latest ends of windows that have come to each stage.
  struct Reached {
    Time complete = kDistantPast;
    Time closed = kDistantPast;
    Time cutoff = kDistantPast;
  };
  struct Partition {
    Time reached = kDistantPast;
    Time lastHeard;
  };

  [[nodiscard]] static Stage stageAt(Time end, Reached reached);
  [[nodiscard]] bool isFuture(const Event& event) const;
  [[nodiscard]] std::vector<Event> counted() const;
  [[nodiscard]] Window windowIfApplied(const Event& event) const;
  [[nodiscard]] bool isPastCutoff(const Event& event, Time cutoff) const;
  [[nodiscard]] bool mustWait(const Event& event) const;
  [[nodiscard]] Fate fateOf(const Event& event);
  [[nodiscard]] Fate hold(const Event& event, Reason reason);
  void admit(Held& entry, AuditId decision);
  void setStatus(Held& entry, EntryStatus status, AuditId decision);
  void countAgain();

  void updateWatermark();
  void moveWindows(Reached wanted);
  void runSchedule();

  Pipeline pipeline_;
  Duration step_;
  std::optional<Time> clock_;
  std::optional<Time> watermarkStarts_;
  std::optional<Time> watermark_;
  std::map<std::string, Partition> partitions_;
  Reached reached_;
  std::map<Time, Reached> reachedByClock_{{kDistantPast, {}}};
  FateCounts fates_;
  std::map<std::string, Event> firstCopies_;
  std::vector<Event> countedOnArrival_;
  std::vector<Held> entries_;
  Values values_;
  std::map<Pane, std::vector<Change>> changes_;
  std::vector<Revision> milestones_;
};

}  // namespace tidemark::test

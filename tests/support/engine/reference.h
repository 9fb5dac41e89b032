#pragma once

#include <map>

#include "engine/domain/health.h"
#include "tests/support/engine/batch.h"

namespace tidemark::test {

// The rules of docs/concepts.md as a slow, plain program that shares no logic with the engine. It
// keeps every event, counts again after each change, and walks the clock a step at a time, so all
// times and durations must be whole steps. Calendars are left to the timelines.
class Reference {
 public:
  struct Held {
    Event event;
    Reason reason = Reason::Invalid;
    EntryStatus status = EntryStatus::Pending;
    AuditId decision = 0;
    bool ownsId = false;
  };
  // A value that a result took.
  struct Change {
    Time clock;
    Totals totals;
    Stage stage = Stage::Open;
  };

  Reference(Pipeline pipeline, Duration step) : pipeline_(std::move(pipeline)), step_(step) {}

  void receive(const Event& event, Time arrival);
  void endInput();
  void change(Pipeline pipeline);

  // Each skips the entries that it cannot decide.
  void approveAll(AuditId decision);
  void recompute(AuditId decision) { applyTooLate(kDistantFuture, decision); }
  void approveProposals(AuditId decision);
  // `entry` is an index.
  void reject(std::size_t entry, AuditId decision);
  void amend(std::size_t entry, const Event& corrected, AuditId decision);
  void undo(AuditId undone, AuditId decision);
  void exclude(const std::string& id, AuditId decision);

  [[nodiscard]] bool isProposed(const Held& entry) const;
  [[nodiscard]] bool isExpired(const Event& event) const;
  // By its time alone.
  [[nodiscard]] Stage stageOf(const Event& event) const;
  [[nodiscard]] Stage stageOf(Window window) const { return stageAt(window.to, reached_); }
  // As it was once everything of that moment had happened.
  [[nodiscard]] Stage stageThen(Window window, Time clock) const;

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] std::optional<Time> watermark() const { return watermark_; }
  [[nodiscard]] const FateCounts& fates() const { return fates_; }
  [[nodiscard]] const std::vector<Held>& entries() const { return entries_; }

  [[nodiscard]] std::vector<Event> counted() const;
  // The records that each exclusion took out, until it is undone.
  [[nodiscard]] const std::map<AuditId, std::vector<Event>>& excluded() const { return excluded_; }
  [[nodiscard]] bool hasExpiredAny() const { return reached_.expired > kDistantPast; }

  [[nodiscard]] const Values& values() const { return values_; }
  [[nodiscard]] const std::map<WindowKey, std::vector<Change>>& changes() const { return changes_; }
  // The on_time and final revisions that must have been written, without their numbers.
  [[nodiscard]] const std::vector<Revision>& milestones() const { return milestones_; }

 private:
  // The latest ends of windows that have come to each stage.
  struct Reached {
    Time complete = kDistantPast;
    Time closed = kDistantPast;
    Time cutoff = kDistantPast;
    Time expired = kDistantPast;
  };
  struct Partition {
    Time reached = kDistantPast;
    Time lastHeard;
  };

  [[nodiscard]] static Stage stageAt(Time end, Reached reached);
  [[nodiscard]] bool isFuture(const Event& event) const;
  [[nodiscard]] Window windowIfApplied(const Event& event) const;
  [[nodiscard]] Window sessionAmong(std::vector<Event> others, const Event& event) const;
  [[nodiscard]] bool isPastCutoff(const Event& event, Time cutoff) const;
  [[nodiscard]] bool isInOpenSession(const Event& event) const;
  [[nodiscard]] bool mustWait(const Event& event) const;
  // The first copy, if it is still known. Otherwise this one is the first from now on.
  [[nodiscard]] std::optional<Event> claimId(const Event& event);
  void measureSessions();
  [[nodiscard]] Fate fateOf(const Event& event);
  [[nodiscard]] Fate hold(const Event& event, Reason reason);
  [[nodiscard]] std::vector<Held*> pendingLatestFirst();
  [[nodiscard]] bool canRecompute(const Held& entry) const;
  [[nodiscard]] bool reasonStillHolds(const Held& entry) const;
  void applyTooLate(Time before, AuditId decision);
  void admit(Held& entry, AuditId decision);
  void setStatus(Held& entry, EntryStatus status, AuditId decision);
  void restore(AuditId exclusion, AuditId decision);
  void countAgain();

  void updateWatermark();
  void followWatermark();
  void moveWindows(Reached wanted);
  void rescueFrom(Time cutoff);

  Pipeline pipeline_;
  Duration step_;
  std::optional<Time> clock_;
  std::optional<Time> watermarkStarts_;
  std::optional<Time> watermark_;
  std::map<std::string, Partition> partitions_;
  Reached reached_;
  std::map<Time, Reached> reachedByClock_{{kDistantPast, {}}};
  FateCounts fates_;
  std::multimap<std::string, Event>
      firstCopies_;  // several, if an id came again once it was forgotten
  Time forgotten_ = kDistantPast;
  Duration longestSession_{};
  std::vector<Event> countedOnArrival_;
  std::map<AuditId, std::vector<Event>> excluded_;
  std::vector<Held> entries_;
  Values values_;
  std::map<WindowKey, std::vector<Change>> changes_;
  std::vector<Revision> milestones_;
};

}  // namespace tidemark::test

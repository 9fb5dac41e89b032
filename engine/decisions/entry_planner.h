#pragma once

#include <absl/container/flat_hash_set.h>

#include "engine/decisions/plan.h"
#include "engine/explain/stage_progress.h"
#include "engine/windowing/fate_rules.h"

namespace tidemark {

// Works out what becomes of each entry of a request. It notes that in the plan, and moves the
// entries' events in the edit.
class EntryPlanner {
 public:
  // `restores` says that the request undoes an exclusion.
  EntryPlanner(Database& db, Engine& engine, const Request& request, bool restores, Edit& edit,
               Plan& plan);

  void planAll(const Progress& progress);

  // The ends of the windows whose stage mattered.
  [[nodiscard]] const std::set<Time>& judgedEnds() const { return judgedEnds_; }
  [[nodiscard]] bool tookForNew(const HashedId& id) const { return claimed_.contains(id); }
  // The last decision that was found to have taken an entry first.
  [[nodiscard]] std::optional<AuditId> conflicting() const { return conflicting_; }

 private:
  const EntryRow& rowAt(std::size_t at);
  const Rereading* nextRereading();
  void planLatestFirst(StageProgress& planning);
  void planEntry(const EntryRow& row, const Rereading* again);
  void approve(const EntryRow& row);
  void reject(const EntryRow& row);
  void decideOverdue(const EntryRow& row);
  void reread(const EntryRow& old, const Rereading& again);
  NewReading readingOf(const EntryRow& old, const Rereading& again);
  void giveCause(const EntryRow& old, const Rereading& again);
  void admit(const EntryRow& old, NewReading reading, const std::optional<HashedId>& id);
  Stage stageForDecision(const EntryRow& row);
  [[nodiscard]] std::optional<IdAnswer> answerFor(const EntryRow& row) const;
  IdStatus claimId(const NewReading& reading, const std::optional<HashedId>& id);
  void undo(const EntryRow& row);
  void exclude(const EntryRow& row);
  void reopen(const EntryRow& row);
  void makePending(const EntryRow& row);
  void apply(const EntryRow& row);
  void bringIn(const EntryRow& row);
  void takeOut(const EntryRow& row);
  void addStep(const EntryRow& old, EntryStatus status);
  void addStep(const EntryRow& old, EntryStatus status, NewReading reading);
  void skip(const EntryRow& row, const std::string& why);
  void skipDecided(const EntryRow& row);

  Database& db_;
  Engine& engine_;
  const Request& request_;
  bool restores_;
  Edit& edit_;
  Plan& plan_;
  EntryCursor rows_;
  PackedList<Rereading>::Reader rereadings_;
  std::map<EntryId, NewReading> readingsOfSessions_;  // which are not planned by id
  HeldEvent event_;  // reused, so that applying an entry does not allocate
  Units units_;
  absl::flat_hash_set<HashedId, ById, ById> claimed_;
  absl::flat_hash_set<EntryId> sentToJob_;
  std::set<Time> judgedEnds_;
  std::optional<AuditId> conflicting_;
  std::string firstDeciderName_;
};

}  // namespace tidemark

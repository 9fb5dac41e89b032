#include "engine/store/store_ledger.h"

#include <algorithm>

#include "engine/base/compression.h"
#include "engine/store/audit_table.h"
#include "engine/store/blobs.h"
#include "engine/store/catalog.h"
#include "engine/store/job_tables.h"
#include "engine/store/quarantine/entry_search.h"
#include "engine/store/quarantine/entry_table.h"
#include "engine/store/sample_table.h"

namespace tidemark {

void StoreLedger::setOrigin(SourceId source, std::int64_t pipelineVersion) {
  details_.source = source;
  details_.pipelineVersion = pipelineVersion;
}

void StoreLedger::flush() {
  const Health health = storedHealth(db_);
  revisions_.flush();
  latest_.flush();
  entries_.flush();
  groups_.markThoseOfOtherUnits();
  groups_.flush();
  ids_.flush(health.frontiers.forgotten);

  retention_.sweep(health);
}

void StoreLedger::publish(const Revision& revision, std::int64_t& keyNumber) {
  if (keyNumber == 0) keyNumber = texts_.numberOf(revision.windowKey.key);
  metrics_.note(revision);
  revisions_.add(revision, keyNumber, pipeline_.measures);
  latest_.add(revision);
}

LastRevision StoreLedger::latest(const WindowKey& windowKey) {
  revisions_.flush();
  latest_.flush();
  return lastRevisionOf(db_, windowKey);
}

void StoreLedger::quarantine(const Record& record, const RawRecord& raw, const Hold& hold) {
  row_.id = (row_.id == 0 ? lastEntryId(db_) : row_.id) + 1;
  row_.reason = hold.reason;
  row_.window = hold.window;
  row_.arrivedAt = hold.clock;
  row_.ownsId = hold.reason == Reason::TooLate || hold.reason == Reason::PastCutoff;
  row_.readFrom(record);

  details_.record = hold.record;
  details_.line = raw.place();
  details_.topicPartition = raw.partition;
  details_.marks = raw.marks();
  details_.partition = record.partition;
  details_.eventId = record.eventId;
  details_.detail =
      hold.reason == Reason::Invalid ? describeFault(record, raw) : describeHold(hold, pipeline_);

  details_.context = raw.context();

  const std::optional<std::string> json = asJson_ ? asJson_(raw) : std::nullopt;
  details_.received = json ? std::optional<std::string>(raw.bytes) : std::nullopt;
  entries_.add(row_, details_, json ? *json : raw.bytes);
  groups_.add(row_);
}

StagedEntries StoreLedger::stageEntries(std::span<const EntryChange> changes,
                                        const PackedList<NewReading>& readings,
                                        const std::function<void()>& pause) {
  entries_.flush();
  return {db_, texts_, pipeline_, changes, readings, pause};
}

void StoreLedger::acceptEntries(StagedEntries& staged, std::span<const EntryChange> changes,
                                AuditId decision, const ReadUnder& under) {
  entries_.flush();
  staged.accept(changes, decision, under);
  if (std::ranges::any_of(changes, &EntryChange::hasReading)) entries_.forgetLastBlock();
}

std::map<Window, Backlog> StoreLedger::backlog() {
  entries_.flush();
  return groups_.backlog();
}

void StoreLedger::visitTooLate(Time firstEnd, Time lastEnd,
                               const std::function<void(const HeldEvent&)>& visit) {
  entries_.flush();
  HeldEvent event;
  visitPendingRows(db_, firstEnd, lastEnd, [&](const EntryRow& row) {
    if (row.reason == Reason::TooLate) visit(row.asEvent(event));
  });
}

void StoreLedger::recordRun(ScheduledRun run) {
  if (!std::ranges::is_sorted(run.entries)) std::ranges::sort(run.entries);
  const AuditId id = appendAudit(db_,
                                 {.clock = run.clock,
                                  .by = "schedule",
                                  .action = Action::ScheduledRecompute,
                                  .entries = describeIdRanges(run.entries),
                                  .effect = {.applied = run.totals, .revisions = run.revisions}},
                                 {.firstRevision = run.firstRevision});
  std::vector<EntryChange> changes;
  changes.reserve(run.entries.size());
  for (const EntryId entry : run.entries) changes.push_back({entry, EntryStatus::Applied});
  StagedEntries staged = stageEntries(changes, {});
  acceptEntries(staged, changes, id);
  for (const Time end : run.windowEnds) groups_.markChanged(Reason::TooLate, end);
}

void StoreLedger::addSample(const HealthSample& sample) {
  addHealthSample(db_, sample);
}

Checkpoint StoreLedger::loadCheckpoint() {
  Checkpoint checkpoint{.health = storedHealth(db_), .jobShares = storedJobShares(db_)};
  for (Statement row = db_.query("SELECT states FROM saved_windows ORDER BY id"); row.next();) {
    decompress(db_, checked(db_, row.take<std::string_view>(), "the open windows"),
               checkpoint.states.emplace_back());
  }
  return checkpoint;
}

void StoreLedger::saveHealth(const Health& health) {
  storeHealth(db_, health);
}

void StoreLedger::saveWindows(const std::string& states) {
  db_.run("INSERT OR FAIL INTO saved_windows VALUES (NULL, ?)",
          Blob{withChecksum(compress(states))});
}

void StoreLedger::saveJobShares(const std::vector<JobShare>& all) {
  storeJobShares(db_, all);
}

void StoreLedger::dropSavedWindows() {
  db_.run("DELETE FROM saved_windows");
}

}  // namespace tidemark

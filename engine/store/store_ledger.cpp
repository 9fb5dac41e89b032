#include "engine/store/store_ledger.h"

#include <algorithm>

#include "engine/store/audit_table.h"
#include "engine/store/blobs.h"
#include "engine/store/catalog.h"
#include "engine/store/sample_table.h"

namespace tidemark {

void StoreLedger::setOrigin(SourceId source, std::int64_t pipelineVersion) {
  source_ = source;
  pipelineVersion_ = pipelineVersion;
}

void StoreLedger::writeRevisions() {
  insertRevisions(db_, std::span(unwritten_).first(std::exchange(unwrittenCount_, 0)),
                  pipeline_.measures);
}

void StoreLedger::flush() {
  writeRevisions();
  // In the table's order, which touches each of its pages once.
  std::vector<const decltype(newLatest_)::value_type*> sorted;
  sorted.reserve(newLatest_.size());
  for (const auto& latest : newLatest_) sorted.push_back(&latest);
  std::ranges::sort(sorted, [](const auto* a, const auto* b) { return a->first < b->first; });
  for (const auto* latest : sorted) setLatest(db_, latest->first, latest->second);
  newLatest_.clear();
  ids_.flush();
  groups_.markThoseOfOtherUnits();
  groups_.flush();
  payloads_.flush();
  for (const std::int64_t sheet : std::exchange(staleIndexBlocks_, {})) writeIndexBlock(db_, sheet);
  retention_.sweep(storedHealth(db_));
}

void StoreLedger::publish(const Revision& revision) {
  metrics_.note(revision);
  unwritten_[unwrittenCount_++] = revision;
  if (unwrittenCount_ == unwritten_.size()) writeRevisions();
  const auto [latest, isNew] = newLatest_.try_emplace(revision.windowKey);
  latest->second = {revision.id, revision.kind,
                    isNew ? revision.previous != 0 : latest->second.replacesOne};
}

std::optional<Revision> StoreLedger::latest(const WindowKey& windowKey) {
  const auto found = newLatest_.find(windowKey);
  if (found != newLatest_.end()) writeRevisions();
  const RevisionId id =
      found != newLatest_.end() ? found->second.id : latestRevisionId(db_, windowKey);
  return id == 0 ? std::nullopt : std::optional(revisionById(db_, id));
}

void StoreLedger::quarantine(const Record& record, const RawRecord& raw, const Hold& hold) {
  EntryRow row{.reason = hold.reason,
               .window = hold.window,
               .arrivedAt = hold.clock,
               .ownsId = hold.reason == Reason::TooLate || hold.reason == Reason::PastCutoff};
  row.readFrom(record);
  EntryRecord stored{.record = hold.record,
                     .source = source_,
                     .line = raw.place(),
                     .topicPartition = raw.partition,
                     .marks = raw.marks(),
                     .pipelineVersion = pipelineVersion_,
                     .detail = hold.reason == Reason::Invalid ? describeFault(record, raw)
                                                              : describeHold(hold, pipeline_),
                     .payload = std::string(raw.bytes),
                     .context = std::string(raw.context())};
  if (!record.partition.empty()) stored.partition = record.partition;
  markChanged(insertEntry(db_, row, stored, payloads_));
  groups_.add(row);
}

std::vector<HeldEvent> StoreLedger::tooLate(Window window) {
  std::vector<HeldEvent> events;
  visitPendingRows(db_, Reason::TooLate, window.to,
                   [&](const EntryRow& row) { events.push_back(row.event()); });
  return events;
}

void StoreLedger::recordRun(ScheduledRun run) {
  std::ranges::sort(run.entries);
  const AuditId id = appendAudit(db_,
                                 {.clock = run.clock,
                                  .by = "schedule",
                                  .action = Action::ScheduledRecompute,
                                  .entries = describeIdRanges(run.entries),
                                  .effect = {.applied = run.totals, .revisions = run.revisions}},
                                 {.firstRevision = run.firstRevision});
  for (const EntryId entry : run.entries) {
    setEntryStatus(db_, entry, EntryStatus::Applied, id, run.firstRevision - 1);
    markChanged(entry);
  }
  for (const Window window : run.windows) groups_.markChanged(Reason::TooLate, window);
}

std::vector<HeldEvent> StoreLedger::applied(const Key& key, TimeRange eventTime) {
  std::vector<HeldEvent> events;
  visitAppliedRows(db_, key, eventTime,
                   [&](const EntryRow& row) { events.push_back(row.event()); });
  return events;
}

void StoreLedger::addSample(const HealthSample& sample) {
  addHealthSample(db_, sample);
}

Checkpoint StoreLedger::loadCheckpoint() {
  Checkpoint checkpoint{storedHealth(db_)};
  for (Statement row = db_.query("SELECT panes FROM open_panes ORDER BY id"); row.next();) {
    checkpoint.states.emplace_back(checked(db_, row.take<std::string_view>(), "the open windows"));
  }
  return checkpoint;
}

void StoreLedger::saveHealth(const Health& health) {
  storeHealth(db_, health);
}

void StoreLedger::saveWindows(const std::string& states, bool replacing) {
  if (replacing) db_.run("DELETE FROM open_panes");
  db_.run("INSERT INTO open_panes (panes) VALUES (?)", Blob{withChecksum(states)});
}

}  // namespace tidemark

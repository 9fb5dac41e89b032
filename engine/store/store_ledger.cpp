#include "engine/store/store_ledger.h"

#include <algorithm>

#include "engine/store/audit_table.h"
#include "engine/store/blobs.h"
#include "engine/store/catalog.h"
#include "engine/store/revision_table.h"
#include "engine/store/sample_table.h"

namespace tidemark {

void StoreLedger::setOrigin(SourceId source, std::int64_t pipelineVersion) {
  source_ = source;
  pipelineVersion_ = pipelineVersion;
}

void StoreLedger::flush() {
  // In the table's order, which touches each of its pages once.
  std::vector<std::pair<Pane, RevisionId>> latest(newLatest_.begin(), newLatest_.end());
  newLatest_.clear();
  std::ranges::sort(latest);
  for (const auto& [pane, revision] : latest) setLatest(db_, pane, revision);
  ids_.flush();
  groups_.flush();
}

void StoreLedger::publish(const Revision& revision) {
  insertRevision(db_, revision);
  newLatest_[revision.pane] = revision.id;
}

std::optional<Revision> StoreLedger::latest(const Pane& pane) {
  const auto found = newLatest_.find(pane);
  const RevisionId id = found != newLatest_.end() ? found->second : latestRevisionId(db_, pane);
  return id == 0 ? std::nullopt : std::optional(revisionById(db_, id));
}

void StoreLedger::quarantine(const Record& record, const RawRecord& raw, const Hold& hold) {
  EntryRow row{.reason = hold.reason,
               .window = hold.window,
               .arrivedAt = hold.clock,
               .ownsId = hold.reason == Reason::TooLate || hold.reason == Reason::PastCutoff};
  row.readFrom(record);
  EntryRecord stored{
      .record = hold.record,
      .source = source_,
      .line = raw.place(),
      .topicPartition = raw.partition,
      .defect = raw.defect,
      .pipelineVersion = pipelineVersion_,
      .detail = hold.reason == Reason::Invalid ? describeFault(record, raw) : hold.detail,
      .payload = std::string(raw.bytes)};
  if (!record.partition.empty()) stored.partition = record.partition;
  insertEntry(db_, row, stored);
  groups_.add(row);
}

std::vector<PaneDelta> StoreLedger::applyTooLate(const std::vector<Window>& windows, Time clock,
                                                 RevisionId firstRevision) {
  AuditRecord audit{.clock = clock, .by = "schedule", .action = Action::ScheduledRecompute};
  std::vector<EntryId> applied;
  std::vector<PaneDelta> deltas;
  for (const Window window : windows) {
    std::map<Key, Totals> byKey;
    visitPendingRows(db_, Reason::TooLate, window.to, [&](const EntryRow& row) {
      byKey[row.key.value_or(Key())] += row.totals();
      audit.effect.applied += row.totals();
      applied.push_back(row.id);
    });
    for (const auto& [key, totals] : byKey) deltas.push_back({{window, key}, totals});
    groups_.markChanged(Reason::TooLate, window);
  }
  std::ranges::sort(applied);
  audit.entries = describeIdRanges(applied);
  audit.effect.revisions = std::ssize(deltas);
  const AuditId id = appendAudit(db_, audit, {.firstRevision = firstRevision});
  for (const EntryId entry : applied) {
    setEntryStatus(db_, entry, EntryStatus::Applied, id, firstRevision - 1);
  }
  return deltas;
}

void StoreLedger::addSample(const HealthSample& sample) {
  addHealthSample(db_, sample);
}

Checkpoint StoreLedger::loadCheckpoint() {
  Checkpoint checkpoint{storedHealth(db_)};
  for (Statement row = db_.query("SELECT panes FROM open_panes ORDER BY id"); row.next();) {
    checkpoint.panes.emplace_back(checked(db_, row.take<std::string_view>(), "the open windows"));
  }
  return checkpoint;
}

void StoreLedger::saveHealth(const Health& health) {
  storeHealth(db_, health);
}

void StoreLedger::savePanes(const std::string& panes, bool replacing) {
  if (replacing) db_.run("DELETE FROM open_panes");
  db_.run("INSERT INTO open_panes (panes) VALUES (?)", Blob{withChecksum(panes)});
}

}  // namespace tidemark

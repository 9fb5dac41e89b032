#include "engine/store/quarantine/staged_entries.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/store/sqlite/bulk_insert.h"
#include "engine/store/views.h"

namespace tidemark {

namespace {

void forEachBlock(std::span<const EntryChange> changes, const auto& visit) {
  while (!changes.empty()) {
    const auto end = std::ranges::lower_bound(
        changes, firstEntryOf(blockOfEntry(changes.front().id) + 1), {}, &EntryChange::id);
    visit(std::span(changes.begin(), end));
    changes = {end, changes.end()};
  }
}

}  // namespace

StagedEntries::StagedEntries(Database& db, TextTable& texts, const Pipeline& pipeline,
                             std::span<const EntryChange> changes,
                             const PackedList<NewReading>& readings,
                             const std::function<void()>& pause)
    : db_(db), columns_(db, texts) {
  const bool listsApplied = needsAppliedEvents(pipeline);
  if (listsApplied && pause) deleteUnacceptedEvents(db, pause);
  if (!listsApplied && readings.empty()) return;
  db.run("INSERT INTO entry_stages (accepted) VALUES (0)");
  stage_ = db.lastInsertedId();
  if (listsApplied) applied_.emplace(db, stage_);
  PackedList<NewReading>::Reader reader(readings);
  forEachBlock(changes, [&](std::span<const EntryChange> inBlock) {
    if (!applied_ && std::ranges::none_of(inBlock, &EntryChange::hasReading)) return;
    stageBlock(inBlock, reader);
    if (pause) pause();
  });
  if (applied_) applied_->flush(pause);
  applied_.reset();
}

void StagedEntries::stageBlock(std::span<const EntryChange> changes,
                               PackedList<NewReading>::Reader& readings) {
  const std::int64_t number = blockOfEntry(changes.front().id);
  const bool hasReadings = std::ranges::any_of(changes, &EntryChange::hasReading);
  const EntryBlock before = EntryBlock::read(db_, number);
  EntryBlock after;
  std::vector<NewReading> taken;
  EntryRow old;
  HeldEvent event;
  for (auto next = changes.begin(); const EntryBlock::Slim& slim : before.rows()) {
    const EntryChange* change = next != changes.end() && next->id == slim.id ? &*next++ : nullptr;
    before.expand(slim, old);
    const EntryRow& row =
        change != nullptr && change->hasReading ? taken.emplace_back(readings.next()).row : old;
    if (hasReadings) after.append(row);
    if (change == nullptr || !applied_) continue;
    if (old.status == EntryStatus::Applied) applied_->remove(old.asEvent(event));
    if (change->status == EntryStatus::Applied) applied_->add(row.asEvent(event));
  }
  if (!hasReadings) return;
  writeReadings(taken);
  if (after.isFull()) {
    blocks_.push_back(after.toPacked());
  } else {
    unfilledBlock_ = number;
  }
}

void StagedEntries::writeReadings(std::span<const NewReading> readings) {
  // An earlier attempt may have been refused, or cut off.
  db_.run(
      "DELETE FROM entry_readings WHERE id BETWEEN ? AND ? AND NOT (SELECT accepted FROM "
      "entry_stages s WHERE s.id = stage)",
      readings.front().row.id, readings.back().row.id);
  static const BulkInsert insert(
      fmt::format("INSERT OR FAIL INTO entry_readings (id, stage, detail, event_id, {})",
                  EntryColumns::kNames),
      EntryColumns::kCount + 4);
  insert.run(db_, readings, [this](Statement& to, const NewReading& reading) {
    to.bindAll(reading.row.id, stage_, textOrNull(reading.detail), reading.eventId);
    columns_.bind(to, reading.row);
    if (reading.eventId &&
        (!isUtf8(*reading.eventId) || hasViewText(db_, ViewColumn::EventId, reading.row.id))) {
      eventIdsToMend_.emplace_back(reading.row.id, *reading.eventId);
    }
  });
  columns_.release();
}

void StagedEntries::accept(std::span<const EntryChange> changes, AuditId decision,
                           const ReadUnder& under) {
  db_.run("UPDATE entry_stages SET accepted = 1, pipeline = ?, amended = ? WHERE id = ?",
          under.pipelineVersion, under.amended ? std::optional(Blob{*under.amended}) : std::nullopt,
          stage_);
  for (const EntryBlock::Packed& block : blocks_) block.write(db_);
  if (unfilledBlock_) {
    if (const EntryBlock last = EntryBlock::fromRows(db_, *unfilledBlock_); last.isFull())
      last.toPacked().write(db_);
  }
  forEachBlock(changes, [&](std::span<const EntryChange> inBlock) {
    const std::int64_t number = blockOfEntry(inBlock.front().id);
    EntryStatuses statuses(db_, number);
    for (const EntryChange& change : inBlock) {
      statuses.set(change.id - firstEntryOf(number), change.status, decision);
      if (under.amended && change.hasReading)
        replaceViewText(db_, ViewColumn::AmendedPayload, change.id, *under.amended);
    }
    statuses.write(db_);
  });
  for (const auto& [id, eventId] : eventIdsToMend_)
    replaceViewText(db_, ViewColumn::EventId, id, eventId);
}

}  // namespace tidemark

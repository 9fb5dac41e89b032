#include "engine/store/quarantine/entry_writer.h"

#include <algorithm>

#include "engine/base/text_search.h"
#include "engine/store/sqlite/bulk_insert.h"
#include "engine/store/views.h"

namespace tidemark {

namespace {

std::optional<LastingText> textOrNull(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(LastingText{text});
}

}  // namespace

void EntryWriter::add(const EntryRow& row, const EntryDetails& details, std::string_view payload,
                      std::int64_t start) {
  unwritten_.resize(BulkInsert::kRowsAtOnce);
  Unwritten& next = unwritten_[unwrittenCount_++];
  next.row = row;
  next.details = details;
  next.payloadStart = start;
  next.payloadSize = payload.size();
  next.eventIdAt = details.eventId.empty() ? std::string::npos : findText(payload, details.eventId);

  using enum ViewColumn;
  keepViewTextValid(db_, Payload, row.id, payload);
  keepViewTextValid(db_, EventId, row.id, details.eventId);
  keepViewTextValid(db_, Partition, row.id, details.partition);
  if (details.amended) keepViewTextValid(db_, AmendedPayload, row.id, *details.amended);

  if (row.id == firstEntryOf(blockOfEntry(row.id))) lastBlock_.emplace();
  if (!lastBlock_) lastBlock_ = EntryBlock::fromRows(db_, blockOfEntry(row.id));
  lastBlock_->append(row);
  if (lastBlock_->isFull()) lastBlock_->write(db_);

  if (unwrittenCount_ == unwritten_.size()) writeRows();
}

void EntryWriter::flush() {
  writeRows();
  payloads_.flush();
}

std::optional<std::int64_t> EntryWriter::numberOf(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(texts_.numberOf(text));
}

std::int64_t EntryWriter::numberOf(Window window) {
  constexpr std::size_t kMostRecent = 10'000;
  if (recentWindows_.size() == kMostRecent) recentWindows_.clear();
  std::int64_t& number = recentWindows_[toMillis(window.to)];
  if (number == 0) {
    db_.run("INSERT OR IGNORE INTO entry_windows VALUES (NULL, ?, ?)", window.from, window.to);
    number = db_.first<std::int64_t>(
        "SELECT id FROM entry_windows WHERE window_end = ? AND window_start = ?", window.to,
        window.from);
  }
  return number;
}

template <class T>
std::optional<Blob> EntryWriter::packedIf(bool wanted, const T& value) {
  return wanted ? std::optional(Blob{packed_.emplace_back(pack(value))}) : std::nullopt;
}

// The columns from `reason` to `inputs`. Each time is the difference from the one before it.
void EntryWriter::bindReading(Statement& to, const EntryRow& row) {
  to.bindAll(row.reason, row.ownsId);
  if (row.window) {
    to.bindAll(numberOf(*row.window), (*row.eventTime - row.window->from).count());
  } else {
    to.bindAll(textOrNull(""), textOrNull(""));
  }
  to.bindAll(
      row.arrivedAt ? std::optional((*row.arrivedAt - row.eventTime.value_or(Time())).count())
                    : std::nullopt,
      numberOf(row.key ? std::string_view(*row.key) : ""),
      row.amount ? std::optional(CompactDecimal{*row.amount}) : std::nullopt, numberOf(row.cause),
      packedIf(!row.distinct.empty() || !row.measures.empty(),
               EntryInputs{row.distinct, row.measures}));
}

void EntryWriter::writeRows() {
  static const BulkInsert insert("INSERT OR FAIL INTO entry_rows", 23);
  insert.run(db_, std::span(unwritten_).first(std::exchange(unwrittenCount_, 0)),
             [this](Statement& to, const Unwritten& entry) {
               const EntryDetails& details = entry.details;
               to.bindAll(entry.row.id, entry.payloadStart, entry.payloadSize);
               if (entry.eventIdAt == std::string::npos) {
                 to.bindAll(textOrNull(details.eventId), 0, 0);
               } else {
                 to.bindAll(textOrNull(""), entry.eventIdAt, details.eventId.size());
               }
               bindReading(to, entry.row);
               // That of an invalid entry names its line, so no other has the same.
               if (entry.row.reason == Reason::Invalid) {
                 to.bind(LastingText{details.detail});
               } else {
                 to.bind(texts_.numberOf(details.detail));
               }
               const bool hasMessage = details.topicPartition != kNoPartition ||
                                       details.marks != 0 || !details.context.empty();
               to.bindAll(details.record, details.source, details.line - details.record,
                          packedIf(hasMessage, EntryMessage{details.topicPartition, details.marks,
                                                            details.context}),
                          numberOf(details.partition), details.pipelineVersion,
                          details.amended ? std::optional(Blob{*details.amended}) : std::nullopt);
             });
  packed_.clear();
}

void EntryWriter::change(std::span<const EntryChange> changes, AuditId decision,
                         const Pipeline& pipeline, const ReadUnder& under) {
  flush();
  AppliedEventWriter applied(db_);
  while (!changes.empty()) {
    const auto end = std::ranges::lower_bound(
        changes, firstEntryOf(blockOfEntry(changes.front().id) + 1), {}, &EntryChange::id);
    changeBlock({changes.begin(), end}, decision, needsAppliedEvents(pipeline) ? &applied : nullptr,
                under);
    changes = {end, changes.end()};
  }
  applied.flush();
}

void EntryWriter::changeBlock(std::span<const EntryChange> changes, AuditId decision,
                              AppliedEventWriter* applied, const ReadUnder& under) {
  const std::int64_t number = blockOfEntry(changes.front().id);
  const bool rewrites = std::ranges::any_of(
      changes, [](const EntryChange& change) { return change.reading != nullptr; });
  if (rewrites || applied != nullptr) {
    const EntryBlock before = EntryBlock::read(db_, number);
    EntryBlock after;
    EntryRow old;
    HeldEvent event;
    for (auto next = changes.begin(); const EntryBlock::Slim& slim : before.rows()) {
      const EntryChange* change = next != changes.end() && next->id == slim.id ? &*next++ : nullptr;
      const NewReading* reading = change != nullptr ? change->reading.get() : nullptr;
      before.expand(slim, old);
      const EntryRow& row = reading != nullptr ? reading->row : old;
      if (rewrites) after.append(row);
      if (reading != nullptr) rewrite(*reading, under);
      if (change == nullptr || applied == nullptr) continue;
      if (old.status == EntryStatus::Applied) applied->remove(old.asEvent(event));
      if (change->status == EntryStatus::Applied) applied->add(row.asEvent(event));
    }
    if (after.isFull()) after.write(db_);
    if (rewrites) lastBlock_.reset();
  }
  EntryStatuses statuses(db_, number);
  for (const EntryChange& change : changes)
    statuses.set(change.id - firstEntryOf(number), change.status, decision);
  statuses.write(db_);
}

void EntryWriter::rewrite(const NewReading& reading, const ReadUnder& under) {
  const EntryId id = reading.row.id;
  Statement update(
      db_,
      "UPDATE OR FAIL entry_rows SET reason = ?, owns_id = ?, filed_under = ?, event_time = ?, "
      "arrived_at = ?, key = ?, amount = ?, cause = ?, inputs = ?, detail = coalesce(?, detail), "
      "pipeline = coalesce(nullif(?, 0), pipeline), amended = coalesce(?, amended) WHERE id = ?");
  bindReading(update, reading.row);
  update.bindAll(textOrNull(reading.detail), under.pipelineVersion,
                 under.amended ? std::optional(Blob{*under.amended}) : std::nullopt, id);
  update.next();
  packed_.clear();
  if (under.amended) replaceViewText(db_, ViewColumn::AmendedPayload, id, *under.amended);
  if (!reading.eventId) return;
  db_.run(
      "UPDATE OR FAIL entry_rows SET event_id = ?, event_id_at = 0, event_id_size = 0 WHERE id = ?",
      textOrNull(*reading.eventId), id);
  replaceViewText(db_, ViewColumn::EventId, id, *reading.eventId);
}

}  // namespace tidemark

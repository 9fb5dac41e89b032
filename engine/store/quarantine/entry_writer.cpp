#include "engine/store/quarantine/entry_writer.h"

#include <algorithm>

#include "engine/base/text_search.h"
#include "engine/store/sqlite/bulk_insert.h"
#include "engine/store/views.h"

namespace tidemark {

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
  if (lastBlock_->isFull()) lastBlock_->toPacked().write(db_);

  if (unwrittenCount_ == unwritten_.size()) writeRows();
}

void EntryWriter::flush() {
  writeRows();
  payloads_.flush();
}

void EntryWriter::writeRows() {
  const auto entries = std::span(unwritten_).first(std::exchange(unwrittenCount_, 0));
  if (entries.empty()) return;
  // SQLite numbers the rows, which spares it a search for each.
  static const BulkInsert insert(
      fmt::format(
          "INSERT OR FAIL INTO entry_rows (start, size, event_id, event_id_at, event_id_size, {}, "
          "detail, record, source, line, message, \"partition\", pipeline, amended)",
          EntryColumns::kNames),
      EntryColumns::kCount + 13);
  insert.run(db_, entries, [this](Statement& to, const Unwritten& entry) {
    const EntryDetails& details = entry.details;
    to.bindAll(entry.payloadStart, entry.payloadSize);
    if (entry.eventIdAt == std::string::npos) {
      to.bindAll(textOrNull(details.eventId), 0, 0);
    } else {
      to.bindAll(textOrNull(""), entry.eventIdAt, details.eventId.size());
    }
    columns_.bind(to, entry.row);
    // That of an invalid entry names its line, so no other has the same.
    if (entry.row.reason == Reason::Invalid) {
      to.bind(LastingText{details.detail});
    } else {
      to.bind(columns_.numberOf(details.detail));
    }
    const bool hasMessage = details.topicPartition != kNoPartition || details.marks != 0 ||
                            !details.context.empty() || details.received;
    to.bindAll(details.record, details.source, details.line - details.record,
               columns_.packedIf(hasMessage, EntryMessage{details.topicPartition, details.marks,
                                                          details.context, details.received}),
               columns_.numberOf(details.partition), details.pipelineVersion,
               details.amended ? std::optional(Blob{*details.amended}) : std::nullopt);
  });
  if (db_.lastInsertedId() != entries.back().row.id)
    db_.failDamaged("some of its entries are missing");
  columns_.release();
}

}  // namespace tidemark

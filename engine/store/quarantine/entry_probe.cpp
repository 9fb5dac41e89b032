#include "engine/store/quarantine/entry_probe.h"

#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/store/catalog.h"

namespace tidemark {

Dialect jsonDialectOf(const Dialect& source) {
  return {.conventions = {.currencyField = source.conventions.currencyField},
          .topics = source.topics};
}

EntryProbe::EntryProbe(Database& db, PayloadQuestion question)
    : db_(db), question_(std::move(question)), pipeline_(currentPipeline(db).pipeline) {
  question_.check();
}

void EntryProbe::ask(std::span<const EntryId> entries, Found found) {
  if (entries.empty()) return;
  text_.clear();
  Statement row = db_.query(
      "SELECT id, start, size, source, line, message, amended FROM plain_entries "
      "WHERE id BETWEEN ? AND ? ORDER BY id",
      entries.front(), entries.back());
  for (std::size_t next = 0; next < entries.size() && row.next();) {
    if (row.take<EntryId>() != entries[next]) continue;
    std::size_t start = 0;
    std::size_t size = 0;
    SourceId source = 0;
    RawRecord raw;
    std::string_view packed;
    std::optional<std::string_view> amended;
    row.read(start, size, source, raw.offset, packed, amended);
    const EntryMessage message = packed.empty() ? EntryMessage() : unpack<EntryMessage>(packed);
    const std::string_view payload = amended ? *amended : payloadOf(entries[next], start, size);
    record_.assign(message.context).append(payload).append(Batch::kPadding, '\0');
    raw.bytes = {record_.data() + message.context.size(), payload.size()};
    raw.contextSize = message.context.size();
    raw.partition = message.topicPartition;
    if (!amended) raw.setMarks(message.marks);
    const bool asJson = amended ? trimmed(*amended).starts_with('{') : message.received.has_value();
    PayloadProbe& probe = probeFor(source, asJson);
    if (const std::optional<ProbedValue> value = probe.ask(raw, text_)) found(next, *value, probe);
    ++next;
  }
}

PayloadProbe& EntryProbe::probeFor(SourceId source, bool asJson) {
  std::unique_ptr<PayloadProbe>& probe = probes_[{source, asJson}];
  if (!probe) {
    const Dialect dialect = storedDialect(db_, source);
    probe = std::make_unique<PayloadProbe>(pipeline_, asJson ? jsonDialectOf(dialect) : dialect,
                                           question_);
  }
  return *probe;
}

std::string_view EntryProbe::payloadOf(EntryId entry, std::size_t start, std::size_t size) {
  if (entry < blockAt_ || entry >= nextBlockAt_) {
    Statement row =
        db_.query("SELECT id, bytes FROM payloads WHERE id <= ? ORDER BY id DESC", entry);
    if (!row.next()) db_.failDamaged(fmt::format("the payload of entry {} is missing", entry));
    blockAt_ = row.take<EntryId>();
    payloads_.assign(row.take<std::string_view>());
    nextBlockAt_ =
        db_.first<std::optional<EntryId>>("SELECT min(id) FROM payloads WHERE id > ?", entry)
            .value_or(INT64_MAX);
  }
  return std::string_view(payloads_).substr(std::min(start - 1, payloads_.size()), size);
}

}  // namespace tidemark

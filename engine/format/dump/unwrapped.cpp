#include "engine/format/dump/unwrapped.h"

#include "engine/format/framer.h"

namespace tidemark {
namespace {

std::optional<Envelope> openEnvelope(const RawRecord& line, Dialect::Envelope kind,
                                     std::string& payloads) {
  if (line.defect != Defect::None) return std::nullopt;
  std::string_view text = line.bytes;
  std::optional<Envelope> envelope;
  if (kind == Dialect::Envelope::Consumer) {
    envelope = takeConsumerLabels(text);
    if (!envelope->hasOffset()) return std::nullopt;
    payloads.append(envelope->context).append(text);
  } else {
    envelope = openJsonEnvelope(text, payloads);
  }
  if (!envelope || kind == Dialect::Envelope::Journal) return envelope;
  if (!envelope->hasOffset()) return std::nullopt;
  return Envelope{.topic = envelope->topic,
                  .partition = envelope->partition,
                  .offset = envelope->offset,
                  .timestamp = envelope->timestamp,
                  .tombstone = envelope->tombstone,
                  .context = std::move(envelope->context),
                  .schema = std::move(envelope->schema),
                  .line = line.line};
}

}  // namespace

Unwrapped unwrapBatch(const Batch& batch, const Dialect& dialect) {
  Unwrapped lines;
  // No payload and context are this much longer than their envelope, so the bytes never move.
  lines.payloads.reserve(4 * batch.bytes.size() + Batch::kPadding);
  for (const RawRecord& line : batch.raw) {
    if (isToolTalk(line.bytes)) continue;
    const std::size_t start = lines.payloads.size();
    std::optional<Envelope> envelope = openEnvelope(line, dialect.envelope, lines.payloads);
    lines.records.push_back(
        envelope ? envelope->recordOf(std::string_view(lines.payloads).substr(start)) : line);
    lines.envelopes.push_back(std::move(envelope).value_or(Envelope()));
  }
  lines.payloads.append(Batch::kPadding, '\0');
  return lines;
}

}  // namespace tidemark

#include "engine/input/unwrapped.h"

namespace tidemark {
namespace {

// What the tools print on standard error, which is often saved along with the records.
bool isToolTalk(std::string_view line) {
  return line.starts_with("% ") || line.starts_with("Processed a total of ") ||
         line.starts_with(R"({"tidemark_journal":)");
}

std::optional<Envelope> openEnvelope(const RawRecord& line, Dialect::Envelope kind,
                                     std::string& payloads) {
  if (line.defect != Defect::None) return std::nullopt;
  std::string_view text = line.bytes;
  std::optional<Envelope> envelope;
  if (kind == Dialect::Envelope::Consumer) {
    envelope = takeConsumerLabels(text);
    payloads += text;
  } else {
    envelope = openJsonEnvelope(text, payloads);
  }
  if (!envelope || kind == Dialect::Envelope::Journal) return envelope;
  if (!envelope->hasOffset()) return std::nullopt;
  return Envelope{envelope->topic,     envelope->partition, envelope->offset, envelope->timestamp,
                  envelope->tombstone, std::nullopt,        line.line};
}

}  // namespace

Unwrapped unwrapBatch(const Batch& batch, const Dialect& dialect) {
  Unwrapped lines;
  // No payload is longer than its envelope, so the bytes never move.
  lines.payloads.reserve(batch.bytes.size() + Batch::kPadding);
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

#include "engine/format/record_reader.h"

#include "engine/format/avro/avro_container.h"
#include "engine/format/conventions.h"
#include "engine/format/dump/envelope.h"
#include "engine/format/dump/unwrapped.h"

namespace tidemark {
namespace {

// Reads as much of the start of a file as it takes to tell, and consumes none of its records.
Layout recogniseLayout(InputBuffer& buffer, const Pipeline& pipeline, bool keepOpen,
                       const StopFlag& stop) {
  // A stream that is only slow to start should be judged by as much as a file is.
  constexpr int kSilencesInAPause = 4;
  constexpr std::size_t kEnoughToJudge = std::size_t{64} << 10;
  const std::string& file = buffer.file().name();
  std::size_t judged = 0;
  for (int silences = 0;;) {
    silences = buffer.fill(stop) ? 0 : silences + 1;
    std::string_view text = buffer.view();
    const bool full = text.size() > kMaxRecordBytes;
    Head head =
        buffer.file().isStream() && silences == kSilencesInAPause ? Head::Paused : Head::Growing;
    if (full || buffer.ended()) head = Head::Complete;
    const bool trickling =
        buffer.file().isStream() && silences == 0 && text.size() < kEnoughToJudge;
    if (head == Head::Growing && !trickling && text.size() < std::max(judged * 2, kEnoughToJudge)) {
      continue;
    }
    judged = text.size();
    if (text.starts_with(kAvroContentLine) && buffer.offset() == 0) {
      if (!pipeline.source.records.empty())
        throw UsageError("{} is an Avro file, to which source.records does not apply.", file);
      if (const std::optional<Layout> layout = avroLayout(text)) return *layout;
      if (head == Head::Complete) throw Error("{} is cut off in its schema.", file);
      continue;
    }
    refuseForeignForms(text, file);
    // A log that was truncated under its writer begins with a hole, of any length.
    if (text.starts_with('\0') && !startsWithSchemaPrefix(text)) {
      buffer.consume(std::min(text.find_first_not_of('\0'), text.size()));
      judged = 0;
      silences = 0;
      continue;
    }
    const std::size_t wholeLines = text.rfind('\n') + 1;
    // JSON need not have any line end.
    const bool isJson = wholeLines == 0 && text.find_first_of("{[") <= kByteOrderMark.size();
    if (!full && (keepOpen || !buffer.ended()) && !(isJson && buffer.ended())) {
      text = text.substr(0, wholeLines);
    }
    if (auto layout = judgeHead(text, head, pipeline, file)) {
      layout->body.offset += buffer.offset();
      return *layout;
    }
  }
}

}  // namespace

RecordReader::RecordReader(std::shared_ptr<const InputFile> file, bool keepOpen,
                           std::shared_ptr<SchemaResolver> resolver)
    : file_(std::move(file)),
      keepOpen_(keepOpen),
      resolver_(std::move(resolver)),
      buffer_(std::make_unique<InputBuffer>(file_)) {}

void RecordReader::open(const Pipeline& pipeline, const StopFlag& stop) {
  if (splitter_) return;
  layout_ = recogniseLayout(*buffer_, pipeline, keepOpen_, stop);
  if (layout_.dialect.hasOffsets()) {
    if (!resolver_) resolver_ = std::make_shared<SchemaResolver>(pipeline.source);
    layout_.dialect.schemas = resolver_->schemas();
  }
  splitter_.emplace(std::move(buffer_), layout_.dialect, layout_.body, keepOpen_, stop);
  payloadDialect_ = layout_.dialect;
  itemPath_ = pipeline.source.records;
  if (layout_.dialect.envelope == Dialect::Envelope::Journal) findJournalDialect(stop);
}

void RecordReader::findJournalDialect(const StopFlag& stop) {
  payloadDialect_ = {};
  for (Batch batch; splitter_->take(batch, stop) != Flow::Ended; batch = {}) {
    const Unwrapped lines = unwrapBatch(seen_.emplace_back(std::move(batch)), layout_.dialect);
    if (lines.envelopes.empty()) continue;
    if (const auto& source = lines.envelopes[0].source) payloadDialect_ = source->dialect;
    return;
  }
}

bool RecordReader::lookAhead(const Onlooker& onlooker, const StopFlag& stop) {
  for (const Batch& batch : seen_) {
    if (!show(batch, onlooker, stop)) return false;
  }
  while (true) {
    Batch batch;
    const Flow flow = splitter_->take(batch, stop);
    if (flow == Flow::Ended) return true;
    if (batch.raw.empty() && flow != Flow::Paused) continue;
    const bool wantsMore = show(batch, onlooker, stop);
    if (!batch.raw.empty()) seen_.push_back(std::move(batch));
    if (!wantsMore) return false;
  }
}

void RecordReader::lookThrough(const Onlooker& onlooker, const StopFlag& stop) {
  for (Batch batch; take(batch, stop) != Flow::Ended && show(batch, onlooker, stop);) {
  }
}

Flow RecordReader::take(Batch& batch, const StopFlag& stop) {
  if (seen_.empty()) return splitter_->take(batch, stop);
  batch = std::move(seen_.front());
  seen_.pop_front();
  return Flow::Going;
}

void RecordReader::takeSchemas(const Unwrapped& lines) const {
  for (const Envelope& envelope : lines.envelopes) {
    if (envelope.schema) resolver_->add(*envelope.schema);
  }
}

bool RecordReader::show(const Batch& batch, const Onlooker& onlooker, const StopFlag& stop) const {
  const Dialect& dialect = layout_.dialect;
  if (!dialect.hasOffsets() && dialect.envelope != Dialect::Envelope::Journal) {
    return onlooker(batch.raw);
  }
  const Unwrapped lines = unwrapBatch(batch, dialect);
  Batch records;
  for (std::size_t at = 0; at < lines.records.size(); ++at) {
    if (lines.isRecord(at)) records.raw.push_back(lines.records[at]);
  }
  if (dialect.hasOffsets()) {
    takeSchemas(lines);
    resolver_->resolveAndSplit(records, itemPath_, stop);
  }
  return (records.raw.empty() && !batch.raw.empty()) || onlooker(records.raw);
}

std::vector<std::string> decideConventions(RecordReader& reader, const Pipeline& pipeline,
                                           const std::optional<Conventions>& ofStore,
                                           Dialect& dialect, const StopFlag& stop) {
  constexpr std::size_t kMostBytesHeld = std::size_t{64} << 20;
  constexpr std::chrono::seconds kLongestWait(1);
  ConventionCheck check(pipeline, dialect, ofStore);
  std::size_t bytes = 0;
  auto lastHeard = std::chrono::steady_clock::now();
  auto firstHeard = lastHeard;
  const auto inStream = [&](std::span<const RawRecord> records) {
    const auto now = std::chrono::steady_clock::now();
    if (records.empty()) return bytes == 0 || now - lastHeard < kLongestWait;
    lastHeard = now;
    if (bytes == 0) firstHeard = now;
    check.add(records);
    for (const RawRecord& raw : records) bytes += raw.bytes.size() + sizeof raw;
    const bool isOpen =
        !check.doubts().empty() || (check.mayBeMadeUp() && now - firstHeard < kLongestWait);
    return isOpen && !check.isDecided() && bytes < kMostBytesHeld;
  };
  const auto inFile = [&](std::span<const RawRecord> records) {
    check.add(records);
    return !check.isDecided();
  };
  if (reader.file().isStream()) {
    reader.lookAhead(inStream, stop);
  } else {
    reader.lookThrough(inFile, stop);
  }
  check.requireNoDoubt(reader.file().name());
  dialect.conventions = check.found();
  return check.remarks();
}

}  // namespace tidemark

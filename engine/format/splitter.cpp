#include "engine/format/splitter.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/format/avro/avro_container.h"
#include "engine/format/json/message_items.h"

namespace tidemark {
namespace {

// How long a stream's records wait for others to join them, and how long a silence is a pause.
constexpr Duration kGatherFor(40);
constexpr Duration kPauseAfter(100);
constexpr std::size_t kQuickToFrame = std::size_t{128} << 10;

}  // namespace

Splitter::Splitter(std::unique_ptr<InputBuffer> buffer, Dialect dialect, LineStart start,
                   bool keepOpen, const StopFlag& stop)
    : buffer_(std::move(buffer)),
      dialect_(std::move(dialect)),
      framer_(makeFramer(dialect_, start.nesting)),
      keepOpen_(keepOpen),

      line_(start.line) {
  if (!buffer_->skipTo(start.offset, stop)) buffer_->file().failAsChanged();
}

Flow Splitter::take(Batch& batch, const StopFlag& stop, std::size_t fullAt) {
  throwIfStopped(stop);
  batch.raw.clear();
  if (oversize_) return takeOversize(batch, stop);
  const Instant started = std::chrono::steady_clock::now();
  std::size_t used = 0;
  while (used < fullAt && batch.raw.size() < kBatchRecords) {
    const std::string_view rest = buffer_->view().substr(used);
    const Frame next = frame(rest, used);
    if (next.defect == Defect::Oversize) {
      if (used > 0) break;
      oversize_ = Oversize{std::string(rest.substr(0, kKeptOfOversize)), mark(), hash()};
      return takeOversize(batch, stop);
    }
    if (next.length == 0) {
      if (!readMore(used > 0, started, stop)) {
        if (used > 0) break;
        return buffer_->ended() ? Flow::Ended : Flow::Paused;
      }
      // A long record is framed from its start each time, so that should not be often.
      if (rest.size() >= kQuickToFrame)
        readAhead(used + std::min(rest.size() * 2, kLongestFrame), stop);
      continue;
    }
    if (next.recordLength > 0) {
      const std::int64_t offset = buffer_->offset() + static_cast<std::int64_t>(used);
      batch.raw.emplace_back() = {rest.substr(0, next.recordLength), line_, offset, next.defect};
    }
    used += next.length;
    line_ += next.lineEnds;
  }
  handOver(batch, used);
  if (!dialect_.itemPath.empty()) splitIntoItems(batch, dialect_.itemPath);
  return Flow::Going;
}

LineStart Splitter::mark() const {
  return oversize_ ? oversize_->start : LineStart{buffer_->offset(), line_, framer_->nesting()};
}

Hash128 Splitter::hash() const {
  if (oversize_) return oversize_->hashBefore;
  return buffer_->hash() ? buffer_->hash()->value() : Hash128();
}

bool Splitter::leftUnfinished() const {
  return oversize_ || !trimmed(buffer_->view()).empty();
}

std::optional<std::string> Splitter::noticeAtEnd() const {
  if (!leftUnfinished()) return std::nullopt;
  const InputFile& file = buffer_->file();
  return fmt::format(
      "The record on line {} of {} is unfinished{}", describeCount(mark().line), file.name(),
      file.isStream() ? " and was not read. Send it again, with its line end, in the next run."
                      : ", so the file is left for the next run from there on.");
}

void Splitter::requireClosed() const {
  if (keepOpen_ || !framer_->awaitsClosing()) return;
  throw Error(
      "{} ends before its JSON is closed, so it is cut off and may lack records. Get the whole of "
      "it, "
      "or add --keep-open to read it as far as it goes.",
      buffer_->file().name());
}

Frame Splitter::frame(std::string_view rest, std::size_t used) try {
  if (rest.empty()) return {};
  if (rest[0] == '\0' && mayHaveHoles())
    return {.length = std::min(rest.find_first_not_of('\0'), rest.size())};
  const Frame next = framer_->next(rest.substr(0, kLongestFrame),
                                   rest.size() > kLongestFrame ? Sequel::More : sequel());
  const std::size_t start = buffer_->offset() + used;
  if (start + next.recordLength <= noHoleBefore_ || !mayHaveHoles()) return next;
  noHoleBefore_ = start + std::min(rest.find('\0'), rest.size());
  return upToHole(rest, next);
} catch (const FramingError& error) {
  // The records before a failure count. The next call meets the failure again.
  if (used > 0) return {.defect = Defect::Oversize};
  throw Error("Line {} of {} {}", describeCount(line_), buffer_->file().name(), error.what());
}

// A crash leaves holes of NUL bytes in a file. The console consumer's dumps have them in payloads.
bool Splitter::mayHaveHoles() const {
  return dialect_.rules >= ReadingRules::Format2 && dialect_.framing != Dialect::Framing::Lengths &&
         dialect_.envelope != Dialect::Envelope::Consumer &&
         dialect_.envelope != Dialect::Envelope::ConsumerWithoutOffsets;
}

Sequel Splitter::sequel() const {
  if (!buffer_->ended()) return Sequel::More;
  if (!keepOpen_) return Sequel::Nothing;
  return buffer_->file().isStream() ? Sequel::AnotherRun : Sequel::More;
}

// A record ends at NUL bytes that its line ends in, or that another record follows.
Frame Splitter::upToHole(std::string_view rest, Frame whole) const {
  const std::string_view record = rest.substr(0, whole.recordLength);
  const std::size_t hole = record.find('\0');
  if (hole == std::string_view::npos) return whole;
  const std::size_t after = record.find_first_not_of('\0', hole);
  const bool isBetween =
      after == std::string_view::npos ||
      (dialect_.syntax == Dialect::Syntax::Json && record.substr(after).starts_with("{\""));
  return isBetween ? frameLines(rest, hole) : whole;
}

// False when it is time to go on with what there is.
bool Splitter::readMore(bool recordsInHand, Instant since, const StopFlag& stop) {
  while (!buffer_->ended()) {
    const auto waited =
        buffer_->file().isStream() ? std::chrono::steady_clock::now() - since : Duration::zero();
    if (recordsInHand && waited >= kGatherFor) return false;
    try {
      if (buffer_->fill(stop) || buffer_->ended()) return true;
    } catch (const Error&) {
      // The records before a failure count. The next call meets the failure again.
      if (!recordsInHand) throw;
      return false;
    }
    if (waited >= kPauseAfter) return false;
  }
  return false;
}

void Splitter::readAhead(std::size_t size, const StopFlag& stop) {
  const Instant started = std::chrono::steady_clock::now();
  while (buffer_->view().size() < size && readMore(true, started, stop)) {
  }
}

// The buffer may have moved since the records were framed, so only their sizes are of use.
void Splitter::handOver(Batch& batch, std::size_t length) {
  const std::size_t header =
      dialect_.framing == Dialect::Framing::Lengths ? kAvroFrameHeaderBytes : 0;
  const std::int64_t start = buffer_->offset();
  buffer_->consumeInto(batch.bytes, length, Batch::kPadding);
  for (RawRecord& raw : batch.raw) {
    raw.bytes = {batch.bytes.data() + (raw.offset - start) + header, raw.bytes.size()};
  }
}

Flow Splitter::takeOversize(Batch& batch, const StopFlag& stop) {
  while (true) {
    Framer::Skipped skipped = framer_->skipOversize(buffer_->view());
    if (!skipped.reachedEnd && sequel() == Sequel::Nothing)
      skipped = {buffer_->view().size(), true};
    line_ += std::ranges::count(buffer_->view().substr(0, skipped.length), '\n');
    buffer_->consume(skipped.length);
    if (skipped.reachedEnd) break;
    if (!readMore(false, std::chrono::steady_clock::now(), stop)) {
      return buffer_->ended() ? Flow::Ended : Flow::Paused;
    }
  }
  batch.bytes = oversize_->kept + std::string(Batch::kPadding, '\0');
  batch.raw.push_back({std::string_view(batch.bytes).substr(0, kKeptOfOversize),
                       oversize_->start.line, oversize_->start.offset, Defect::Oversize});
  oversize_.reset();
  return Flow::Going;
}

}  // namespace tidemark

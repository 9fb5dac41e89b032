#include "engine/input/splitter.h"

#include <algorithm>

#include "engine/input/csv_syntax.h"
#include "engine/model/error.h"
#include "engine/model/text.h"

namespace tidemark {
namespace {

// How long a stream's records wait for others to join them, and how long a silence is a pause.
constexpr Duration kGatherFor(40);
constexpr Duration kPauseAfter(100);
constexpr std::size_t kLongestLine = kMaxRecordBytes + 2;

std::string_view withoutLineEnd(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

void setPadded(std::string& bytes, std::string_view text) {
  bytes.clear();
  bytes.reserve(text.size() + Batch::kPadding);
  bytes.append(text).append(Batch::kPadding, '\0');
}

}  // namespace

Splitter::Splitter(std::unique_ptr<InputBuffer> buffer, Dialect dialect, LineStart start,
                   bool keepOpen, const StopFlag& stop)
    : buffer_(std::move(buffer)),
      dialect_(std::move(dialect)),
      keepOpen_(keepOpen),
      line_(start.line) {
  if (!buffer_->skipTo(start.offset, stop)) buffer_->file().failAsChanged();
}

Flow Splitter::take(Batch& batch, const StopFlag& stop) {
  throwIfStopped(stop);
  batch.raw.clear();
  if (oversize_) return takeOversize(batch, stop);
  const Instant started = std::chrono::steady_clock::now();
  std::size_t used = 0;
  while (used < kBatchBytes && batch.raw.size() < kBatchRecords) {
    const std::string_view rest = buffer_->view().substr(used);
    const Frame next = frame(rest);
    if (next.defect == Defect::Oversize) {
      if (used > 0) break;
      oversize_ = Oversize{std::string(rest.substr(0, kKeptOfOversize)), mark(), hash()};
      return takeOversize(batch, stop);
    }
    if (next.length == 0) {
      if (readMore(used > 0, started, stop)) continue;
      if (used > 0) break;
      return buffer_->ended() ? Flow::Ended : Flow::Paused;
    }
    const std::string_view bytes = withoutLineEnd(rest.substr(0, next.length));
    const std::int64_t offset = buffer_->offset() + static_cast<std::int64_t>(used);
    if (!trimmed(bytes).empty()) batch.raw.emplace_back() = {bytes, line_, offset, next.defect};
    used += next.length;
    line_ += next.lineEnds;
  }
  handOver(batch, used);
  return Flow::Going;
}

LineStart Splitter::mark() const {
  return oversize_ ? oversize_->start : LineStart{buffer_->offset(), line_};
}

Hash128 Splitter::hash() const {
  if (oversize_) return oversize_->hashBefore;
  return buffer_->hash() ? buffer_->hash()->value() : Hash128();
}

bool Splitter::leftUnfinished() const {
  return oversize_ || !trimmed(buffer_->view()).empty();
}

Splitter::Frame Splitter::frame(std::string_view rest) const {
  rest = rest.substr(0, kLongestLine);
  const std::size_t end = rest.find('\n');
  const std::string_view line = withoutLineEnd(rest.substr(0, end));
  if (line.size() > kMaxRecordBytes) return {.defect = Defect::Oversize};
  if (end == std::string_view::npos) return {.length = isFinal() ? rest.size() : 0};
  const bool open = dialect_.syntax == Dialect::Syntax::Csv &&
                    line.find('"') != std::string_view::npos &&
                    measureRow(line, dialect_.separator).end == CellEnd::OpenQuote;
  if (open) return frameOpenRow(rest, end + 1);
  return {.length = end + 1, .lineEnds = 1};
}

// A quoted cell takes in the next lines only if that makes a proper row. Otherwise the quote is a
// stray one, and must not cost those lines.
Splitter::Frame Splitter::frameOpenRow(std::string_view rest, std::size_t firstLine) const {
  const RowShape row = measureRow(rest, dialect_.separator, dialect_.columns.size());
  if (row.ranOut() && rest.size() < kLongestLine && !isFinal()) {
    // No later run can take up the lines that an ended stream has after a stray quote.
    const bool stray =
        buffer_->ended() && buffer_->file().isStream() && row.end == CellEnd::OpenQuote;
    if (!stray) return {};
  }
  const std::string_view text = rest.substr(0, row.length);
  if (row.isWellFormed() && row.cells == dialect_.columns.size() &&
      withoutLineEnd(text).size() <= kMaxRecordBytes) {
    return {.length = row.length,
            .lineEnds = static_cast<std::int32_t>(std::ranges::count(text, '\n'))};
  }
  return {.length = firstLine, .lineEnds = 1, .defect = Defect::UnclosedQuote};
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

// The buffer may have moved since the records were framed, so only their sizes are of use.
void Splitter::handOver(Batch& batch, std::size_t length) {
  setPadded(batch.bytes, buffer_->view().substr(0, length));
  for (RawRecord& raw : batch.raw) {
    raw.bytes = {batch.bytes.data() + (raw.offset - buffer_->offset()), raw.bytes.size()};
  }
  buffer_->consume(length);
}

Flow Splitter::takeOversize(Batch& batch, const StopFlag& stop) {
  std::size_t end = 0;
  while ((end = buffer_->view().find('\n')) == std::string_view::npos) {
    buffer_->consume(buffer_->view().size());
    if (isFinal()) break;
    if (!readMore(false, std::chrono::steady_clock::now(), stop)) {
      return buffer_->ended() ? Flow::Ended : Flow::Paused;
    }
  }
  if (end != std::string_view::npos) {
    buffer_->consume(end + 1);
    ++line_;
  }
  setPadded(batch.bytes, oversize_->kept);
  batch.raw.push_back({std::string_view(batch.bytes).substr(0, kKeptOfOversize),
                       oversize_->start.line, oversize_->start.offset, Defect::Oversize});
  oversize_.reset();
  return Flow::Going;
}

}  // namespace tidemark

#include "engine/format/framer.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/format/avro/avro_container.h"

namespace tidemark {
namespace {

std::string_view withoutLineEnd(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

class LineFramer final : public Framer {
 public:
  Frame next(std::string_view rest, Sequel sequel) override { return frameLine(rest, sequel); }
};

// The same as frameLine, except that a line end inside a schema's id is none.
Frame frameConsumerLine(std::string_view rest, Sequel sequel) {
  if (rest.starts_with(kByteOrderMark)) return frameLine(rest, sequel);
  std::size_t passed = 0;
  std::string_view line = rest.substr(0, rest.find('\n'));
  for (std::size_t at = line.find('\0'); at < line.size(); at = line.find('\0', at + 1)) {
    if (at > 0 && rest[at - 1] != '\t') continue;
    if (at + kSchemaPrefixBytes >= rest.size() && sequel != Sequel::Nothing) return {};
    if (!startsWithSchemaPrefix(rest.substr(at))) continue;
    passed = at += kSchemaPrefixBytes;
    line = rest.substr(0, rest.find('\n', passed));
  }
  const Frame frame = frameLine(rest.substr(passed), sequel);
  if (passed == 0) return frame;
  if (frame.length == 0)
    return rest.size() == kLongestFrame ? Frame{.defect = Defect::Oversize} : frame;
  return {passed + frame.length, passed + frame.recordLength, frame.lineEnds};
}

// The consumer prints a payload as it is, so pretty-printed JSON goes on to the next label.
class ConsumerFramer final : public Framer {
 public:
  explicit ConsumerFramer(ReadingRules rules) : rules_(rules) {}

  Frame next(std::string_view rest, Sequel sequel) override {
    const bool isLatest = rules_ >= ReadingRules::Format2;
    const Frame first = isLatest ? frameConsumerLine(rest, sequel) : frameLine(rest, sequel);
    const std::string_view line = trimmed(rest.substr(0, first.recordLength));
    if (isLatest && isToolTalk(line)) return {first.length, 0, first.lineEnds};
    if (!hasConsumerLabel(line) || !(line.ends_with('{') || line.ends_with(','))) return first;
    for (std::size_t length = first.length; length < rest.size();) {
      const Frame more = frameLine(rest.substr(length), sequel);
      if (more.length == 0) break;
      const std::string_view text = rest.substr(length, more.length);
      if (hasConsumerLabel(text)) return frameLines(rest, length);
      length += more.length;
      if (trimmed(text) == "}" && text[0] == '}') return frameLines(rest, length);
    }
    if (rest.size() == kLongestFrame) return first;
    return sequel == Sequel::Nothing ? frameLines(rest, rest.size()) : Frame();
  }

 private:
  ReadingRules rules_;
};

}  // namespace

Framer::Skipped Framer::skipOversize(std::string_view rest) {
  const std::size_t end = rest.find('\n');
  return end == std::string_view::npos ? Skipped{rest.size()} : Skipped{end + 1, true};
}

std::unique_ptr<Framer> makeFramer(const Dialect& dialect, Nesting start) {
  if (dialect.syntax == Dialect::Syntax::Csv) return makeCsvFramer(dialect);
  if (dialect.framing == Dialect::Framing::Lengths) return makeAvroFramer();
  if (dialect.framing != Dialect::Framing::Lines) return makeJsonFramer(dialect, start);
  if (dialect.envelope == Dialect::Envelope::Consumer ||
      dialect.envelope == Dialect::Envelope::ConsumerWithoutOffsets) {
    return std::make_unique<ConsumerFramer>(dialect.rules);
  }
  return std::make_unique<LineFramer>();
}

Frame frameLine(std::string_view rest, Sequel sequel) {
  if (rest.starts_with(kByteOrderMark)) return {.length = kByteOrderMark.size()};
  const std::size_t end = rest.find('\n');
  const bool usual = end <= kMaxRecordBytes && rest[0] > ' ' && rest[end - 1] != '\r';
  if (usual) return {end + 1, end, 1};
  const bool ended = end != std::string_view::npos;
  const std::string_view line = withoutLineEnd(rest.substr(0, end));
  if (line.size() > kMaxRecordBytes) return {.defect = Defect::Oversize};
  if (!ended && sequel != Sequel::Nothing) return {};
  // DOS programs end a file with Ctrl-Z.
  const bool blank = trimmed(line).empty() || line == "\x1A";
  return {ended ? end + 1 : rest.size(), blank ? 0 : line.size(), ended ? 1 : 0};
}

Frame frameLines(std::string_view rest, std::size_t length) {
  const std::string_view text = rest.substr(0, length);
  return {length, withoutLineEnd(text).size(), std::ranges::count(text, '\n')};
}

bool hasConsumerLabel(std::string_view line) {
  constexpr std::array kLabels{"CreateTime:", "LogAppendTime:", "NO_TIMESTAMP",
                               "Partition:", "Offset:"};
  return std::ranges::any_of(kLabels, [&](const char* label) { return line.starts_with(label); });
}

bool isToolTalk(std::string_view line) {
  constexpr std::array kStarts{"% ",
                               "Processed a total of ",
                               "Option --",
                               "Warning: --",
                               "org.apache.kafka.common.errors.TimeoutException",
                               R"({"tidemark_journal":)"};
  if (line.starts_with("[20") &&
      line.find("] ERROR Error processing message") != std::string_view::npos)
    return true;
  return std::ranges::any_of(kStarts, [&](const char* start) { return line.starts_with(start); });
}

}  // namespace tidemark

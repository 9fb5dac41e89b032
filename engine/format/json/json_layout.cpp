#include "engine/format/json/json_layout.h"

#include <absl/strings/str_split.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/format/json/bracket_scan.h"

namespace tidemark {
namespace {

using Framing = Dialect::Framing;

// A comment or a code fence may stand above the JSON.
constexpr std::size_t kMostLinesAboveJson = 5;
constexpr std::size_t kLongestOpening = 200;

bool startsObject(std::string_view text) {
  return text.starts_with('{') && trimmed(text.substr(1)).starts_with('"');
}

bool startsList(std::string_view text) {
  if (!text.starts_with('[')) return false;
  text.remove_prefix(std::min(text.find_first_not_of("[ \t\r\n"), text.size()));
  return text.starts_with('{') || text.starts_with(']');
}

// Of `text`, which starts with the line `first`. A bad first line must not hide JSON Lines.
std::optional<Framing> framingFrom(std::string_view text, std::string_view first,
                                   std::string_view second) {
  if (startsList(text)) {
    return first.ends_with(']') && isObjectLine(second) ? Framing::Lines : Framing::List;
  }
  if (!startsObject(text)) return std::nullopt;
  BracketScan scan;
  const std::size_t length = scan.feed(text);
  if (scan.state() == BracketScan::State::Broken) {
    return first == "{" ? Framing::Objects : Framing::Lines;
  }
  if (length > first.size() && !second.empty()) {
    const bool open = scan.state() == BracketScan::State::Open;
    return open && isObjectLine(second) ? Framing::Lines : Framing::Objects;
  }
  const std::string_view after = trimmed(first.substr(std::min(length, first.size())));
  const bool runTogether = after.starts_with(',') || after.starts_with('{');
  return after == "," || (runTogether && !isObjectLine(second)) ? Framing::Objects : Framing::Lines;
}

std::optional<Framing> framingOf(std::string_view text,
                                 const std::vector<std::string_view>& lines) {
  const std::size_t objects = std::ranges::count_if(lines, isObjectLine);
  if (isObjectLine(lines[0]) || objects * 4 > lines.size() * 3) return Framing::Lines;
  for (std::size_t at = 0; at < std::min(lines.size(), kMostLinesAboveJson); ++at) {
    const std::optional<Framing> framing =
        framingFrom(text.substr(lines[at].data() - text.data()), lines[at],
                    at + 1 < lines.size() ? lines[at + 1] : "");
    if (framing && (at == 0 || framing != Framing::Lines)) return framing;
    // Below the header of a table, JSON is only what a cell holds.
    const bool isComment = lines[at].starts_with("//") || lines[at].starts_with('#');
    if (!isComment && lines[at].find_first_of(",;\t|") != std::string_view::npos) break;
  }
  const bool isJson = lines[0].starts_with('{') || (objects > 0 && objects * 2 + 1 >= lines.size());
  return isJson ? std::optional(Framing::Lines) : std::nullopt;
}

// Indentation tells a record from an object inside one. Without it, the first key has to do.
std::string openingOf(std::string_view record, std::string_view text) {
  const std::string_view before = text.substr(0, record.data() - text.data());
  const std::size_t mark = before.find_last_not_of(" \t");
  if (mark == std::string_view::npos) return "\n" + std::string(before) + '{';
  if (before[mark] == '\n') return std::string(before.substr(mark)) + '{';
  const std::size_t key = record.find('"');
  if (record.substr(0, key).find('\n') != std::string_view::npos) {
    return std::string(record.substr(0, key + 1));
  }
  return std::string(record.substr(0, key + jsonStringLength(record.substr(key))));
}

}  // namespace

bool isObjectLine(std::string_view line) {
  if (!startsObject(line) || !line.ends_with('}')) return false;
  BracketScan scan;
  return scan.feed(line) == line.size() ? scan.state() != BracketScan::State::Open
                                        : scan.state() == BracketScan::State::Broken;
}

std::optional<Layout> jsonLayout(std::string_view text, const std::vector<std::string_view>& lines,
                                 const std::string& records) {
  const std::optional<Framing> framing = framingOf(text, lines);
  if (!framing) return std::nullopt;
  Layout layout{{.framing = *framing}};
  if (!records.empty()) {
    layout.dialect.framing = Framing::List;
    layout.dialect.listPath = absl::StrSplit(records, '.');
    layout.body.nesting.toEnter = std::ssize(layout.dialect.listPath) + 1;
  }
  if (layout.dialect.framing == Framing::Lines) return layout;
  // The first record may share its line with a bracket, so the second is the better example.
  int examples = 0;
  for (const std::string_view record : firstRecords(text, layout, kMostLinesAboveJson + 2)) {
    if (!startsObject(record) || ++examples > 2) continue;
    std::string opening = openingOf(record, text);
    if (opening.size() <= kLongestOpening) layout.dialect.opening = std::move(opening);
  }
  return layout;
}

std::vector<std::string_view> firstRecords(std::string_view text, const Layout& layout,
                                           std::size_t most) {
  const std::unique_ptr<Framer> framer = makeFramer(layout.dialect, layout.body.nesting);
  std::vector<std::string_view> records;
  try {
    for (text.remove_prefix(layout.body.offset); !text.empty() && records.size() < most;) {
      const Frame frame = framer->next(text.substr(0, kLongestFrame), Sequel::Nothing);
      if (frame.length == 0) break;
      if (frame.recordLength > 0 && frame.defect != Defect::NoList)
        records.push_back(text.substr(0, frame.recordLength));
      text.remove_prefix(frame.length);
    }
  } catch (const FramingError&) {
    return records;  // Reading the input meets it again, and knows the line.
  }
  return records;
}

}  // namespace tidemark

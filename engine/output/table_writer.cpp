#include <algorithm>
#include <clocale>
#include <cwchar>
#include <utility>
#include <vector>

#include "engine/base/text.h"
#include "engine/output/row_writer.h"

namespace tidemark {
namespace {

constexpr std::size_t kTableWidth = 120;
constexpr std::size_t kGap = 2;
constexpr std::size_t kLongestText = 80;
constexpr std::size_t kNarrowestProse = 24;
constexpr std::size_t kRowsMeasuredTogether = 2000;

// The same widths whatever locale the program runs in.
std::size_t widthOfCharacter(std::string_view character) {
  if (character.size() == 1) return 1;
  static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(kUtf8);
  wchar_t code = 0;
  std::mbstate_t state{};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it is safe with a state of its own
  std::mbrtowc(&code, character.data(), character.size(), &state);
  const int width = code == 0 ? 1 : wcwidth(code);
  uselocale(before);
  return width < 0 ? 1 : width;
}

std::string_view firstCharacter(std::string_view text) {
  return text.substr(0, std::max<std::size_t>(utf8Length(text), 1));
}

std::string shortenedTo(std::size_t width, std::string_view text) {
  if (displayWidth(text) <= width) return std::string(text);
  std::string kept;
  for (std::size_t used = 0;;) {
    const std::string_view character = firstCharacter(text.substr(kept.size()));
    used += widthOfCharacter(character);
    if (used >= width) return kept + "…";
    kept += character;
  }
}

// Measures rows in blocks, so memory is bounded. Columns only widen, and the headings come again
// when they do. A column in which every cell is empty is left out.
class TableWriter final : public RowWriter {
 public:
  using RowWriter::RowWriter;

  void put(std::string_view name, ValueKind kind, std::string_view text) override {
    if (row_.size() == columns_.size()) columns_.push_back({.heading = printable(name)});
    Column& column = columns_[row_.size()];
    column.right |= kind == ValueKind::Literal;
    column.prose |= kind == ValueKind::Prose;
    row_.push_back(printable(text, kind == ValueKind::Prose ? kTableWidth : kLongestText));
    if (text.empty()) return;
    column.wanted =
        std::max({column.wanted, displayWidth(row_.back()), displayWidth(column.heading)});
  }

 private:
  struct Column {
    std::string heading;
    std::size_t wanted = 0;
    bool right = false;
    bool prose = false;
  };
  using Line = std::vector<std::string>;

  void writeRow() override {
    held_.push_back(std::exchange(row_, {}));
    if (held_.size() == kRowsMeasuredTogether) writeRest();
  }

  void writeRest() override {
    if (std::vector<std::size_t> widths = fittedWidths(); widths != widths_) {
      if (!widths_.empty()) write("\n");
      widths_ = std::move(widths);
      Line headings;
      for (const Column& column : columns_) headings.push_back(column.heading);
      writeLine(headings);
    }
    for (const Line& line : std::exchange(held_, {})) writeLine(line);
  }

  [[nodiscard]] std::vector<std::size_t> fittedWidths() const {
    std::vector<std::size_t> widths;
    std::size_t total = 0;
    for (const Column& column : columns_) {
      widths.push_back(column.wanted);
      if (column.wanted > 0) total += column.wanted + kGap;
    }
    const auto spare = [&](std::size_t index) {
      return columns_[index].prose && widths[index] > kNarrowestProse ? widths[index] : 0;
    };
    for (; total > kTableWidth + kGap; --total) {
      std::size_t widest = 0;
      for (std::size_t index = 0; index < widths.size(); ++index) {
        if (spare(index) > spare(widest)) widest = index;
      }
      if (spare(widest) == 0) break;
      --widths[widest];
    }
    return widths;
  }

  void writeLine(const Line& cells) {
    std::string line;
    for (std::size_t index = 0; index < cells.size(); ++index) {
      if (widths_[index] == 0) continue;
      const std::string text = shortenedTo(widths_[index], cells[index]);
      const std::size_t padding = widths_[index] - displayWidth(text);
      const bool right = columns_[index].right;
      line.append(right ? padding : 0, ' ').append(text).append((right ? 0 : padding) + kGap, ' ');
    }
    line.resize(line.find_last_not_of(' ') + 1);
    write(line + '\n');
  }

  std::vector<Column> columns_;
  std::vector<std::size_t> widths_;  // under the headings last written
  std::vector<Line> held_;
  Line row_;
};

}  // namespace

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const std::string_view character = firstCharacter(text);
    width += widthOfCharacter(character);
    text.remove_prefix(character.size());
  }
  return width;
}

std::unique_ptr<RowWriter> makeTableWriter(std::ostream& out) {
  return std::make_unique<TableWriter>(out);
}

}  // namespace tidemark

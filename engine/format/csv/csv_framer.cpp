#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <bitset>
#include <set>

#include "engine/base/text.h"
#include "engine/format/bytes/transcoder.h"
#include "engine/format/csv/csv_syntax.h"
#include "engine/format/framer.h"
#include "engine/format/loose_name.h"

namespace tidemark {
namespace {

class CsvFramer final : public Framer {
 public:
  explicit CsvFramer(const Dialect& dialect) : dialect_(dialect) {
    for (const std::string& column : dialect.columns) {
      const std::string& name = looseColumns_.emplace_back(looseName(column));
      if (name.empty()) continue;
      names_.insert(name);
      initials_.set(static_cast<unsigned char>(name[0]));
    }
  }

  Frame next(std::string_view rest, Sequel sequel) override {
    Frame frame = frameLine(rest, sequel);
    if (frame.recordLength == 0) return frame;
    const std::string_view line = rest.substr(0, frame.recordLength);
    if (std::ranges::find(dialect_.titles, trimmed(line)) != dialect_.titles.end()) {
      return {frame.length, 0, frame.lineEnds};
    }
    if (frame.lineEnds > 0 && line.find('"') != std::string_view::npos && isOpen(line)) {
      frame = frameOpenRow(rest, frame, sequel);
    }
    const std::string_view row = rest.substr(0, frame.recordLength);
    if (frame.defect == Defect::None && (isEmptyRow(row, dialect_.separator) || isHeader(row))) {
      frame.recordLength = 0;
    }
    return frame;
  }

 private:
  [[nodiscard]] bool isProper(const RowShape& row) const {
    return row.isWellFormed() && row.cells == dialect_.columns.size();
  }

  [[nodiscard]] bool isOpen(std::string_view line) const {
    bool open = false;
    for (const Quoting quoting : quotingsUnder(dialect_.rules)) {
      const RowShape row = measureRow(line, dialect_.separator, quoting);
      if (isProper(row)) return false;
      open |= row.end == CellEnd::OpenQuote;
    }
    return open;
  }

  // A quoted cell takes in the next lines only if that makes a proper row, and swallows none.
  // Otherwise the quote is a stray one, and must not cost those lines.
  [[nodiscard]] Frame frameOpenRow(std::string_view rest, Frame firstLine, Sequel sequel) const {
    for (const Quoting quoting : quotingsUnder(dialect_.rules)) {
      const RowShape row = measureRow(rest, dialect_.separator, quoting, dialect_.columns.size());
      if (row.ranOut() && rest.size() < kLongestFrame && sequel != Sequel::Nothing) {
        // No later run can take up the lines that an ended stream has after a stray quote.
        if (sequel == Sequel::More || row.end != CellEnd::OpenQuote) return {};
      }
      if (!isProper(row)) continue;
      const Frame whole = frameLines(rest, row.length);
      if (whole.recordLength <= kMaxRecordBytes && !swallowsRow(rest.substr(0, whole.recordLength)))
        return whole;
    }
    firstLine.defect = Defect::UnclosedQuote;
    return firstLine;
  }

  // The last line of a true row of several looks like a row by itself if the long cell comes before
  // the time, but then the first line has no time.
  [[nodiscard]] bool swallowsRow(std::string_view lines) const {
    if (!dialect_.timeColumn) return false;
    const std::vector<absl::string_view> all =
        absl::StrSplit(absl::string_view(lines.data(), lines.size()), '\n');
    for (std::size_t at = 1; at < all.size(); ++at) {
      const std::string_view line(all[at].data(), all[at].size());
      if (!isProper(measureRow(line, dialect_.separator, Quoting::Stray)) || !hasTime(line))
        continue;
      if (at + 1 < all.size() || hasTime(lines.substr(0, all[0].size()))) return true;
    }
    return false;
  }

  [[nodiscard]] bool hasTime(std::string_view line) const {
    CsvCell cell;
    for (std::int64_t column = 0; column <= *dialect_.timeColumn; ++column) {
      cell = takeCell(line, dialect_.separator, Quoting::Stray);
    }
    return looksLikeTime(cell.text, dialect_.timeExample);
  }

  // Whether the header comes again. Rows under another header would be read by the wrong names.
  [[nodiscard]] bool isHeader(std::string_view row) const {
    std::size_t cells = 0;
    std::size_t known = 0;
    bool same = true;
    for (CellEnd end = CellEnd::Separator; end == CellEnd::Separator; ++cells) {
      const CsvCell cell = takeCell(row, dialect_.separator);
      end = cell.end;
      if (known == 0 && !cell.text.empty() && !mayBeName(cell.text)) return false;
      const std::string name = looseName(asUtf8(cell.unescaped()));
      known += names_.count(name);
      if (known == 0 && !name.empty()) return false;
      same = same && name == (cells < looseColumns_.size() ? looseColumns_[cells] : "");
    }
    if (same) return known >= names_.size();
    if (known < 2 || known * 4 < names_.size() * 3) return false;
    throw FramingError(
        "is a header with other columns than the first. Split the file there, and run each part.");
  }

  // Spares most rows the whole comparison.
  [[nodiscard]] bool mayBeName(std::string_view cell) const {
    const auto initial = static_cast<unsigned char>(absl::ascii_tolower(cell[0]));
    return initials_[initial] || initial >= 0x80 || partsWords(cell[0]);
  }

  Dialect dialect_;
  std::vector<std::string> looseColumns_;
  std::set<std::string> names_;
  std::bitset<256> initials_;
};

}  // namespace

std::unique_ptr<Framer> makeCsvFramer(const Dialect& dialect) {
  return std::make_unique<CsvFramer>(dialect);
}

}  // namespace tidemark

#include <absl/strings/ascii.h>

#include <algorithm>
#include <bitset>
#include <set>

#include "engine/input/csv_syntax.h"
#include "engine/input/framer.h"
#include "engine/input/loose_name.h"
#include "engine/input/transcoder.h"
#include "engine/model/text.h"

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
    if (frame.lineEnds > 0 && line.find('"') != std::string_view::npos &&
        measureRow(line, dialect_.separator).end == CellEnd::OpenQuote) {
      frame = frameOpenRow(rest, frame, sequel);
    }
    const std::string_view row = rest.substr(0, frame.recordLength);
    if (frame.defect == Defect::None && (isEmptyRow(row, dialect_.separator) || isHeader(row))) {
      frame.recordLength = 0;
    }
    return frame;
  }

 private:
  // A quoted cell takes in the next lines only if that makes a proper row. Otherwise the quote is a
  // stray one, and must not cost those lines.
  [[nodiscard]] Frame frameOpenRow(std::string_view rest, Frame firstLine, Sequel sequel) const {
    const RowShape row = measureRow(rest, dialect_.separator, dialect_.columns.size());
    if (row.ranOut() && rest.size() < kLongestFrame && sequel != Sequel::Nothing) {
      // No later run can take up the lines that an ended stream has after a stray quote.
      if (sequel == Sequel::More || row.end != CellEnd::OpenQuote) return {};
    }
    if (row.isWellFormed() && row.cells == dialect_.columns.size()) {
      const Frame whole = frameLines(rest, row.length);
      if (whole.recordLength <= kMaxRecordBytes) return whole;
    }
    firstLine.defect = Defect::UnclosedQuote;
    return firstLine;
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

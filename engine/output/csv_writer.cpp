#include <algorithm>
#include <vector>

#include "engine/base/decimal.h"
#include "engine/base/text.h"
#include "engine/output/row_writer.h"

namespace tidemark {
namespace {

bool spreadsheetWouldRun(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  const std::string_view start = trimmed(text);
  if (start.starts_with('-')) return !Decimal::parse(start);
  return start.starts_with('=') || start.starts_with('+') || start.starts_with('@');
}

// Guarded text is harmless in a spreadsheet and in a terminal.
void appendCsvText(std::string& line, std::string_view text, bool guarded) {
  // Some spreadsheets split at semicolons and tabs too, which could start a cell in mid-text.
  const bool quoted = text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  if (quoted) line += '"';
  if (guarded && spreadsheetWouldRun(text)) line += '\'';
  while (!text.empty()) {
    const std::size_t length = utf8Length(text);
    if (text[0] == '"') line += '"';
    const bool isPlain =
        (text[0] >= ' ' && text[0] < 0x7F) || text[0] == '\t' || text[0] == '\n' || text[0] == '\r';
    if (length == 0) {
      line += "\uFFFD";
    } else if (guarded && !isPlain) {
      line += printable(text.substr(0, length));
    } else {
      line += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  if (quoted) line += '"';
}

class CsvWriter final : public RowWriter {
 public:
  CsvWriter(std::ostream& out, bool guarded, const RowFiller& anyRow)
      : RowWriter(out), guarded_(guarded) {
    anyRow(*this);
    inHeader_ = false;
    for (const Column& column : columns_) {
      // A key field may be called "state" or "count", like a column of ours.
      const bool taken = std::ranges::count(columns_, column.name, &Column::name) > 1;
      appendCsvText(line_, column.isKey && taken ? "key." + column.name : column.name, guarded_);
      line_ += ',';
    }
    writeRow();
  }

  void put(std::string_view name, ValueKind kind, std::string_view text) override {
    if (std::ranges::count(levels_, Nest::List, &Level::nest) > 0) return;
    if (inHeader_) {
      addColumn(name);
      return;
    }
    if (kind == ValueKind::Text || kind == ValueKind::Prose) appendCsvText(line_, text, guarded_);
    if (kind == ValueKind::Literal || kind == ValueKind::Exact) line_ += text;
    line_ += ',';
  }

  void open(std::string_view name, Nest nest) override {
    levels_.push_back({std::string(name), nest});
  }
  void close() override { levels_.pop_back(); }

 private:
  struct Level {
    std::string name;
    Nest nest;
  };
  struct Column {
    std::string name;
    bool isKey = false;
  };

  void addColumn(std::string_view name) {
    Column& column = columns_.emplace_back();
    for (const Level& level : levels_) {
      column.isKey = level.nest == Nest::KeyObject;
      if (level.nest == Nest::Object) column.name += level.name + '_';
    }
    column.name += name;
  }

  void writeRow() override {
    line_.back() = '\n';
    write(line_);
    line_.clear();
  }

  bool guarded_;
  bool inHeader_ = true;
  std::vector<Column> columns_;
  std::vector<Level> levels_;
  std::string line_;
};

}  // namespace

std::unique_ptr<RowWriter> makeCsvWriter(std::ostream& out, Format format,
                                         const RowFiller& anyRow) {
  return std::make_unique<CsvWriter>(out, format != Format::ExactCsv, anyRow);
}

}  // namespace tidemark

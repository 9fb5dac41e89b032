#include "engine/format/csv/csv_layout.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "engine/base/text.h"
#include "engine/format/bytes/transcoder.h"
#include "engine/format/csv/csv_syntax.h"
#include "engine/format/loose_name.h"

namespace tidemark {
namespace {

constexpr std::string_view kSeparators = ",;\t|";
constexpr std::size_t kRowsToJudge = 200;
constexpr std::size_t kMostColumns = 100'000;

struct HeadRow {
  std::string_view text;  // with its line end
  std::size_t cells = 0;
  std::size_t filled = 0;
  std::size_t figures = 0;  // cells that begin like a number or a date
  std::size_t wanted = 0;   // cells that the pipeline names
  bool lastIsEmpty = false;
  CellEnd end = CellEnd::Separator;
  Quoting quoting = Quoting::Doubled;

  [[nodiscard]] bool isWordy() const { return figures * 4 < filled; }
};

// The start of a file as it would be under one separator.
struct HeadTable {
  char separator = ',';
  std::vector<HeadRow> rows;  // those that are not empty
  std::size_t width = 1;      // of most rows
  std::size_t header = 0;
  std::size_t score = 0;

  [[nodiscard]] std::size_t wanted() const { return rows.empty() ? 0 : rows[header].wanted; }
};

std::set<std::string> wantedNames(const FieldSettings& fields) {
  std::set<std::string> names;
  for (const auto& list : {fields.id, fields.keys, {fields.eventTime, fields.amount}}) {
    for (const std::string& name : list) {
      if (!name.empty()) names.insert(looseName(name));
    }
  }
  return names;
}

HeadRow readHeadRow(std::string_view text, char separator, const std::set<std::string>& names) {
  constexpr std::size_t kLongestName = 1000;
  HeadRow row;
  for (const Quoting quoting : quotingsUnder(kLatestRules)) {
    if (!measureRow(text, separator, quoting, kMostColumns + 1).isWellFormed()) continue;
    row.quoting = quoting;
    break;
  }
  std::set<std::string> seen;
  std::string_view rest = text;
  for (; row.end == CellEnd::Separator && row.cells <= kMostColumns; ++row.cells) {
    const CsvCell cell = takeCell(rest, separator, row.quoting);
    row.end = cell.end;
    row.lastIsEmpty = cell.text.empty();
    if (row.lastIsEmpty) continue;
    ++row.filled;
    if (absl::ascii_isdigit(cell.text[0])) ++row.figures;
    if (cell.text.size() > kLongestName) continue;
    std::string name = looseName(asUtf8(cell.unescaped()));
    if (names.contains(name)) seen.insert(std::move(name));
  }
  row.wanted = seen.size();
  const bool whole = row.end == CellEnd::Line || row.end == CellEnd::Text;
  const std::size_t lineEnd = std::min(text.find('\n'), text.size() - 1);
  row.text = text.substr(0, whole ? text.size() - rest.size() : lineEnd + 1);
  return row;
}

// Without the pipeline's names: the first row of words that is about as wide as the table.
std::size_t likelyHeader(const HeadTable& table) {
  const std::vector<HeadRow>& rows = table.rows;
  const auto full = [&](const HeadRow& row) {
    return row.isWordy() && row.filled * 2 > table.width;
  };
  // A row of words that stands below rows of data is data, too.
  const auto data = std::ranges::find_if(rows, [&](const HeadRow& row) {
    return row.cells == table.width && !row.isWordy() && row.filled > 2 &&
           row.filled * 2 > row.cells;
  });
  auto found = std::find_if(rows.begin(), data, [&](const HeadRow& row) {
    return row.cells == table.width && full(row);
  });
  if (found == data) found = std::find_if(rows.begin(), data, full);
  if (found == data) return 0;
  const auto next = found + 1;
  const bool namesGroups = next != rows.end() && next->filled > found->filled && next->figures == 0;
  return (namesGroups ? next : found) - rows.begin();
}

HeadTable readTable(std::string_view text, char separator, const std::set<std::string>& names) {
  HeadTable table{separator};
  std::map<std::size_t, std::size_t> rowsOfWidth;
  for (std::size_t count = 0; !text.empty() && count < kRowsToJudge;) {
    const HeadRow row = readHeadRow(text, separator, names);
    text.remove_prefix(row.text.size());
    if (isEmptyRow(row.text, separator)) continue;
    ++count;
    table.rows.push_back(row);
    // Lines that are not split at all say nothing of the width.
    if (row.cells > 1 && ++rowsOfWidth[row.cells] > rowsOfWidth[table.width])
      table.width = row.cells;
  }
  if (table.rows.empty()) return table;
  const auto named = std::ranges::max_element(table.rows, {}, &HeadRow::wanted);
  table.header = named->wanted >= std::min<std::size_t>(names.size(), 2)
                     ? named - table.rows.begin()
                     : likelyHeader(table);
  // A header is never split by the commas in amounts or in text.
  const HeadRow& header = table.rows[table.header];
  table.score = rowsOfWidth[table.width] * (std::min(table.width, header.cells) - 1) + header.cells;
  return table;
}

// Excel's sep=; on the first line, or nothing.
std::string_view declaredSeparator(std::string_view text) {
  std::string_view line = text.substr(0, std::min(text.find('\r'), text.find('\n')));
  if (line.size() == 7 && line.starts_with('"') && line.ends_with('"')) line = line.substr(1, 5);
  const bool declares = line.size() >= 5 && line.substr(4, 1) != "\"" &&
                        absl::StartsWithIgnoreCase(std::string(line.substr(0, 4)), "sep=") &&
                        isEmptyRow(line.substr(4), line[4]);
  return declares ? line.substr(4, 1) : "";
}

void refuseOddHeader(const HeadRow& header, const std::string& file) {
  if (std::ranges::any_of(header.text, isControlByte)) {
    refuseForm(file, "binary data, or text in an unknown encoding");
  }
  if (header.cells > kMostColumns || header.text.size() > kMaxRecordBytes) {
    throw Error(
        "The first row of {} is too long for a CSV header, which may have 100,000 columns and 8 "
        "MiB, and it is not JSON. Export it as JSON Lines, or as CSV with fewer columns.",
        file);
  }
  if (header.end != CellEnd::Line && header.end != CellEnd::Text) {
    throw Error("The header of {} has a quote out of place. Correct it.", file);
  }
}

// Some programs end the header with a separator but not the rows, or the rows but not the header.
std::vector<std::string> columnsOf(const HeadTable& table) {
  std::vector<std::string> columns;
  std::string_view header = table.rows[table.header].text;
  while (columns.size() < table.rows[table.header].cells) {
    columns.push_back(
        asUtf8(takeCell(header, table.separator, table.rows[table.header].quoting).unescaped()));
  }
  const auto body = std::span(table.rows).subspan(table.header + 1);
  const auto mostHave = [&](std::size_t cells, bool endingEmpty) {
    const std::size_t count = std::ranges::count_if(body, [&](const HeadRow& row) {
      return row.cells == cells && (row.lastIsEmpty || !endingEmpty);
    });
    return count * 10 >= body.size() * 9 && count > 0;
  };
  if (columns.back().empty() && mostHave(columns.size() - 1, false)) {
    columns.pop_back();
  } else if (body.size() > 1 && mostHave(columns.size() + 1, true)) {
    columns.emplace_back();
  }
  return columns;
}

// In a file that is shown to be UTF-8, other bytes are damage and not letters.
void judgeEncoding(std::string_view text, bool marked, Layout& layout) {
  std::size_t proper = 0;
  std::size_t improper = 0;
  while (!text.empty()) {
    const std::size_t length = utf8Length(text);
    proper += length > 1 ? 1 : 0;
    improper += length == 0 ? 1 : 0;
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  layout.dialect.windows1252 = !marked && proper <= improper;
  if (layout.dialect.windows1252 && improper > 0) {
    layout.remarks.emplace_back("is not UTF-8, so it is read as Windows-1252.");
  }
}

std::vector<std::string_view> cellsOf(const HeadRow& row, char separator) {
  std::vector<std::string_view> cells;
  for (std::string_view rest = row.text; cells.size() < row.cells;) {
    cells.push_back(takeCell(rest, separator, row.quoting).text);
  }
  return cells;
}

// It is the one that the pipeline names, or else the first in which most rows have a time. If the
// header has one there too, it is a row like the others.
void findTimeColumn(const HeadTable& table, const FieldSettings& fields, const std::string& file,
                    Dialect& dialect) {
  constexpr std::size_t kRowsToAsk = 20;
  std::vector<std::vector<std::string_view>> body;
  for (const HeadRow& row : std::span(table.rows).subspan(table.header + 1)) {
    if (row.cells == dialect.columns.size() && body.size() < kRowsToAsk)
      body.push_back(cellsOf(row, table.separator));
  }
  const std::vector<std::string>& names = dialect.columns;
  std::size_t column =
      std::ranges::find(names, looseName(fields.eventTime), looseName) - names.begin();
  const bool isNamed = column < names.size() && !fields.eventTime.empty();
  for (column = isNamed ? column : 0; !isNamed && column < names.size(); ++column) {
    const std::size_t times = std::ranges::count_if(
        body, [&](const auto& cells) { return looksLikeTime(cells[column]); });
    if (times * 2 >= body.size() && looksLikeTime(names[column])) {
      throw UsageError(
          "{} has no header: its first row holds the time {}, so it is a record. Add a first line "
          "that "
          "names the columns.",
          file, printable(names[column], 80));
    }
    if (times * 2 > body.size()) break;
  }
  if (column == names.size()) return;
  dialect.timeColumn = column;
  const auto example = std::ranges::find_if(body, [&](const auto& cells) {
    return std::ranges::any_of(cells[column], absl::ascii_isdigit);
  });
  if (example != body.end()) dialect.timeExample = (*example)[column].substr(0, 100);
}

Layout layoutOf(const HeadTable& table, Dialect dialect, std::string_view text, bool declared) {
  const HeadRow& header = table.rows[table.header];
  // Records may stand above the header, where an export that has none was joined to another.
  const auto titles = std::span(table.rows).first(table.header);
  const auto firstRecord = std::ranges::find_if(titles, [&](const HeadRow& row) {
    return dialect.timeColumn && row.cells == dialect.columns.size() &&
           row.filled * 2 > row.cells && row.filled > 2 &&
           looksLikeTime(cellsOf(row, table.separator)[*dialect.timeColumn]);
  });
  Layout layout{std::move(dialect)};
  const std::string_view above = text.substr(0, header.text.data() - text.data());
  const std::string_view passed =
      text.substr(0, firstRecord != titles.end() ? firstRecord->text.data() - text.data()
                                                 : above.size() + header.text.size());
  layout.body = {std::ssize(passed), 1 + std::ranges::count(passed, '\n')};
  if (declared) layout.dialect.titles.emplace_back(trimmed(text.substr(0, text.find('\n'))));
  for (const HeadRow& row : titles) {
    const bool likeData = row.cells == header.cells && row.filled * 2 > row.cells;
    if (!likeData) layout.dialect.titles.emplace_back(trimmed(row.text));
  }
  if (table.header > 0 && firstRecord == titles.end()) {
    layout.remarks.push_back(
        fmt::format("has its header on line {}. The lines above it are not read.",
                    1 + std::ranges::count(above, '\n')));
  }
  return layout;
}

}  // namespace

std::optional<Layout> csvLayout(std::string_view text, Head head, const FieldSettings& fields,
                                const std::string& file) {
  const bool marked = text.starts_with(kByteOrderMark);
  const std::size_t start = marked ? kByteOrderMark.size() : 0;
  text.remove_prefix(start);
  const std::string_view declared = declaredSeparator(text);
  const std::string_view rows =
      declared.empty() ? text : text.substr(std::min(text.find('\n'), text.size()));
  const std::set<std::string> names = wantedNames(fields);
  HeadTable best;
  bool open = false;
  for (const char separator : declared.empty() ? kSeparators : declared) {
    HeadTable table = readTable(rows, separator, names);
    open = open || (!table.rows.empty() && table.rows[table.header].end == CellEnd::OpenQuote);
    if (std::pair(table.wanted(), table.score) > std::pair(best.wanted(), best.score)) {
      best = std::move(table);
    }
  }
  const bool sure = best.wanted() == names.size() || best.rows.size() == kRowsToJudge ||
                    (head == Head::Paused && best.rows.size() > best.header + 1);
  if (head != Head::Complete && (open || !sure)) return std::nullopt;
  if (best.rows.empty()) {
    return Layout{.body = {static_cast<std::int64_t>(start + text.size())}};
  }
  refuseOddHeader(best.rows[best.header], file);
  Dialect dialect{
      .syntax = Dialect::Syntax::Csv, .separator = best.separator, .columns = columnsOf(best)};
  findTimeColumn(best, fields, file, dialect);
  Layout layout = layoutOf(best, std::move(dialect), text, !declared.empty());
  judgeEncoding(text, marked, layout);
  layout.body.offset += static_cast<std::int64_t>(start);
  return layout;
}

}  // namespace tidemark

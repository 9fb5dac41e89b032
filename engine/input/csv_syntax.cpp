#include "engine/input/csv_syntax.h"

#include <absl/strings/str_replace.h>

#include "engine/model/text.h"

namespace tidemark {
namespace {

void skipCellPadding(std::string_view& rest, char separator) {
  while (!rest.empty() && rest[0] != separator &&
         (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r')) {
    rest.remove_prefix(1);
  }
}

CellEnd takeCellEnd(std::string_view& rest, char separator) {
  if (rest.empty()) return CellEnd::Text;
  const char next = rest[0];
  if (next != separator && next != '\n') return CellEnd::AfterQuote;
  rest.remove_prefix(1);
  return next == separator ? CellEnd::Separator : CellEnd::Line;
}

CsvCell takeQuotedCell(std::string_view& rest, char separator) {
  CsvCell cell;
  std::size_t quote = rest.find('"', 1);
  while (quote != std::string_view::npos && rest.substr(quote + 1).starts_with('"')) {
    cell.hasDoubledQuotes = true;
    quote = rest.find('"', quote + 2);
  }
  if (quote == std::string_view::npos) {
    rest.remove_prefix(rest.size());
    return {.end = CellEnd::OpenQuote};
  }
  cell.text = rest.substr(1, quote - 1);
  rest.remove_prefix(quote + 1);
  skipCellPadding(rest, separator);
  cell.end = takeCellEnd(rest, separator);
  return cell;
}

}  // namespace

std::string CsvCell::unescaped() const {
  if (!hasDoubledQuotes) return std::string(text);
  return absl::StrReplaceAll({text.data(), text.size()}, {{R"("")", R"(")"}});
}

CsvCell takeCell(std::string_view& rest, char separator) {
  skipCellPadding(rest, separator);
  if (rest.starts_with('"')) return takeQuotedCell(rest, separator);
  std::size_t length = 0;
  while (length < rest.size() && rest[length] != separator && rest[length] != '\n') ++length;
  const std::string_view text = trimmed(rest.substr(0, length));
  rest.remove_prefix(length);
  return {.text = text, .end = takeCellEnd(rest, separator)};
}

RowShape measureRow(std::string_view text, char separator, std::size_t mostCells) {
  RowShape row;
  std::string_view rest = text;
  for (; row.end == CellEnd::Separator && row.cells < mostCells; ++row.cells) {
    row.end = takeCell(rest, separator).end;
  }
  row.length = text.size() - rest.size();
  return row;
}

bool isEmptyRow(std::string_view row, char separator) {
  for (CellEnd end = CellEnd::Separator; end == CellEnd::Separator;) {
    const CsvCell cell = takeCell(row, separator);
    end = cell.end;
    const bool isRule =
        cell.text.starts_with("--") && cell.text.find_first_not_of("-+") == std::string_view::npos;
    if ((!cell.text.empty() && !isRule) || end > CellEnd::Text) return false;
  }
  return true;
}

}  // namespace tidemark

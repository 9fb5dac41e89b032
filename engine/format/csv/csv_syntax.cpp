#include "engine/format/csv/csv_syntax.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/base/time_text.h"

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

CsvCell takeQuotedCell(std::string_view& rest, char separator, char escape) {
  CsvCell cell{.isQuoted = true};
  const auto isEscaped = [&](std::size_t quote) {
    if (escape == '"') return rest.substr(quote + 1).starts_with('"');
    return (quote - rest.find_last_not_of(escape, quote - 1)) % 2 == 0;
  };
  std::size_t quote = rest.find('"', 1);
  while (quote != std::string_view::npos && isEscaped(quote)) {
    cell.escape = escape;
    quote = rest.find('"', quote + (escape == '"' ? 2 : 1));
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

std::span<const Quoting> quotingsUnder(ReadingRules rules) {
  static constexpr std::array kAll{Quoting::Doubled, Quoting::Backslash, Quoting::Words};
  return std::span(kAll).first(rules == ReadingRules::Format1 ? 1 : kAll.size());
}

std::string CsvCell::unescaped() const {
  if (escape == 0) return std::string(text);
  return absl::StrReplaceAll({text.data(), text.size()}, {{std::string{escape, '"'}, "\""}});
}

CsvCell takeCell(std::string_view& rest, char separator, Quoting quoting) {
  skipCellPadding(rest, separator);
  if (rest.starts_with('"')) {
    const std::string_view whole = rest;
    const CsvCell cell =
        takeQuotedCell(rest, separator, quoting == Quoting::Backslash ? '\\' : '"');
    if (cell.end <= CellEnd::Text) return cell;
    const bool isWord =
        cell.end == CellEnd::AfterQuote &&
        cell.text.find_first_of(std::string{separator, '\n'}) == std::string_view::npos;
    if (quoting != Quoting::Stray && (quoting != Quoting::Words || !isWord)) return cell;
    rest = whole;
  }
  std::size_t length = 0;
  while (length < rest.size() && rest[length] != separator && rest[length] != '\n') ++length;
  const std::string_view text = trimmed(rest.substr(0, length));
  rest.remove_prefix(length);
  return {.text = text, .end = takeCellEnd(rest, separator)};
}

RowShape measureRow(std::string_view text, char separator, Quoting quoting, std::size_t mostCells) {
  RowShape row;
  std::string_view rest = text;
  for (; row.end == CellEnd::Separator && row.cells < mostCells; ++row.cells) {
    row.end = takeCell(rest, separator, quoting).end;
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

bool looksLikeTime(std::string_view cell, std::string_view example) {
  constexpr TimeRange kLikelyEpochs{fromMillis(946'684'800'000), fromMillis(2'524'608'000'000)};
  if (std::ranges::none_of(cell, absl::ascii_isdigit)) return false;
  return std::ranges::equal(cell, example, {}, absl::ascii_isdigit, absl::ascii_isdigit) ||
         parseWrittenTime(cell, {}, DateOrder::DayFirst) ||
         parseWrittenTime(cell, {}, DateOrder::MonthFirst) ||
         kLikelyEpochs.contains(parseEpoch(cell, EpochUnit::BySize).value_or(kDistantPast));
}

}  // namespace tidemark

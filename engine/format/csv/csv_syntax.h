#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "engine/base/reading_rules.h"

namespace tidemark {

enum class CellEnd : std::uint8_t {
  Separator,
  Line,
  Text,       // the text ran out
  OpenQuote,  // the text ran out inside quotes
  AfterQuote  // something other than a separator follows the closing quote
};

// Ways to read the quotes of a row.
enum class Quoting : std::uint8_t {
  Doubled,    // a quote inside quotes is written twice, as RFC 4180 has it
  Backslash,  // it is written \"
  Words,      // as Doubled, but the quotes of a cell such as "Blue" mug are part of its text
  Stray,      // as Doubled, but any quote that does not fit is text
};

// A row is read in the first of these ways that gives it the header's number of cells.
[[nodiscard]] std::span<const Quoting> quotingsUnder(ReadingRules rules);

struct CsvCell {
  std::string_view text;  // without the quotes and spaces around it
  bool isQuoted = false;
  char escape = 0;  // what stands before each quote in the text, if it has any
  CellEnd end = CellEnd::Text;

  [[nodiscard]] std::string unescaped() const;
};

// Removes a cell and what ends it from `rest`. A quote is special only at the start of a cell.
[[nodiscard]] CsvCell takeCell(std::string_view& rest, char separator,
                               Quoting quoting = Quoting::Doubled);

struct RowShape {
  std::size_t cells = 0;
  std::size_t length = 0;  // with its line end
  CellEnd end = CellEnd::Separator;

  [[nodiscard]] bool isWellFormed() const { return end == CellEnd::Line || end == CellEnd::Text; }
  [[nodiscard]] bool ranOut() const { return end == CellEnd::Text || end == CellEnd::OpenQuote; }
};

// The row that `text` starts with. One that has more than `mostCells` ends in a Separator.
[[nodiscard]] RowShape measureRow(std::string_view text, char separator,
                                  Quoting quoting = Quoting::Doubled,
                                  std::size_t mostCells = SIZE_MAX);

// Whether a row has nothing in its cells, or is a rule such as database clients draw: ---+---
[[nodiscard]] bool isEmptyRow(std::string_view row, char separator);

// Whether a cell holds a time in a usual form, or has its digits where `example` has.
[[nodiscard]] bool looksLikeTime(std::string_view cell, std::string_view example = {});

}  // namespace tidemark

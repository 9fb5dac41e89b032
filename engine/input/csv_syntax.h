#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tidemark {

enum class CellEnd : std::uint8_t {
  Separator,
  Line,
  Text,       // the text ran out
  OpenQuote,  // the text ran out inside quotes
  AfterQuote  // something other than a separator follows the closing quote
};

struct CsvCell {
  std::string_view text;  // without the quotes and spaces around it
  bool hasDoubledQuotes = false;
  CellEnd end = CellEnd::Text;

  [[nodiscard]] std::string unescaped() const;
};

// Removes a cell and what ends it from `rest`. A quote is special only at the start of a cell.
[[nodiscard]] CsvCell takeCell(std::string_view& rest, char separator);

struct RowShape {
  std::size_t cells = 0;
  std::size_t length = 0;  // with its line end
  CellEnd end = CellEnd::Separator;

  [[nodiscard]] bool isWellFormed() const { return end == CellEnd::Line || end == CellEnd::Text; }
  [[nodiscard]] bool ranOut() const { return end == CellEnd::Text || end == CellEnd::OpenQuote; }
};

// The row that `text` starts with. One that has more than `mostCells` ends in a Separator.
[[nodiscard]] RowShape measureRow(std::string_view text, char separator,
                                  std::size_t mostCells = SIZE_MAX);

// Whether a row has nothing in its cells, or is a rule such as database clients draw: ---+---
[[nodiscard]] bool isEmptyRow(std::string_view row, char separator);

}  // namespace tidemark

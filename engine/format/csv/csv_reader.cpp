#include <algorithm>

#include "engine/base/text.h"
#include "engine/format/bytes/transcoder.h"
#include "engine/format/csv/csv_syntax.h"
#include "engine/format/field_reader.h"
#include "engine/format/loose_name.h"

namespace tidemark {
namespace {

class CsvReader final : public FieldReader {
 public:
  CsvReader(const std::vector<std::string>& names, const Dialect& dialect)
      : dialect_(dialect), slotOfColumn_(dialect.columns.size(), kNoField) {
    std::vector<std::string> loose(dialect.columns.size());
    std::ranges::transform(dialect.columns, loose.begin(), looseName);
    for (Slot slot = kNoField + 1; slot < names.size(); ++slot) {
      std::size_t column =
          std::ranges::find(dialect.columns, names[slot]) - dialect.columns.begin();
      if (column == loose.size())
        column = std::ranges::find(loose, looseName(names[slot])) - loose.begin();
      if (column == loose.size()) continue;
      if (slotOfColumn_[column] == kNoField) {
        slotOfColumn_[column] = slot;
      } else {
        twins_.emplace_back(slot, slotOfColumn_[column]);
      }
    }
  }

  std::string_view read(std::string_view record, std::span<FieldValue> values,
                        TextArena& text) override {
    const std::string_view cause = readAs(Quoting::Doubled, record, values, text);
    if (cause.empty()) return cause;
    for (const Quoting quoting : quotingsUnder(dialect_.rules).subspan(1)) {
      if (readAs(quoting, record, values, text).empty()) return {};
    }
    return cause;
  }

  std::string_view glance(std::string_view record, Slot wanted) override {
    for (const Slot slot : slotOfColumn_) {
      const CsvCell cell = takeCell(record, dialect_.separator);
      if (cell.end > CellEnd::Text) break;
      if (slot == wanted) return cell.escape != 0 ? "" : cell.text;
    }
    return {};
  }

  bool mayHold(std::string_view /*records*/, Slot slot) override {
    return !twins_.empty() || std::ranges::find(slotOfColumn_, slot) != slotOfColumn_.end();
  }

  std::vector<std::string> namesIn(std::string_view /*record*/) override {
    return dialect_.columns;
  }

 private:
  std::string_view readAs(Quoting quoting, std::string_view record, std::span<FieldValue> values,
                          TextArena& text) {
    CellEnd end = CellEnd::Separator;
    for (const Slot slot : slotOfColumn_) {
      if (end != CellEnd::Separator) return "the row has fewer cells than the header";
      const CsvCell cell = takeCell(record, dialect_.separator, quoting);
      end = cell.end;
      if (end == CellEnd::OpenQuote) return kUnclosedQuoteCause;
      if (end == CellEnd::AfterQuote) return "a cell goes on after its closing quote";
      if (slot == kNoField) continue;
      std::string_view value = cell.escape != 0 ? text.keep(cell.unescaped()) : cell.text;
      if (dialect_.windows1252 && !isUtf8(value)) value = text.keep(fromWindows1252(value));
      values[slot].set(FieldValue::Kind::Text, value);
      if (cell.isQuoted || dialect_.rules == ReadingRules::Format1) continue;
      // As databases write a missing value. NULL may still be a key, such as a surname.
      if (value == "\\N") values[slot].set(FieldValue::Kind::Null);
      if (value == "NULL" || value == "null") values[slot].kind = FieldValue::Kind::Literal;
    }
    for (const auto& [slot, twin] : twins_) values[slot] = values[twin];
    if (end == CellEnd::Separator) return "the row has more cells than the header";
    return record.empty() ? "" : "the record has more than one row";
  }
  Dialect dialect_;
  std::vector<Slot> slotOfColumn_;
  std::vector<std::pair<Slot, Slot>> twins_;  // two spellings of one column's name
};

}  // namespace

std::unique_ptr<FieldReader> makeCsvReader(const std::vector<std::string>& names,
                                           const Dialect& dialect) {
  return std::make_unique<CsvReader>(names, dialect);
}

}  // namespace tidemark

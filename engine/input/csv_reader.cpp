#include <algorithm>

#include "engine/input/csv_syntax.h"
#include "engine/input/field_reader.h"

namespace tidemark {
namespace {

class CsvReader final : public FieldReader {
 public:
  CsvReader(const std::vector<std::string>& names, const Dialect& dialect)
      : dialect_(dialect), slotOfColumn_(dialect.columns.size(), kNoField) {
    for (Slot slot = kNoField + 1; slot < names.size(); ++slot) {
      const auto column = std::ranges::find(dialect.columns, names[slot]);
      if (column != dialect.columns.end()) slotOfColumn_[column - dialect.columns.begin()] = slot;
    }
  }

  std::string_view read(std::string_view record, std::span<FieldValue> values,
                        TextArena& text) override {
    CellEnd end = CellEnd::Separator;
    for (const Slot slot : slotOfColumn_) {
      if (end != CellEnd::Separator) return "the row has fewer cells than the header";
      const CsvCell cell = takeCell(record, dialect_.separator);
      end = cell.end;
      if (end == CellEnd::OpenQuote) return kUnclosedQuoteCause;
      if (end == CellEnd::AfterQuote) return "a cell goes on after its closing quote";
      if (slot == kNoField) continue;
      values[slot].set(FieldValue::Kind::Text,
                       cell.hasDoubledQuotes ? text.keep(cell.unescaped()) : cell.text);
    }
    if (end == CellEnd::Separator) return "the row has more cells than the header";
    return record.empty() ? "" : "the record has more than one row";
  }

  std::string_view glance(std::string_view record, Slot wanted) override {
    for (const Slot slot : slotOfColumn_) {
      const CsvCell cell = takeCell(record, dialect_.separator);
      if (slot == wanted) return cell.hasDoubledQuotes ? "" : cell.text;
    }
    return {};
  }

  bool mayHold(std::string_view /*records*/, Slot slot) override {
    return std::ranges::find(slotOfColumn_, slot) != slotOfColumn_.end();
  }

  std::vector<std::string> namesIn(std::string_view /*record*/) override {
    return dialect_.columns;
  }

 private:
  Dialect dialect_;
  std::vector<Slot> slotOfColumn_;
};

}  // namespace

std::unique_ptr<FieldReader> makeCsvReader(const std::vector<std::string>& names,
                                           const Dialect& dialect) {
  return std::make_unique<CsvReader>(names, dialect);
}

}  // namespace tidemark

#pragma once

#include "engine/config/pipeline.h"
#include "engine/domain/decision.h"
#include "engine/domain/units.h"
#include "ui/core/cell.h"

// Statuses and figures as every review page shows them.

namespace tidemark::ui {

[[nodiscard]] Cell cellOf(EntryStatus status);
[[nodiscard]] Cell cellOf(ResultState state);
[[nodiscard]] Cell cellOf(RevisionKind kind);
[[nodiscard]] Cell cellOf(Action action);

// In place of a value that could not be read, or does not apply.
[[nodiscard]] Cell absentCell();
[[nodiscard]] Cell mutedCell(const QString& text);
[[nodiscard]] Cell strongCell(const QString& text);
[[nodiscard]] QString keyText(const Key& key);
// "Region" for a key of one field, "Tenant / region" for two.
[[nodiscard]] QString keyTitle(const Pipeline& pipeline);

// "12 → 14": distinct counts are shown for one window and key only, as they do not add up.
[[nodiscard]] Cell distinctCell(const Totals& before, const Totals& after);

// With its unit, if there is an amount.
[[nodiscard]] Cell amountCell(std::optional<Decimal> amount, const Units& units,
                              std::string_view key);
// One amount for each unit, as long as they are few enough to read in a cell.
[[nodiscard]] QString sumsText(const UnitTotals& totals);
[[nodiscard]] QString changesText(const UnitTotals& change);
[[nodiscard]] Cell measureCell(const Measure& measure, const Accumulator& state);

// What a pipeline's results are judged by: their amount, or their count if it has no amounts.
class PrimaryMeasure {
 public:
  explicit PrimaryMeasure(const Pipeline& pipeline)
      : byAmount_(pipeline.hasAmounts()), units_(pipeline) {}

  [[nodiscard]] QString name() const { return byAmount_ ? "amount" : "count"; }
  [[nodiscard]] std::string unitOf(std::string_view key) const { return units_.of(key); }
  [[nodiscard]] QString value(const Totals& totals, std::string_view unit = {}) const;
  [[nodiscard]] QString change(const Totals& delta, std::string_view unit = {}) const;
  [[nodiscard]] double size(const Totals& totals) const {
    return byAmount_ ? totals.sum.approximate() : static_cast<double>(totals.count);
  }
  // None if the whole is nothing.
  [[nodiscard]] std::optional<double> ratio(const Totals& part, const Totals& whole) const;
  // +19.8%, or "New" if there was nothing before.
  [[nodiscard]] QString percentChange(const Totals& before, const Totals& after) const;

 private:
  bool byAmount_;
  Units units_;
};

}  // namespace tidemark::ui

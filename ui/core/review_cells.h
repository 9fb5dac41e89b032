#pragma once

#include "engine/config/pipeline.h"
#include "engine/domain/decision.h"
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
[[nodiscard]] Cell distinctCell(Totals before, Totals after);

// What a pipeline's results are judged by: their amount, or their count if it has no amounts.
class PrimaryMeasure {
 public:
  explicit PrimaryMeasure(const Pipeline& pipeline) : byAmount_(pipeline.hasAmounts()) {}

  [[nodiscard]] QString name() const { return byAmount_ ? "amount" : "count"; }
  [[nodiscard]] QString value(Totals totals) const;
  [[nodiscard]] QString change(Totals delta) const;
  [[nodiscard]] double size(Totals totals) const {
    return byAmount_ ? totals.sum.approximate() : static_cast<double>(totals.count);
  }
  // None if the whole is nothing.
  [[nodiscard]] std::optional<double> ratio(Totals part, Totals whole) const;
  // +19.8%, or "New" if there was nothing before.
  [[nodiscard]] QString percentChange(Totals before, Totals after) const;

 private:
  bool byAmount_;
};

}  // namespace tidemark::ui

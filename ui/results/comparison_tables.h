#pragma once

#include "engine/api/comparison.h"
#include "ui/core/export.h"
#include "ui/core/paged_table.h"
#include "ui/kit/card.h"
#include "ui/kit/console_page.h"

// A Comparison as the console shows it.

namespace tidemark::ui {

class ComparisonTable : public PagedTable<ComparedRow> {
 public:
  // Two of its columns.
  static constexpr int kChange = 4;
  static constexpr int kTheirs = 5;

  ComparisonTable(const Session& session, QObject* parent);

  void load(const CompareRequest& request);
  // Beside the rows that have the same period and key. Null: none.
  void setTheirTotals(std::shared_ptr<const OutsideTotals> theirs) { theirs_ = std::move(theirs); }

 private:
  [[nodiscard]] static std::vector<Field> makeFields(const ComparisonTable* table,
                                                     const Session* session);
  [[nodiscard]] Cell theirCell(const ComparedRow& row, const Pipeline& pipeline) const;

  const Session& session_;
  std::vector<std::size_t> keyFields_;
  std::shared_ptr<const OutsideTotals> theirs_;
};

[[nodiscard]] Export exportOfComparison(const Session& session, const CompareRequest& request);

// Why some results differ from what they were. A cause opens its events or its decision.
class CauseCard : public Card {
  Q_OBJECT

 public:
  explicit CauseCard(const Session& session);

  void load(const CompareRequest& request, const QString& scope);
  void refresh() { causes_->refresh(); }

 Q_SIGNALS:
  void navigate(const tidemark::ui::Destination& destination);

 private:
  void open(const QModelIndex& index);

  const Session& session_;
  std::optional<ResultFilter> filter_;
  PagedTable<ChangeCause>* causes_;
};

}  // namespace tidemark::ui

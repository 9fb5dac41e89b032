#pragma once

#include "ui/charts/chart_cursor.h"
#include "ui/core/paged_table.h"
#include "ui/core/session.h"
#include "ui/kit/card.h"
#include "ui/kit/table_view.h"
#include "ui/overview/health_figures.h"

namespace tidemark::ui {

// The partitions, worst first, each with a lane that shows when it was over the lag limit or idle.
class PartitionCard : public Card {
  Q_OBJECT

 public:
  PartitionCard(const Session& session, const ChartCursor& cursor);

  // The lanes are drawn over `range`.
  void setFigures(const HealthFigures& figures, TimeRange range);
  // Empty: all of them.
  void select(const std::string& partition);

 private:
  PagedTable<PartitionRow>* rows_;
  TableView* table_;
  TimeRange range_;
};

}  // namespace tidemark::ui

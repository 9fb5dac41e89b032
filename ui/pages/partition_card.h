#pragma once

#include "ui/charts/chart_cursor.h"
#include "ui/models/health_figures.h"
#include "ui/models/paged_table.h"
#include "ui/models/session.h"
#include "ui/widgets/card.h"
#include "ui/widgets/table_view.h"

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

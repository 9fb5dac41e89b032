#pragma once

#include "ui/core/paged_table.h"
#include "ui/core/session.h"
#include "ui/kit/table_view.h"

namespace tidemark::ui {

// Alerts, on two lines each. Activating one zooms the charts to its time.
class AlertList : public TableView {
  Q_OBJECT

 public:
  explicit AlertList(Session& session);

  void setAlerts(std::vector<Alert> alerts) { alerts_->setRows(std::move(alerts)); }

 private:
  AlertList(Session& session, PagedTable<Alert>* alerts);

  PagedTable<Alert>* alerts_;
};

}  // namespace tidemark::ui

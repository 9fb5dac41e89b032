#pragma once

#include <QStackedWidget>
#include <QTabBar>

#include "ui/models/health_report.h"
#include "ui/models/paged_table.h"
#include "ui/pages/console_page.h"
#include "ui/widgets/card.h"
#include "ui/widgets/table_view.h"

namespace tidemark::ui {

// Three short lists beside the partitions: what is pending, the busiest keys, and how soon results
// come out. A click on a group or a key opens it.
class DigestCard : public Card {
  Q_OBJECT

 public:
  explicit DigestCard(const Session& session);

  void setReport(const HealthReport& report, const std::vector<EntryGroup>& pending);

 Q_SIGNALS:
  void navigate(const tidemark::ui::Destination& destination);

 private:
  struct Freshness {
    const char* what;
    Delays delays;
  };

  TableView* addList(PagedModel* model, const QString& name);
  void openOnClick(TableView* table, const std::function<void(int row)>& open);

  PagedTable<EntryGroup>* groups_;
  PagedTable<KeyLoad>* keys_;
  PagedTable<Freshness>* freshness_;
  QTabBar* tabs_ = new QTabBar;
  QStackedWidget* lists_ = new QStackedWidget;
};

}  // namespace tidemark::ui

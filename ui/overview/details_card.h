#pragma once

#include <QStackedWidget>
#include <QTabBar>

#include "ui/core/paged_table.h"
#include "ui/kit/card.h"
#include "ui/kit/console_page.h"
#include "ui/kit/fact_list.h"
#include "ui/overview/alert_list.h"
#include "ui/overview/health_report.h"

namespace tidemark::ui {

// Beside the partitions: the alerts, the engine's connections, what is pending, and the busiest
// keys. A click on a group or a key opens it.
class DetailsCard : public Card {
  Q_OBJECT

 public:
  enum class Tab : std::uint8_t { Alerts, Engine };

  explicit DetailsCard(Session& session);

  void setReport(const HealthReport& report);
  void bringUp(Tab tab);

 Q_SIGNALS:
  void navigate(const tidemark::ui::Destination& destination);
  void summaryRequested();

 private:
  void addTab(QWidget* content, const QString& name);
  TableView* addList(PagedModel* model, const QString& name);
  void openOnClick(TableView* table, const std::function<void(int row)>& open);

  Session& session_;
  AlertList* alerts_;
  FactList* facts_ = new FactList;
  PagedTable<EntryGroup>* groups_;
  PagedTable<KeyLoad>* keys_;
  QTabBar* tabs_ = new QTabBar;
  QStackedWidget* lists_ = new QStackedWidget;
};

}  // namespace tidemark::ui

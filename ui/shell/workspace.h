#pragma once

#include <QStackedWidget>
#include <map>

#include "ui/models/replay.h"
#include "ui/pages/console_page.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/top_bar.h"
#include "ui/widgets/banner.h"

namespace tidemark::ui {

// The pages of one session, and the bars around them. A page is made when it is first visited.
class Workspace : public QWidget {
  Q_OBJECT

 public:
  // Both outlive it. `replay` is null for a store that is only attached.
  Workspace(Session& session, Replay* replay);

  void navigate(const Destination& destination);
  [[nodiscard]] PageId currentPage() const { return current_; }
  void focusTrace() { top_->focusTrace(); }

 private:
  ConsolePage* pageFor(PageId id);
  void showLoss();

  Session& session_;
  Sidebar* sidebar_;
  TopBar* top_;
  Banner* loss_ = new Banner;
  QStackedWidget* stack_ = new QStackedWidget;
  std::map<PageId, ConsolePage*> pages_;
  PageId current_ = PageId::Overview;
};

}  // namespace tidemark::ui

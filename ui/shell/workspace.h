#pragma once

#include <QStackedWidget>
#include <map>

#include "ui/kit/banner.h"
#include "ui/kit/console_page.h"
#include "ui/replay/demo.h"
#include "ui/replay/transport.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/top_bar.h"

namespace tidemark::ui {

// The pages of one session, and the bars around them. A page is made when it is first visited.
class Workspace : public QWidget {
  Q_OBJECT

 public:
  // All outlive it. `replay` is null for a store that is only attached, and `demo` unless one runs.
  // `demos` is the menu that leads to the others.
  Workspace(Session& session, Replay* replay, const Demo* demo = nullptr, QMenu* demos = nullptr);

  void navigate(const Destination& destination);
  // Makes the page, out of sight, so that its first visit has less to do.
  void prepare(PageId page) { pageFor(page); }
  [[nodiscard]] PageId currentPage() const { return current_; }
  // Of the page in sight.
  [[nodiscard]] TimeAxis timeAxis() const {
    return current_ == PageId::Windows ? TimeAxis::Event : TimeAxis::Arrival;
  }
  [[nodiscard]] Sidebar* sidebar() const { return sidebar_; }
  void focusTrace() { top_->focusTrace(); }
  // Null unless a recording is replayed.
  [[nodiscard]] Transport* transport() const { return transport_; }

 Q_SIGNALS:
  // Passed on from the Settings page.
  void replayWanted(const std::vector<std::string>& overrides);
  void saveWanted(const tidemark::Pipeline& pipeline);

 private:
  ConsolePage* makePage(PageId id);
  ConsolePage* pageFor(PageId id);
  void dropPages();
  void showLoss();

  Session& session_;
  Replay* replay_;
  const Demo* demo_;
  Transport* transport_ = nullptr;
  Sidebar* sidebar_;
  TopBar* top_;
  Banner* loss_ = new Banner;
  QStackedWidget* stack_ = new QStackedWidget;
  std::map<PageId, ConsolePage*> pages_;
  PageId current_ = PageId::Overview;
  Destination shown_;
};

}  // namespace tidemark::ui

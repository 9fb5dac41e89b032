#include "ui/kit/console_page.h"

namespace tidemark::ui {

ConsolePage::ConsolePage(Session& session) : session_(session) {
  for (const auto change :
       {&Session::storeChanged, &Session::zoneChanged, &Session::rangeChanged}) {
    connect(&session, change, this, &ConsolePage::refreshIfShown);
  }
}

void ConsolePage::refreshIfShown() {
  stale_ = !isVisible();
  if (!stale_) refresh();
}

void ConsolePage::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  if (stale_) refreshIfShown();
}

}  // namespace tidemark::ui

#pragma once

#include <QAction>

#include "ui/kit/card.h"
#include "ui/setup/recent_items.h"

namespace tidemark::ui {

// What the window shows while nothing is open.
class StartView : public QWidget {
  Q_OBJECT

 public:
  // The window's own, which its buttons trigger.
  struct Actions {
    QAction* openRecording;
    QAction* connect;
    QAction* attach;
    QAction* signIn;
    QAction* playExample;
  };

  explicit StartView(const Actions& actions);

 Q_SIGNALS:
  void openWanted(const tidemark::ui::OpenRequest& request);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  Card* makeDemoCard(QAction* playExample);
  void listRecentItems();

  Card* recent_ = new Card("Recent");
  QWidget* recentRows_ = nullptr;
  QWidget* clear_;
};

}  // namespace tidemark::ui

#pragma once

#include <QAction>
#include <QWidget>

namespace tidemark::ui {

// What the window shows while nothing is open. Its buttons trigger the window's own actions.
class StartView : public QWidget {
  Q_OBJECT

 public:
  StartView(QAction* openFile, QAction* playExample);
};

}  // namespace tidemark::ui

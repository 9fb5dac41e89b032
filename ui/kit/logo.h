#pragma once

#include <QIcon>
#include <QPainter>
#include <QWidget>

namespace tidemark::ui {

class Logo : public QWidget {
 public:
  explicit Logo(int size) { setFixedSize(size, size); }

  [[nodiscard]] static QIcon icon() { return QIcon(":/icons/logo.svg"); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    icon().paint(&painter, rect());
  }
};

}  // namespace tidemark::ui

#pragma once

#include <QAbstractSlider>
#include <vector>

namespace tidemark::ui {

// How far a replay is, with its numbered stops. Places run from 0 to 1. It only asks to be moved.
class Scrubber : public QAbstractSlider {
  Q_OBJECT

 public:
  Scrubber();

  // Ignored while it is being dragged.
  void setPlace(double place);
  void setStops(std::vector<double> places);

 Q_SIGNALS:
  void dragged(double place);
  void chosen(double place);
  // By the arrow keys: -1 or 1.
  void stepped(int direction);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  [[nodiscard]] qreal xOf(double place) const;
  [[nodiscard]] double placeAt(qreal x) const;

  std::vector<double> stops_;
};

}  // namespace tidemark::ui

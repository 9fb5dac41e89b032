#pragma once

#include <QAbstractSlider>

namespace tidemark::ui {

// A slider with a few evenly spaced stops, each marked. Its track is inset by kInset, so that it
// can be lined up with a chart.
class StepSlider : public QAbstractSlider {
  Q_OBJECT

 public:
  static constexpr int kInset = 12;

  explicit StepSlider(const QString& name);

  // From 0 to 1 along the track.
  [[nodiscard]] double placeOfStop(int stop) const;
  [[nodiscard]] int stopNear(double place) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
};

}  // namespace tidemark::ui

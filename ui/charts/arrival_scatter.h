#pragma once

#include "engine/api/arrival_map.h"
#include "ui/charts/drawn_chart.h"

namespace tidemark::ui {

// Event time against arrival time, one mark for each record, with the watermark and the limits of
// lateness drawn through the marks. Pointing at a mark reads it.
//
//   query_.refresh([client = session.client(), range] { return client->arrivalMap(range); },
//                  [this](ArrivalMap map) { scatter_->setMap(std::move(map)); }, ...);
class ArrivalScatter : public DrawnChart {
  Q_OBJECT

 public:
  // `noun` is what a record is called: "event", "order".
  explicit ArrivalScatter(Session& session, const QString& noun = "event");

  [[nodiscard]] const ArrivalMap& map() const { return map_; }
  // Without `eventTimes`, the upright axis fits all but the wildest marks.
  void setMap(ArrivalMap map, std::optional<TimeRange> eventTimes = {});
  // Shades one window, and dims the marks outside it.
  void highlight(Window window) { highlighted_ = window; }

 protected:
  void draw(QPainter& painter) const override;
  void drawPointer(QPainter& painter, QPointF pointer) const override;
  [[nodiscard]] std::vector<QPointF> stops() const override;
  [[nodiscard]] QRect inset() const override { return key_; }
  [[nodiscard]] std::string toCsv() const override;

 private:
  [[nodiscard]] qreal yOf(Time eventTime) const;
  [[nodiscard]] QPointF spotOf(ArrivalPoint point) const;
  void drawLegend(QPainter& painter) const;
  void drawAxisTitles(QPainter& painter) const;
  void drawHighlight(QPainter& painter) const;
  void drawMarks(QPainter& painter) const;
  void drawTrail(QPainter& painter, std::optional<Duration> behind, const QPen& pen) const;
  void drawKey(QPainter& painter) const;

  QString noun_;
  ArrivalMap map_;
  TimeRange eventTimes_;
  std::optional<Window> highlighted_;
  mutable QRect key_;  // where it was last drawn
};

}  // namespace tidemark::ui

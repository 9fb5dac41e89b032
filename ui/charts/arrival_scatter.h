#pragma once

#include "engine/api/arrival_map.h"
#include "ui/charts/chart.h"

namespace tidemark::ui {

// Event time against arrival time, one mark for each record, with the watermark and the limits of
// lateness drawn through the marks. Pointing at a mark reads it.
//
//   query_.refresh([client = session.client(), range] { return client->arrivalMap(range); },
//                  [this](ArrivalMap map) { scatter_->setMap(std::move(map)); }, ...);
class ArrivalScatter : public Chart {
  Q_OBJECT

 public:
  // `noun` is what a record is called: "event", "order".
  explicit ArrivalScatter(Session& session, const QString& noun = "event");

  [[nodiscard]] const ArrivalMap& map() const { return map_; }
  // Without `eventTimes`, the upright axis fits all but the wildest marks.
  void setMap(ArrivalMap map, std::optional<TimeRange> eventTimes = {});
  // Shades one window, and dims the marks outside it.
  void highlight(Window window) { highlighted_ = window; }
  [[nodiscard]] std::vector<LegendItem> legend() const override;

 protected:
  [[nodiscard]] Drawing drawing() const override;
  void paintInFront(QPainter& painter) const override;
  void paintPointer(QPainter& painter, QPointF pointer) const override;
  [[nodiscard]] std::vector<QPointF> stops() const override;
  void paintBehind(QPainter& painter) const override;
  void paintCursor(QPainter& painter) const override;
  [[nodiscard]] std::string toCsv() const override;

 private:
  [[nodiscard]] QPointF placeOfPoint(ArrivalPoint point) const;
  [[nodiscard]] Drawing::Line trail(std::optional<Duration> behind, const QPen& pen) const;
  void paintAxisTitles(QPainter& painter) const;
  void paintKey(QPainter& painter) const;

  QString noun_;
  ArrivalMap map_;
  TimeRange eventTimes_;
  std::optional<Window> highlighted_;
  mutable QRect key_;  // where it was last painted
};

}  // namespace tidemark::ui

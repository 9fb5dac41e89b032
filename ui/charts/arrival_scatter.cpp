#include "ui/charts/arrival_scatter.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/domain/window_grid.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {
namespace {

constexpr QMargins kScatterGutters(80, 32, 28, 46);

Cell lookOf(Reception reception) {
  if (reception.reason == Reason::Conflict)
    return {"Conflict", Tone::Text, Shape::Cross, Tone::Bad};
  if (reception.reason) return cellOf(*reception.reason);
  switch (reception.fate) {
    case Fate::Late: return {"Late, counted", Tone::Text, Shape::Diamond, Tone::Warning};
    case Fate::Duplicate: return {"Duplicate", Tone::Text, Shape::Ring, Tone::Muted};
    default: return {"On time", Tone::Text, Shape::Dot, Tone::Accent};
  }
}

QPen watermarkPen() {
  return {colorOf(Tone::Text), 1.2};
}

// One record from 1970 must not flatten all the others.
TimeRange fittingRange(const ArrivalMap& map) {
  std::vector<Time> times;
  for (const auto& [reception, group] : map.groups) {
    for (const ArrivalPoint& point : group.points) times.push_back(point.eventTime);
  }
  std::ranges::sort(times);
  const std::size_t wild = times.size() / 200;
  const Time low = times[wild];
  const Time high = times[times.size() - 1 - wild];
  const Duration reach = std::max<Duration>(high - low, std::chrono::minutes(1));
  const Time from = *std::ranges::lower_bound(times, low - reach);
  const Time to = *std::prev(std::ranges::upper_bound(times, high + reach));
  return {from - reach / 50, to + reach / 50};
}

}  // namespace

ArrivalScatter::ArrivalScatter(Session& session, const QString& noun)
    : Chart(session, "When each " + noun + " happened, and when it arrived", {}, kScatterGutters),
      noun_(noun) {
  setMinimumSize(420, 240);
}

void ArrivalScatter::setMap(ArrivalMap map, std::optional<TimeRange> eventTimes) {
  map_ = std::move(map);
  if (map_.groups.empty() && !eventTimes) {
    setNote({});
    setPlaceholder("No records arrived in this time range");
    return;
  }
  eventTimes_ = eventTimes ? *eventTimes : fittingRange(map_);
  setNote(map_.thinned() ? "a sample of the records" : "one mark for each record");
  QStringList counts;
  for (const auto& [reception, group] : map_.groups) {
    counts += lookOf(reception).text + ' ' + qt(describeCount(group.count));
  }
  setAccessibleDescription(counts.join("; "));
  redraw(map_.clock);
}

// What is off the scale lies on its edge.
QPointF ArrivalScatter::placeOfPoint(ArrivalPoint point) const {
  return {placeOf(point.arrival, range()),
          std::clamp(placeOf(point.eventTime, eventTimes_), 0.0, 1.0)};
}

Drawing ArrivalScatter::drawing() const {
  constexpr int kRoomForTick = 56;
  const LatenessSettings& lateness = session().pipeline().lateness;
  Drawing drawing{
      .up = timeTicks(eventTimes_, session().zone(),
                      std::max(static_cast<int>(area().height()) / kRoomForTick, 3)),
      .along = ticksOfRange(),
      .lines = {trail(lateness.cutoff, limitPen(Tone::Cutoff)),
                trail(lateness.allowed, limitPen(Tone::Bad)), trail(std::nullopt, watermarkPen())}};
  for (const auto& [reception, group] : map_.groups) {
    const Cell look = lookOf(reception);
    const bool crowded = group.points.size() > 1200;
    Drawing::Markers plain{{}, look.shape, look.shapeTone, crowded ? 3.5 : 5, 0.7};
    Drawing::Markers inside{{}, look.shape, look.shapeTone, crowded ? 4.5 : 6.5};
    for (const ArrivalPoint& point : group.points) {
      (highlighted_ && highlighted_->contains(point.eventTime) ? inside : plain).places
          << placeOfPoint(point);
    }
    drawing.markers.insert(drawing.markers.end(), {plain, inside});
  }
  return drawing;
}

std::vector<LegendItem> ArrivalScatter::legend() const {
  std::int64_t all = 0;
  for (const auto& [reception, group] : map_.groups) all += group.count;
  std::vector<LegendItem> items;
  for (const auto& [reception, group] : map_.groups) {
    const Cell look = lookOf(reception);
    items.push_back({.name = look.text,
                     .value = qt(map_.skimmed ? describeRatio(ratioOf(group.count, all))
                                              : describeCount(group.count)),
                     .tone = look.shapeTone,
                     .shape = look.shape});
  }
  return items;
}

void ArrivalScatter::paintInFront(QPainter& painter) const {
  paintAxisTitles(painter);
  paintKey(painter);
}

void ArrivalScatter::paintCursor(QPainter& painter) const {
  const std::optional<Time> present = now();
  if (!present || *present < range().from || *present > range().to) return;
  painter.setClipRegion(QRegion(rect()) - key_);
  paintUpright(painter, *present, session().timeOfDay(*present).chopped(3));
  painter.setClipping(false);
}

void ArrivalScatter::paintAxisTitles(QPainter& painter) const {
  const QString zone = " (" + qt(session().zone().name()) + ')';
  painter.save();
  painter.setFont(textFont());
  painter.setPen(colorOf(Tone::Muted));
  painter.drawText(QRectF(area().left(), area().bottom() + 24, area().width(), kPadding),
                   Qt::AlignCenter, "Arrival time" + zone);
  painter.translate(kGap + 2, area().bottom());
  painter.rotate(-90);
  painter.drawText(QRectF(0, 0, area().height(), kPadding), Qt::AlignCenter, "Event time" + zone);
  painter.restore();
}

void ArrivalScatter::paintBehind(QPainter& painter) const {
  if (!highlighted_) return;
  const QRect band =
      (QRectF(QPointF(area().left(), yAt(placeOf(highlighted_->to, eventTimes_))),
              QPointF(area().right(), yAt(placeOf(highlighted_->from, eventTimes_)))) &
       area())
          .toRect();
  painter.fillRect(band, washOf(Tone::Accent, 0.3F));
  painter.fillRect(band.adjusted(0, 1, 0, -1), washOf(Tone::Accent, 0.1F));
  paintCell(painter, band.adjusted(kGap, 0, 0, 0),
            {.text = "This window", .tone = Tone::Accent, .strong = true});
}

// A limit applies to whole windows, so it is the start of the first window that it has not passed.
Drawing::Line ArrivalScatter::trail(std::optional<Duration> behind, const QPen& pen) const {
  const WindowSettings& windows = session().pipeline().window;
  WindowGrid grid(windows);
  Drawing::Line line{.pen = pen};
  for (const ArrivalPoint& step : map_.watermark) {
    Time level = step.eventTime - behind.value_or(Duration());
    if (behind && windows.type == WindowType::Tumbling) level = grid.windowOf(level).from;
    const QPointF place(placeOf(step.arrival, range()),
                        std::clamp(placeOf(level, eventTimes_), -0.04, 1.04));
    if (!line.places.empty()) line.places << QPointF(place.x(), line.places.back().y());
    line.places << place;
  }
  return line;
}

// It stands where records would be far in the future, so it hides next to none.
void ArrivalScatter::paintKey(QPainter& painter) const {
  struct Line {
    QPen pen;
    QString name;
    QString meaning;
  };
  const LatenessSettings& lateness = session().pipeline().lateness;
  const std::array lines{
      Line{watermarkPen(), "Watermark", "How far event time is taken to be complete"},
      Line{limitPen(Tone::Bad), qt("Allowed lateness, " + describeDuration(lateness.allowed)),
           "Below it, " + noun_ + "s wait in quarantine"},
      Line{limitPen(Tone::Cutoff), qt("Cutoff, " + describeDuration(lateness.cutoff)),
           "Below it, a change needs approval"}};
  const bool roomy = area().height() >= 300 && area().width() >= 600;
  const int pitch = roomy ? 40 : 20;
  const int textWidth = widthOf({roomy ? lines[0].meaning : lines[1].name + "  "});
  const QRect box(area().topLeft().toPoint() + QPoint(kPadding, kGap),
                  QSize(textWidth + 56, 3 * pitch + (roomy ? 14 : kPadding)));
  key_ = box;
  paintBox(painter, box, colorOf(Surface::Card), colorOf(Surface::Line), 4);
  for (int top = box.top() + 10; const Line& line : lines) {
    painter.setPen(line.pen);
    painter.drawLine(box.left() + 12, top + kGap, box.left() + 32, top + kGap);
    paintCell(painter, {box.left() + 44, top, textWidth, kPadding}, {line.name});
    if (roomy) {
      paintCell(painter, {box.left() + 44, top + 17, textWidth, kPadding},
                {line.meaning, Tone::Muted});
    }
    top += pitch;
  }
}

void ArrivalScatter::paintPointer(QPainter& painter, QPointF pointer) const {
  qreal nearest = 14;
  std::optional<std::pair<Reception, ArrivalPoint>> found;
  for (const auto& [reception, group] : map_.groups) {
    for (const ArrivalPoint& point : group.points) {
      const qreal distance = (pointAt(placeOfPoint(point)) - pointer).manhattanLength();
      if (distance > nearest) continue;
      nearest = distance;
      found = {reception, point};
    }
  }
  if (!found) return;
  const auto [reception, point] = *found;
  const Duration delay = point.arrival - point.eventTime;
  paintShape(painter, pointAt(placeOfPoint(point)), ui::Shape::Ring, Tone::Text, 12);
  paintCallout(painter, pointAt(placeOfPoint(point)),
               {lookOf(reception),
                {"Happened " + session().dateTime(point.eventTime), Tone::Muted},
                {qt("Arrived " + describeDuration(abs(delay)) +
                    (delay < Duration::zero() ? " before that" : " later")),
                 Tone::Muted}});
}

std::vector<QPointF> ArrivalScatter::stops() const {
  std::vector<QPointF> spots;
  for (const auto& [reception, group] : map_.groups) {
    for (const ArrivalPoint& point : group.points) spots.push_back(pointAt(placeOfPoint(point)));
  }
  return spots;
}

std::string ArrivalScatter::toCsv() const {
  std::string csv = "arrival_time,event_time,fate,reason\n";
  for (const auto& [reception, group] : map_.groups) {
    for (const ArrivalPoint& point : group.points) {
      csv += fmt::format("{},{},{},{}\n", formatIso(point.arrival), formatIso(point.eventTime),
                         nameOf(reception.fate), reception.reason ? nameOf(*reception.reason) : "");
    }
  }
  return csv;
}

}  // namespace tidemark::ui

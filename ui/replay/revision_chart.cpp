#include "ui/replay/revision_chart.h"

#include <fmt/format.h>

#include "ui/core/review_cells.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {
namespace {

// The sides are the scatter's, so that their times line up.
constexpr QMargins kRevisionGutters(80, 30, 28, 28);

QPen revisionPen(bool isFinal) {
  QPen pen(inkOf(Tone::Accent), isFinal ? 1.8 : 1.4);
  if (!isFinal) pen.setDashPattern({2.5, 2});
  return pen;
}

}  // namespace

RevisionChart::RevisionChart(Session& session)
    : Chart(session, "Published total for this window", "by arrival time", kRevisionGutters) {
  setMinimumHeight(156);
}

void RevisionChart::setRevisions(std::vector<Revision> revisions, TimeRange clock) {
  revisions_ = std::move(revisions);
  redraw(clock);
  if (revisions_.empty()) setPlaceholder("Nothing has been published yet");
}

double RevisionChart::valueOf(const Revision& revision) const {
  return session().pipeline().hasAmounts() ? revision.totals.sum.approximate()
                                           : static_cast<double>(revision.totals.count);
}

ValueAxis RevisionChart::axis() const {
  constexpr int kRoomForTick = 22;
  std::vector<double> values;
  values.reserve(revisions_.size());
  for (const Revision& revision : revisions_) values.push_back(valueOf(revision));
  return {values, Unit::Count, Scale::Linear, static_cast<int>(area().height()) / kRoomForTick + 1};
}

QPointF RevisionChart::placeOfRevision(const Revision& revision, const ValueAxis& axis) const {
  return {placeOf(revision.emittedAt, range()), axis.placeOf(valueOf(revision))};
}

Drawing RevisionChart::drawing() const {
  const ValueAxis values = axis();
  QColor wash = colorOf(Tone::Accent);
  wash.setAlphaF(0.12F);
  // The second of each is for final revisions, which follow all the provisional ones.
  Drawing drawing{.up = values.ticks(),
                  .along = ticksOfRange(),
                  .areas = {{.brush = wash}},
                  .lines = {{.pen = revisionPen(false)}, {.pen = revisionPen(true)}},
                  .markers = {{.shape = Shape::Ring, .size = 7}, {.size = 7}}};
  const qreal clock = placeOf(session().status().health.clock.value_or(range().from), range());
  for (std::size_t at = 0; at < revisions_.size(); ++at) {
    const QPointF from = placeOfRevision(revisions_[at], values);
    const QPointF to = at + 1 < revisions_.size() ? placeOfRevision(revisions_[at + 1], values)
                                                  : QPointF(std::max(clock, from.x()), from.y());
    const std::size_t kind = isFinal(revisions_[at].kind) ? 1 : 0;
    drawing.areas[0].addBar(from.x(), to.x(), 0, from.y());
    drawing.lines[kind].places += {from, {to.x(), from.y()}, to};
    drawing.markers[kind].places << from;
  }
  return drawing;
}

void RevisionChart::paintInFront(QPainter& painter) const {
  const ValueAxis values = axis();
  for (int lastX = 0; const Revision& revision : revisions_) {
    const QPoint spot = pointAt(placeOfRevision(revision, values)).toPoint();
    if (spot.x() - lastX < kPadding) continue;
    lastX = spot.x();
    paintCell(painter, {spot.x() - 30, spot.y() - 17, 24, kPadding},
              strongCell(QString::number(revision.number)), Qt::AlignRight);
  }
}

std::vector<LegendItem> RevisionChart::legend() const {
  return {{"Provisional", {}, Tone::Accent, Stroke::Dashes},
          {"Final", {}, Tone::Accent, Stroke::Line}};
}

void RevisionChart::paintPointer(QPainter& painter, QPointF pointer) const {
  if (!area().contains(pointer)) return;
  const Revision* inForce = nullptr;
  for (const Revision& revision : revisions_) {
    if (xOf(revision.emittedAt) <= pointer.x() + 4) inForce = &revision;
  }
  if (inForce == nullptr) return;
  Cell kind = cellOf(inForce->kind);
  kind.text += ", " + session().timeOfDay(inForce->emittedAt);
  paintCallout(painter, pointAt(placeOfRevision(*inForce, axis())),
               {kind, strongCell(PrimaryMeasure(session().pipeline()).value(inForce->totals))});
}

std::vector<QPointF> RevisionChart::stops() const {
  std::vector<QPointF> places;
  places.reserve(revisions_.size());
  for (const Revision& revision : revisions_) {
    places.emplace_back(xOf(revision.emittedAt), area().center().y());
  }
  return places;
}

std::string RevisionChart::toCsv() const {
  std::string csv = "revision,kind,emitted_at,count,sum\n";
  for (const Revision& revision : revisions_) {
    csv += fmt::format("{},{},{},{},{}\n", revision.number, nameOf(revision.kind),
                       formatIso(revision.emittedAt), revision.totals.count,
                       revision.totals.sum.toString());
  }
  return csv;
}

}  // namespace tidemark::ui

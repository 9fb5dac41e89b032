#include "ui/replay/revision_chart.h"

#include <fmt/format.h>

#include "ui/core/review_cells.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {
namespace {

// The sides are the scatter's, so that their times line up.
constexpr QMargins kRevisionGutters(80, 48, 28, 28);

QPen revisionPen(bool settled) {
  QPen pen(inkOf(Tone::Accent), settled ? 1.8 : 1.4);
  if (!settled) pen.setDashPattern({2.5, 2});
  return pen;
}

}  // namespace

RevisionChart::RevisionChart(Session& session)
    : DrawnChart(session, "Published total for this window", "by arrival time", kRevisionGutters) {
  setMinimumHeight(140);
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

QPointF RevisionChart::spotOf(const Revision& revision, const ValueAxis& axis) const {
  return {xOf(revision.emittedAt),
          area().bottom() - axis.placeOf(valueOf(revision)) * area().height()};
}

void RevisionChart::draw(QPainter& painter) const {
  const ValueAxis values = axis();
  drawAxes(painter, values.ticks());
  drawLegend(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  QColor wash = colorOf(Tone::Accent);
  wash.setAlphaF(0.12F);
  const qreal now = xOf(session().status().health.clock.value_or(clock().from));
  for (std::size_t at = 0; at < revisions_.size(); ++at) {
    const QPointF from = spotOf(revisions_[at], values);
    const QPointF to = at + 1 < revisions_.size() ? spotOf(revisions_[at + 1], values)
                                                  : QPointF(std::max(now, from.x()), from.y());
    painter.fillRect(
        QRectF(QPointF(qRound(from.x()), from.y()), QPointF(qRound(to.x()), area().bottom())),
        wash);
    painter.setPen(revisionPen(isFinal(revisions_[at].kind)));
    painter.drawPolyline(QPolygonF({from, {to.x(), from.y()}, to}));
  }
  qreal lastLabel = 0;
  for (const Revision& revision : revisions_) {
    const QPointF spot = spotOf(revision, values);
    painter.setPen(QPen(inkOf(Tone::Accent), 1.4));
    painter.setBrush(isFinal(revision.kind) ? inkOf(Tone::Accent) : colorOf(Surface::Card));
    painter.drawEllipse(spot, 3, 3);
    if (spot.x() - lastLabel < kPadding) continue;
    lastLabel = spot.x();
    paintCell(painter, {qRound(spot.x()) - 30, qRound(spot.y()) - 17, 24, kPadding},
              strongCell(QString::number(revision.number)), Qt::AlignRight);
  }
}

void RevisionChart::drawLegend(QPainter& painter) const {
  int right = width() - 48;
  for (const bool settled : {true, false}) {
    const Cell name{settled ? "Final" : "Provisional", Tone::Muted};
    right -= widthOf(name);
    paintCell(painter, {right, 11, widthOf(name), kPadding}, name);
    painter.setPen(revisionPen(settled));
    painter.drawLine(right - 26, 19, right - kGap, 19);
    right -= 26 + kPadding;
  }
}

void RevisionChart::drawPointer(QPainter& painter, QPointF pointer) const {
  if (!area().contains(pointer)) return;
  const Revision* inForce = nullptr;
  for (const Revision& revision : revisions_) {
    if (xOf(revision.emittedAt) <= pointer.x() + 4) inForce = &revision;
  }
  if (inForce == nullptr) return;
  Cell kind = cellOf(inForce->kind);
  kind.text += ", " + session().timeOfDay(inForce->emittedAt);
  drawCallout(painter, spotOf(*inForce, axis()),
              {kind, strongCell(Yardstick(session().pipeline()).value(inForce->totals))});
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

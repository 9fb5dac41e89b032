#include "ui/lateness/lateness_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {
namespace {

constexpr QMargins kLatenessGutters(76, 78, 24, 28);

double doublingsOf(Duration lateness) {
  return std::log2(std::max(static_cast<double>(lateness.count()), 0.5));
}

Cell fateCell(const QString& text, Fate fate) {
  if (fate == Fate::OnTime) return {text, Tone::Muted, Shape::Dot, Tone::Accent};
  if (fate == Fate::Late) return {text, Tone::Muted, Shape::Diamond, Tone::Warning};
  return {text, Tone::Muted, Shape::Square, Tone::Bad};
}

}  // namespace

LatenessChart::LatenessChart(Session& session)
    : ScaleChart(session, "How late events came", {}, kLatenessGutters) {}

void LatenessChart::setProfile(const Study& study, const LatenessProfile& profile,
                               const QString& name) {
  profile_ = profile;
  const Waits waits = Waits::of(study.pipeline);
  const Duration cutoff = study.pipeline.lateness.cutoff;
  const auto limit = [](const char* what, Duration value, Duration at, Tone tone) {
    return Limit{what + qt(describeDuration(value)), at, tone};
  };
  limits_ = {limit("Out of order ", waits.outOfOrderness, waits.outOfOrderness, Tone::Warning),
             limit("Allowed ", waits.allowed, waits.total(), Tone::Bad),
             limit("Cutoff ", cutoff, waits.outOfOrderness + cutoff, Tone::Cutoff)};
  const std::vector<LatenessProfile::Bin>& bins = study.overall.bins;
  const auto first = std::ranges::find_if(bins, [](const auto& bin) { return bin.events() > 0; });
  least_ = std::min(LatenessProfile::startOfBin(first - bins.begin()), waits.outOfOrderness);
  most_ = std::max(LatenessProfile::startOfBin(bins.size()), limits_.back().at) * 3 / 2;
  setNote(name + ": clock minus event time (log)");
  setAccessibleDescription(name + ": the longest was " + qt(describeDuration(profile.longest)));
  redraw({});
}

double LatenessChart::placeOfLateness(Duration lateness) const {
  return (doublingsOf(lateness) - doublingsOf(least_)) / (doublingsOf(most_) - doublingsOf(least_));
}

QRectF LatenessChart::columnOf(std::size_t bin) const {
  return {QPointF(xAt(placeOfLateness(LatenessProfile::startOfBin(bin))), area().top()),
          QPointF(xAt(placeOfLateness(LatenessProfile::startOfBin(bin + 1))), area().bottom())};
}

std::vector<Tick> LatenessChart::latenessTicks() const {
  using namespace std::chrono_literals;
  std::vector<Tick> ticks;
  for (const Duration round : std::initializer_list<Duration>{
           0ms, 10ms, 100ms, 1s, 10s, 1min, 10min, 1h, 6h, 24h, 7 * 24h, 30 * 24h, 365 * 24h}) {
    if (round < least_ || round > most_) continue;
    ticks.push_back({placeOfLateness(round), qt(describeDuration(round))});
  }
  return ticks;
}

void LatenessChart::draw(QPainter& painter) const {
  constexpr int kRoomForCount = 28;
  const LatenessProfile::Bin& total = profile_.total;
  std::vector<LegendEntry> legend{
      {fateCell("On time", Fate::OnTime), qt(describeCount(total.onTime))},
      {fateCell("Corrected", Fate::Late), qt(describeCount(total.late))},
      {fateCell("Quarantined", Fate::Quarantined), qt(describeCount(total.missed))}};
  std::vector<Tick> marks;
  for (const double percent : {50.0, 99.0, 95.0, 99.9}) {
    const Duration lateness = profile_.percentile(percent);
    marks.push_back({std::max(placeOfLateness(lateness), 0.0),
                     'p' + QString::number(percent) + ' ' + qt(describeDuration(lateness))});
  }
  legend.push_back({{"Longest", Tone::Muted}, qt(describeDuration(profile_.longest))});
  drawLegend(painter, legend);

  std::vector<double> counts{0, 1};
  for (const auto& bin : profile_.bins) counts.push_back(static_cast<double>(bin.events()));
  const ValueAxis axis(counts, Unit::Count, Scale::Logarithmic,
                       std::max(static_cast<int>(area().height()) / kRoomForCount, 2));
  drawGrid(painter, axis.ticks(), latenessTicks());
  drawBars(painter, axis);
  drawMarks(painter, marks);
  drawLimits(painter);
}

// The rarer fates lie at the foot of a bar, where the scale has room for them.
void LatenessChart::drawBars(QPainter& painter, const ValueAxis& counts) const {
  for (std::size_t index = 0; index < profile_.bins.size(); ++index) {
    const LatenessProfile::Bin& bin = profile_.bins[index];
    const auto bar = [&](std::int64_t count, Tone tone) {
      if (count == 0) return;
      QRectF column = columnOf(index).adjusted(0, 0, -1, 0);
      column.setTop(yAt(counts.placeOf(static_cast<double>(count))));
      painter.fillRect(column, inkOf(tone));
    };
    bar(bin.events(), Tone::Accent);
    bar(bin.late + bin.missed, Tone::Warning);
    bar(bin.missed, Tone::Bad);
  }
}

void LatenessChart::drawLimits(QPainter& painter) const {
  for (const Limit& limit : limits_) {
    const qreal x = xAt(placeOfLateness(limit.at));
    drawLimit(painter, {x, area().top(), x, area().bottom()}, limit.tone);
  }
  for (QRect before; const Limit& limit : limits_) {
    const Cell label{limit.label, limit.tone};
    const int x = qRound(xAt(placeOfLateness(limit.at)));
    QRect room(x + 4, qRound(area().top()) + 2, widthOf(label), kPadding);
    if (room.right() > width() - kGap) room.moveRight(x - 4);
    if (room.left() < before.right() + kGap && !before.isNull()) room.moveTop(before.bottom() + 1);
    painter.fillRect(room.adjusted(-2, 0, 2, 0), colorOf(Surface::Card));
    paintCell(painter, room, label);
    before |= room;
  }
}

void LatenessChart::drawPointer(QPainter& painter, QPointF pointer) const {
  for (std::size_t index = 0; index < profile_.bins.size(); ++index) {
    const LatenessProfile::Bin& bin = profile_.bins[index];
    if (bin.events() == 0 || !columnOf(index).contains(pointer)) continue;
    QColor wash = colorOf(Tone::Text);
    wash.setAlphaF(0.12F);
    painter.fillRect(columnOf(index), wash);
    const std::string span =
        fmt::format("{} to {} late", describeDuration(LatenessProfile::startOfBin(index)),
                    describeDuration(LatenessProfile::startOfBin(index + 1)));
    drawCallout(painter, pointer,
                {{.text = qt(span), .strong = true},
                 fateCell(qt(describeCount(bin.onTime)) + " on time", Fate::OnTime),
                 fateCell(qt(describeCount(bin.late)) + " corrected", Fate::Late),
                 fateCell(qt(describeCount(bin.missed)) + " quarantined", Fate::Quarantined)});
    return;
  }
}

std::vector<QPointF> LatenessChart::stops() const {
  std::vector<QPointF> places;
  for (std::size_t index = 0; index < profile_.bins.size(); ++index) {
    if (profile_.bins[index].events() > 0) places.push_back(columnOf(index).center());
  }
  return places;
}

std::string LatenessChart::toCsv() const {
  std::string csv = "from_ms,to_ms,on_time,late,quarantined\n";
  for (std::size_t index = 0; const LatenessProfile::Bin& bin : profile_.bins) {
    csv += fmt::format("{},{},{},{},{}\n", LatenessProfile::startOfBin(index).count(),
                       LatenessProfile::startOfBin(index + 1).count(), bin.onTime, bin.late,
                       bin.missed);
    ++index;
  }
  return csv;
}

}  // namespace tidemark::ui

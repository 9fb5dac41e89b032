#include "ui/lateness/lateness_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {
namespace {

constexpr QMargins kLatenessGutters(76, 41, 24, 28);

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
    : Chart(session, "How late events came", {}, kLatenessGutters) {}

void LatenessChart::setProfile(const LatenessAnalysis& analysis, const LatenessProfile& profile,
                               const QString& name) {
  profile_ = profile;
  const LatenessChoice choice = LatenessChoice::of(analysis.pipeline);
  const Duration cutoff = analysis.pipeline.lateness.cutoff;
  const auto limit = [](const char* what, Duration value, Duration at, Tone tone) {
    return Limit{what + qt(describeDuration(value)), at, tone};
  };
  limits_ = {limit("Out of order ", choice.outOfOrderness, choice.outOfOrderness, Tone::Warning),
             limit("Allowed ", choice.allowed, choice.total(), Tone::Bad),
             limit("Cutoff ", cutoff, choice.outOfOrderness + cutoff, Tone::Cutoff)};
  const std::vector<LatenessProfile::Bin>& bins = analysis.overall.bins;
  const auto first = std::ranges::find_if(bins, [](const auto& bin) { return bin.events() > 0; });
  least_ = std::min(LatenessProfile::startOfBin(first - bins.begin()), choice.outOfOrderness);
  most_ = std::max(LatenessProfile::startOfBin(bins.size()), limits_.back().at) * 3 / 2;
  setNote(name + ": clock minus event time (log)");
  setAccessibleDescription(name + ": the longest was " + qt(describeDuration(profile.longest)));
  redraw();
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

std::vector<LegendItem> LatenessChart::legend() const {
  const auto item = [](const char* name, Fate fate, std::int64_t count) {
    const Cell look = fateCell(name, fate);
    return LegendItem{name, qt(describeCount(count)), look.shapeTone, {}, look.shape};
  };
  return {item("On time", Fate::OnTime, profile_.total.onTime),
          item("Corrected", Fate::Late, profile_.total.late),
          item("Quarantined", Fate::Quarantined, profile_.total.missed),
          {.name = "Longest", .value = qt(describeDuration(profile_.longest)), .droppable = true}};
}

Drawing LatenessChart::drawing() const {
  constexpr int kRoomForCount = 28;
  std::vector<double> counts{0, 1};
  for (const auto& bin : profile_.bins) counts.push_back(static_cast<double>(bin.events()));
  const ValueAxis axis(counts, Unit::Count, Scale::Logarithmic,
                       std::max(static_cast<int>(area().height()) / kRoomForCount, 2));
  Drawing drawing{.up = axis.ticks(),
                  .along = latenessTicks(),
                  .areas = {{.brush = inkOf(Tone::Bad)},
                            {.brush = inkOf(Tone::Warning)},
                            {.brush = inkOf(Tone::Accent)}}};
  for (std::size_t index = 0; index < profile_.bins.size(); ++index) {
    const LatenessProfile::Bin& bin = profile_.bins[index];
    const qreal left = placeOfLateness(LatenessProfile::startOfBin(index));
    const qreal right =
        placeOfLateness(LatenessProfile::startOfBin(index + 1)) - 1 / area().width();
    // The rarer fates lie at the foot of a bar, where the scale has room for them.
    qreal base = 0;
    for (std::size_t layer = 0;
         const std::int64_t upTo : {bin.missed, bin.missed + bin.late, bin.events()}) {
      const qreal top = axis.placeOf(static_cast<double>(upTo));
      drawing.areas[layer++].addBar(left, right, std::exchange(base, top), top);
    }
  }
  for (const Limit& limit : limits_) {
    const qreal x = placeOfLateness(limit.at);
    drawing.lines.push_back({{{x, 0}, {x, 1}}, limitPen(limit.tone)});
  }
  return drawing;
}

void LatenessChart::paintInFront(QPainter& painter) const {
  std::vector<Tick> flags;
  for (const double percent : {50.0, 99.0, 95.0, 99.9}) {
    const Duration lateness = profile_.percentile(percent);
    flags.push_back({std::max(placeOfLateness(lateness), 0.0),
                     'p' + QString::number(percent) + ' ' + qt(describeDuration(lateness))});
  }
  paintFlags(painter, flags);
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

void LatenessChart::paintPointer(QPainter& painter, QPointF pointer) const {
  for (std::size_t index = 0; index < profile_.bins.size(); ++index) {
    const LatenessProfile::Bin& bin = profile_.bins[index];
    if (bin.events() == 0 || !columnOf(index).contains(pointer)) continue;
    QColor wash = colorOf(Tone::Text);
    wash.setAlphaF(0.12F);
    painter.fillRect(columnOf(index), wash);
    const std::string span =
        fmt::format("{} to {} late", describeDuration(LatenessProfile::startOfBin(index)),
                    describeDuration(LatenessProfile::startOfBin(index + 1)));
    paintCallout(painter, pointer,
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

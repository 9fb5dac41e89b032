#include "ui/lateness/wait_curve.h"

#include <QtEvents>
#include <algorithm>
#include <cmath>
#include <sstream>

#include "engine/advisor/analysis_report.h"
#include "engine/base/text.h"
#include "ui/kit/controls.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {
namespace {

constexpr QMargins kCurveGutters(76, 41, 32, 26);
constexpr double kMostNines = 6;

// 99% has two, and 99.9% three.
double ninesOf(double share) {
  return std::min(-std::log10(1 - std::min(share, 1 - 1e-9)), kMostNines);
}

QString countedText(const Forecast& forecast, double (Portion::*shareOf)(const Portion&) const) {
  return qt(describeFineRatio((forecast.counted().*shareOf)(forecast.events())));
}

}  // namespace

WaitCurve::WaitCurve(Session& session)
    : Chart(session, "What each wait would count", "with no recompute", kCurveGutters),
      outOfOrderness_(comboBox("Out of order")) {
  setFocusPolicy(Qt::NoFocus);  // its slider takes the keys
  addControl(outOfOrderness_);
  auto* label = new Label("Allowed", Tone::Muted);
  label->setFixedWidth(kCurveGutters.left() - StepSlider::kInset - kPadding);
  auto* row = new QHBoxLayout(sliderRow_);
  row->setContentsMargins(kPadding - 1, 0, kCurveGutters.right() - StepSlider::kInset - 1, 6);
  row->setSpacing(0);
  row->addWidget(label);
  row->addWidget(slider_, 1);
  body()->addWidget(sliderRow_);
  connect(slider_, &StepSlider::valueChanged, this, [this] {
    showChoice();
    Q_EMIT moved();
  });
  connect(outOfOrderness_, &QComboBox::currentIndexChanged, this, [this] {
    const Duration allowed = chosen()->choice.allowed;
    choose({Duration(outOfOrderness_->currentData().toLongLong()), allowed});
    Q_EMIT moved();
  });
  clear("Loading…");
}

void WaitCurve::clear(const QString& placeholder) {
  points_.clear();
  outOfOrderness_->hide();
  sliderRow_->hide();
  setPlaceholder(placeholder);
}

void WaitCurve::setAnalysis(std::shared_ptr<const LatenessAnalysis> analysis, const Goal& goal,
                            std::optional<LatenessChoice> advised) {
  analysis_ = std::move(analysis);
  goal_ = goal;
  advised_ = advised;
  std::set<Duration> offered;
  for (const Forecast& forecast : analysis_->forecasts)
    offered.insert(forecast.choice.outOfOrderness);
  // A list that the operator has open stays as it is while new records come.
  if (std::exchange(offered_, offered) != offered) {
    const QSignalBlocker quiet(outOfOrderness_);
    outOfOrderness_->clear();
    for (const Duration wait : offered) {
      outOfOrderness_->addItem("Out of order " + qt(describeDuration(wait)), qint64{wait.count()});
    }
  }
  outOfOrderness_->show();
  sliderRow_->show();
  choose(advised.value_or(LatenessChoice::of(analysis_->pipeline)));
}

void WaitCurve::choose(LatenessChoice choice) {
  const auto distance = [&](const Forecast& to) {
    return std::pair(abs(to.choice.outOfOrderness - choice.outOfOrderness),
                     abs(to.choice.allowed - choice.allowed));
  };
  const Forecast& nearest = *std::ranges::min_element(analysis_->forecasts, {}, distance);
  const QSignalBlocker quietBox(outOfOrderness_);
  const QSignalBlocker quietSlider(slider_);
  outOfOrderness_->setCurrentIndex(
      outOfOrderness_->findData(qint64{nearest.choice.outOfOrderness.count()}));
  listPoints();
  slider_->setMaximum(static_cast<int>(points_.size()) - 1);
  slider_->setValue(static_cast<int>(std::ranges::find(points_, &nearest) - points_.begin()));
  showChoice();
}

// The scale fits every forecast, so that it stays as it is when another curve is chosen.
void WaitCurve::listPoints() {
  const Duration outOfOrderness(outOfOrderness_->currentData().toLongLong());
  std::vector<double> nines{ninesOf(goal_.percent.approximate() / 100)};
  points_.clear();
  for (const Forecast& forecast : analysis_->forecasts) {
    if (forecast.choice.outOfOrderness == outOfOrderness) points_.push_back(&forecast);
    if (forecast.missed().count == 0) continue;
    nines.push_back(ninesOf(forecast.counted().shareOfEvents(forecast.events())));
    if (showsMoney()) nines.push_back(ninesOf(forecast.counted().shareOfMoney(forecast.events())));
  }
  constexpr double kRoundingError = 1e-6;
  fewestNines_ = static_cast<int>(std::max(std::ranges::min(nines) - kRoundingError, 0.0));
  mostNines_ = static_cast<int>(std::ceil(std::ranges::max(nines) - kRoundingError));
}

const Forecast* WaitCurve::chosen() const {
  return points_.empty() ? nullptr : points_[slider_->value()];
}

void WaitCurve::showChoice() {
  const QString words = qt(describeDuration(chosen()->choice.allowed)) + " counts " +
                        countedText(*chosen(), &Portion::shareOfEvents) + " of the events";
  slider_->setAccessibleDescription(words);
  setAccessibleDescription(words);
  redraw();
}

bool WaitCurve::showsMoney() const {
  return analysis_->present().events().gross != Decimal();
}

int WaitCurve::stopAt(qreal x) const {
  return slider_->stopNear((x - area().left()) / area().width());
}

// All of it lies one step above the most nines.
double WaitCurve::placeOfShare(double share) const {
  return share >= 1 ? 1 : (ninesOf(share) - fewestNines_) / (mostNines_ + 1 - fewestNines_);
}

QPointF WaitCurve::placeOfStop(int stop, ShareOf shareOf) const {
  const Forecast& forecast = *points_[stop];
  return {slider_->placeOfStop(stop),
          placeOfShare((forecast.counted().*shareOf)(forecast.events()))};
}

std::vector<Tick> WaitCurve::shareTicks() const {
  std::vector<Tick> ticks{{1, "100%"}};
  for (int nines = fewestNines_; nines <= mostNines_; ++nines) {
    const double share = 1 - std::pow(10.0, -nines);
    ticks.push_back({placeOfShare(share), QString::number(share * 100, 'g', 8) + '%'});
  }
  return ticks;
}

std::vector<Tick> WaitCurve::waitMarks() const {
  const LatenessChoice own = LatenessChoice::of(analysis_->pipeline);
  std::vector<Tick> marks;
  for (int stop = 0; const Forecast* point : points_) {
    const double place = slider_->placeOfStop(stop++);
    if (point->choice == advised_) {
      marks.insert(marks.begin(), {place, advised_ == own ? "Advised, as now" : "Advised"});
    } else if (point->choice.allowed == own.allowed) {
      marks.push_back({place, "Now"});
    }
  }
  return marks;
}

std::vector<LegendItem> WaitCurve::legend() const {
  std::vector<LegendItem> items{
      {"Allowed", qt(describeDuration(chosen()->choice.allowed))},
      {"Events", countedText(*chosen(), &Portion::shareOfEvents), Tone::Accent, {}, Shape::Dot}};
  if (showsMoney()) {
    items.push_back(
        {"Amount", countedText(*chosen(), &Portion::shareOfMoney), Tone::Info, {}, Shape::Diamond});
  }
  return items;
}

Drawing WaitCurve::drawing() const {
  const qreal target = placeOfShare(goal_.percent.approximate() / 100);
  Drawing drawing{.up = shareTicks(),
                  .lines = {{{{0, target}, {1, target}}, limitPen(Tone::Good)}}};
  for (int stop = 0; const Forecast* point : points_) {
    drawing.along.push_back(
        {slider_->placeOfStop(stop++), qt(formatDuration(point->choice.allowed))});
  }
  if (showsMoney()) addCurve(drawing, &Portion::shareOfMoney, Shape::Diamond, Tone::Info);
  addCurve(drawing, &Portion::shareOfEvents, Shape::Dot, Tone::Accent);
  return drawing;
}

void WaitCurve::addCurve(Drawing& drawing, ShareOf shareOf, Shape shape, Tone tone) const {
  QList<QPointF> places;
  for (int stop = 0; stop <= slider_->maximum(); ++stop) places << placeOfStop(stop, shareOf);
  drawing.lines.push_back({places, QPen(inkOf(tone), 1.6)});
  drawing.markers.push_back({places, shape, tone, 5});
  drawing.markers.push_back({{places[slider_->value()]}, shape, tone, 10});
}

void WaitCurve::paintBehind(QPainter& painter) const {
  const qreal x = xAt(slider_->placeOfStop(slider_->value()));
  painter.fillRect(QRectF(x - kGap, area().top(), 2 * kGap, area().height()),
                   washOf(Tone::Accent, 0.16F));
}

void WaitCurve::paintInFront(QPainter& painter) const {
  paintFlags(painter, waitMarks());
  const int target = qRound(yAt(placeOfShare(goal_.percent.approximate() / 100)));
  paintCell(painter, {qRound(area().left()) + 12, target - kPadding - 1, 120, kPadding},
            {"Target " + qt(goal_.describePercent()), Tone::Good});
}

void WaitCurve::paintPointer(QPainter& painter, QPointF pointer) const {
  if (!area().adjusted(-kGap, -kGap, kGap, 0).contains(pointer)) return;
  const int stop = stopAt(pointer.x());
  const Forecast& forecast = *points_[stop];
  std::vector<Cell> lines{
      {.text = "Allowed " + qt(describeDuration(forecast.choice.allowed)), .strong = true},
      {countedText(forecast, &Portion::shareOfEvents) + " of the events"},
      {qt(describeCount(forecast.missed().count)) + " quarantined", Tone::Muted},
      {qt(describeBytes(forecast.peakStateBytes)) + " of state", Tone::Muted}};
  paintShape(painter, pointAt(placeOfStop(stop, &Portion::shareOfEvents)), Shape::Ring, Tone::Text,
             12);
  paintCallout(painter, pointer, lines);
}

void WaitCurve::mousePressEvent(QMouseEvent* event) {
  if (points_.empty() || event->button() != Qt::LeftButton ||
      event->position().y() < area().top() - kGap)
    return;
  slider_->setValue(stopAt(event->position().x()));
  slider_->setFocus();
}

std::string WaitCurve::toCsv() const {
  std::ostringstream csv;
  if (analysis_) writeForecasts(csv, Format::Csv, *analysis_, goal_);
  return csv.str();
}

}  // namespace tidemark::ui

#include "ui/results/totals_chart.h"

#include "engine/base/text.h"
#include "engine/domain/units.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"
#include "ui/results/totals_chart_data.h"

namespace tidemark::ui {
namespace {

constexpr int kMostBars = 96;
// Arrival times are in the raw records. A few seconds' worth of them are read without being asked.
constexpr std::int64_t kRecordsReadUnasked = 2'000'000;
constexpr std::int64_t kRecordsReadUnseen = 300'000;

}  // namespace

TotalsChart::TotalsChart(Session& session, ChartCursor& cursor)
    : TimeSeriesChart(session, cursor, TimeAxis::Event),
      measure_(comboBox("Measure")),
      unit_(comboBox("Unit")) {
  setTitle("Totals");
  setExplanation(
      "Results by the time that their events happened. The dashed line is what windows of arrival "
      "time would have shown: every readable event but the duplicates, at the time that it came.");
  offerValues();
  addControl(byArrival_);
  for (QComboBox* box : {unit_, measure_}) {
    box->setProperty("compact", true);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    addControl(box);
  }
  measure_->setHidden(measure_->count() == 1);
  unit_->hide();
  byArrival_->setToolTip("Compare with windows of arrival time. It reads the range's raw records.");
  if (session.pipeline().onFlink()) {
    arrivalsChosen_ = true;
    byArrival_->setChecked(false);
    forbid(byArrival_, "Not offered on Flink, where the store has no raw records.");
  }
  body()->addWidget(paddedWhileShown(progress_));
  rest_.setSingleShot(true);

  connect(measure_, &QComboBox::currentIndexChanged, this, [this] {
    byArrival_->setEnabled(view().addsUp() && !this->session().pipeline().onFlink());
    if (distinctShown() && filter_) read();
    draw();
  });
  connect(unit_, &QComboBox::activated, this, [this](int item) {
    unitChosen_ = totals_.units.at(item);
    read();
  });
  connect(byArrival_, &QCheckBox::clicked, this, [this] {
    arrivalsChosen_ = true;
    readArrivals();
    draw();
  });
  connect(&rest_, &QTimer::timeout, this, [this] {
    if (stale_) read();
  });
}

void TotalsChart::offerValues() {
  using Value = TotalsView::Value;
  const Pipeline& pipeline = session().pipeline();
  const auto offer = [&](const QString& name, Value value, std::size_t measure = 0) {
    views_.push_back({value, measure, pipeline.window.slide.has_value()});
    measure_->addItem(name);
  };
  if (pipeline.hasAmounts()) offer("Amount", Value::Amount);
  offer("Events", Value::Events);
  for (std::size_t at = 0; at < pipeline.measures.size(); ++at) {
    const Measure& measure = pipeline.measures[at];
    offer(userText(measure.name),
          measure.function == Aggregate::CountDistinct ? Value::Distinct : Value::Measure, at);
  }
}

void TotalsChart::offerUnits() {
  QStringList names;
  for (const std::string& unit : totals_.units)
    names << (unit.empty() ? "No unit" : userText(unit));
  // Filling it would shut its list under the operator's hand.
  if (unit_->property("names") != names) {
    unit_->setProperty("names", names);
    unit_->clear();
    unit_->addItems(names);
  }
  unit_->setCurrentIndex(
      static_cast<int>(std::ranges::find(totals_.units, totals_.unit) - totals_.units.begin()));
  unit_->setVisible(!names.isEmpty());
}

std::optional<DistinctId> TotalsChart::distinctShown() const {
  if (view().value != TotalsView::Value::Distinct) return std::nullopt;
  return static_cast<DistinctId>(view().measure);
}

void TotalsChart::load(const ResultFilter& filter) {
  stale_ = true;
  if (std::exchange(filter_, filter) != filter) {
    if (readingArrivals_) std::exchange(readingArrivals_, nullptr)->abandon();
    arrivals_.reset();
    totals_ = {};
    setPlaceholder("Loading…");
    read();
  } else if (!reading_.busy() && !rest_.isActive()) {
    read();
  }
}

void TotalsChart::read() {
  stale_ = false;
  rest_.stop();
  took_.start();
  reading_.run(
      [client = session().client(),
       request = TotalsRequest{*filter_, kMostBars, unitChosen_, distinctShown()}] {
        return client->totalsOverTime(request);
      },
      [this, distinct = distinctShown()](TotalsOverTime totals) {
        distinctRead_ = distinct;
        takeTotals(std::move(totals));
      },
      [this](const QString& message) { setPlaceholder("This could not be read. " + message); });
}

void TotalsChart::takeTotals(TotalsOverTime totals) {
  constexpr int kRestsPerReading = 4;
  rest_.start(Duration(kRestsPerReading * took_.elapsed()));
  if (totals.unit != totals_.unit) {
    if (readingArrivals_) std::exchange(readingArrivals_, nullptr)->abandon();
    arrivals_.reset();
  }
  totals_ = std::move(totals);
  // Or else the chart would jump between two units that have about as many events.
  if (!unitChosen_ && !totals_.units.empty()) unitChosen_ = totals_.unit;
  offerUnits();
  if (!arrivalsChosen_) byArrival_->setChecked(totals_.recordsArrived <= kRecordsReadUnasked);
  readArrivals();
  draw();
}

void TotalsChart::readArrivals() {
  if (arrivals_ && arrivals_->step != totals_.step) arrivals_.reset();
  if (!byArrival_->isChecked() || totals_.bars.empty()) {
    if (readingArrivals_) std::exchange(readingArrivals_, nullptr)->abandon();
    return;
  }
  arrivalsStale_ = readingArrivals_ != nullptr;
  if (arrivalsStale_) return;
  ResultFilter filter = *filter_;
  if (const auto field = Units(session().pipeline()).field())
    filter.key.push_back({*field, totals_.unit});
  readingArrivals_ = Jobs::of(session()).start(
      "Totals by arrival", this,
      [client = session().client(),
       soFar = arrivals_.value_or(ArrivalTotals{filter, totals_.step})](const Progress& progress) {
        return client->arrivalTotals(soFar, progress);
      },
      [this](ArrivalTotals arrivals) {
        readingArrivals_ = nullptr;
        arrivals_ = std::move(arrivals);
        if (arrivalsStale_) readArrivals();
        draw();
      },
      [this](const QString& message) {
        if (!std::exchange(readingArrivals_, nullptr)->cancelled()) Q_EMIT failed(message);
        arrivalsChosen_ = true;
        byArrival_->setChecked(false);
        draw();
      });
  if (!arrivals_ && totals_.recordsArrived > kRecordsReadUnseen)
    progress_->follow(readingArrivals_);
}

void TotalsChart::draw() {
  setNote(describeBars());
  if (totals_.bars.empty()) return setPlaceholder("No results match");
  if (distinctShown() && distinctShown() != distinctRead_) return setPlaceholder("Loading…");
  const bool compared =
      view().addsUp() && byArrival_->isChecked() && arrivals_ && arrivals_->step == totals_.step;
  setData(totalsChartData(totals_, compared ? &*arrivals_ : nullptr, view()));
}

QString TotalsChart::describeBars() const {
  const WindowSettings& window = session().pipeline().window;
  if (totals_.bars.empty()) return "by event time";
  const std::string step = describeDuration(totals_.step);
  if (window.slide) {
    return qt("of the " + describeDuration(window.size) + " from each bar on, by event time");
  }
  return qt(window.gap ? "of the sessions begun in each " + step
                       : "each " + step + ", by event time");
}

}  // namespace tidemark::ui

#include "ui/results/totals_chart.h"

#include "engine/base/text.h"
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
    : TimeSeriesChart(session, cursor, TimeAxis::Event), measure_(comboBox("Measure")) {
  setTitle("Totals");
  setExplanation(
      "Results by the time that their events happened. The dashed line is what windows of arrival "
      "time would have shown: every readable event but the duplicates, at the time that it came.");
  measure_->addItems({"Amount", "Events"});
  measure_->setProperty("compact", true);
  addControl(byArrival_);
  addControl(measure_);
  measure_->setHidden(!session.pipeline().hasAmounts());
  byArrival_->setToolTip("Compare with windows of arrival time. It reads the range's raw records.");
  body()->addWidget(paddedWhileShown(progress_));
  rest_.setSingleShot(true);

  connect(measure_, &QComboBox::currentIndexChanged, this, &TotalsChart::draw);
  connect(byArrival_, &QCheckBox::clicked, this, [this] {
    arrivalsChosen_ = true;
    readArrivals();
    draw();
  });
  connect(&rest_, &QTimer::timeout, this, [this] {
    if (stale_) read();
  });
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
      [client = session().client(), filter = *filter_] {
        return client->totalsOverTime(filter, kMostBars);
      },
      [this](TotalsOverTime totals) { takeTotals(std::move(totals)); },
      [this](const QString& message) { setPlaceholder("This could not be read. " + message); });
}

void TotalsChart::takeTotals(TotalsOverTime totals) {
  constexpr int kRestsPerReading = 4;
  rest_.start(Duration(kRestsPerReading * took_.elapsed()));
  totals_ = std::move(totals);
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
  readingArrivals_ = Jobs::of(session()).start(
      "Totals by arrival", this,
      [client = session().client(),
       soFar = arrivals_.value_or(ArrivalTotals{*filter_, totals_.step})](
          const Progress& progress) { return client->arrivalTotals(soFar, progress); },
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
  const Pipeline& pipeline = session().pipeline();
  setNote(describeBars());
  if (totals_.bars.empty()) return setPlaceholder("No results match");
  const bool compared = byArrival_->isChecked() && arrivals_ && arrivals_->step == totals_.step;
  setData(totalsChartData(totals_, compared ? &*arrivals_ : nullptr,
                          {.ofAmounts = pipeline.hasAmounts() && measure_->currentIndex() == 0,
                           .overlapping = pipeline.window.slide.has_value()}));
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

#include "ui/overview/overview_page.h"

#include <QClipboard>
#include <QGuiApplication>

#include "engine/base/text.h"
#include "engine/health/incident_summary.h"
#include "ui/kit/controls.h"
#include "ui/kit/icons.h"
#include "ui/overview/health_charts.h"

namespace tidemark::ui {
namespace {

constexpr int kChartColumns = 3;

}  // namespace

OverviewPage::OverviewPage(Session& session)
    : ConsolePage(session),
      waiting_(secondaryButton({})),
      evidence_(primaryButton({})),
      copy_(secondaryButton({}, "copy")),
      partitions_(new PartitionCard(session, *cursor_)),
      detailsCard_(new DetailsCard(session)) {
  copy_->setAccessibleName("Copy incident summary");
  copy_->setToolTip("Copy incident summary (Ctrl+Shift+C)");
  copy_->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
  copy_->setProperty("square", true);
  headline_->buttons()->addWidget(age_);
  headline_->buttons()->addWidget(copy_);
  headline_->buttons()->addWidget(waiting_);
  headline_->buttons()->addWidget(evidence_);
  details_ = makeDetails();
  scroll_->setWidget(details_);
  scroll_->setWidgetResizable(true);
  scroll_->setFocusPolicy(Qt::NoFocus);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(kGap);
  layout->addWidget(headline_);
  layout->addWidget(others_);
  layout->addWidget(error_);
  layout->addWidget(scroll_, 1);

  connect(&session, &Session::statusChanged, this, &OverviewPage::showHeadline);
  connect(detailsCard_, &DetailsCard::navigate, this, &ConsolePage::navigate);
  connect(evidence_, &QPushButton::clicked, this, [this] { showEvidence(Diagnosis(diagnosis_)); });
  connect(others_, &ProblemList::evidenceRequested, this, &OverviewPage::showEvidence);
  connect(waiting_, &QPushButton::clicked, this, &OverviewPage::openWaitingWindows);
  connect(copy_, &QPushButton::clicked, this, &OverviewPage::copySummary);
  connect(detailsCard_, &DetailsCard::summaryRequested, this, &OverviewPage::copySummary);
  for (std::size_t index = 0; const HealthChart& chart : healthCharts(session.status(), {}, {})) {
    charts_[index]->setTitle(chart.title);
    charts_[index++]->setExplanation(chart.explanation);
  }
}

QWidget* OverviewPage::makeDetails() {
  auto* details = new QWidget;
  auto* grid = new QGridLayout(details);
  grid->setContentsMargins({});
  grid->setSpacing(kGap);
  grid->addWidget(makeFigures(), 0, 0, 1, kChartColumns);
  for (int index = 0; TimeSeriesChart * &chart : charts_) {
    chart = makeChart();
    grid->addWidget(chart, 1 + index / kChartColumns, index % kChartColumns);
    grid->setRowStretch(1 + index / kChartColumns, 7);
    grid->setColumnStretch(index++ % kChartColumns, 1);
  }
  const int last = grid->rowCount();
  grid->addWidget(partitions_, last, 0, 1, kChartColumns - 1);
  grid->addWidget(detailsCard_, last, kChartColumns - 1);
  grid->setRowStretch(last, 8);
  for (Card* card : std::initializer_list<Card*>{partitions_, detailsCard_}) {
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    card->setMinimumHeight(130);
  }
  return details;
}

QWidget* OverviewPage::makeFigures() {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(kPadding - 1, kGap, kGap, kGap);
  row->setSpacing(0);
  for (const FigureLabels& labels : figures_) {
    if (row->count() > 0) {
      row->addWidget(divider(Qt::Vertical));
      row->addSpacing(kPadding - 4);
    }
    auto* column = new QVBoxLayout;
    column->setContentsMargins(0, 0, 4, 0);
    column->setSpacing(3);
    for (Label* label : {labels.title, labels.value, labels.detail}) {
      label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
      column->addWidget(label);
    }
    row->addLayout(column, 1);
  }
  auto* card = new Card;
  card->body()->addLayout(row);
  return card;
}

TimeSeriesChart* OverviewPage::makeChart() {
  auto* chart = new TimeSeriesChart(session(), *cursor_);
  chart->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  chart->setMinimumSize(260, 148);
  chart->readOnlyUnderCursor();
  chart->addOpener("Open the entries quarantined",
                   [this](TimeRange arrival) { Q_EMIT navigate(EntryFilter{.arrival = arrival}); });
  connect(chart, &TimeSeriesChart::failed, error_, &Banner::showError);
  return chart;
}

void OverviewPage::refresh() {
  showHeadline();
  if (session().lost()) return;
  const Status& status = session().status();
  const Occasion now{status.health.activity.fates.read(),
                     status.lastAudit,
                     status.alerts.size(),
                     diagnosis_.condition,
                     status.engine,
                     alignDown(status.readAt, kSampleSpan),
                     session().rangeChoice(TimeAxis::Arrival),
                     session().zone().name()};
  using Answer = std::pair<std::shared_ptr<const HealthReport>, HealthFigures>;
  reading_.refresh(
      [client = session().client(), status, range = session().range(TimeAxis::Arrival),
       report = readFor_ == now ? report_ : nullptr]() mutable {
        if (!report)
          report = std::make_shared<const HealthReport>(HealthReport::read(*client, status, range));
        return Answer{report, HealthFigures::read(*client, status, range, *report->timeline)};
      },
      [this, now](const Answer& answer) {
        readFor_ = now;
        if (std::exchange(report_, answer.first) != answer.first) showReport(*report_);
        showFigures(answer.second);
      },
      [this](const QString& message) {
        readFor_.reset();
        error_->showMessage(Tone::Bad, "The figures below could not be read again.", message);
      });
}

void OverviewPage::showHeadline() {
  const Status& status = session().status();
  // What was last known would pass for the present.
  details_->setVisible(!session().lost());
  diagnosis_ = session().lost()
                   ? Diagnosis{Condition::NotRunning, Severity::Bad,
                               session().isRemote() ? "This pipeline cannot be reached."
                                                    : "The store cannot be read.",
                               session().lostBecause().toStdString()}
                   : diagnose(status, session().zone());
  headline_->showMessage(toneOf(diagnosis_.severity), qt(diagnosis_.headline),
                         qt(diagnosis_.detail));
  std::vector<Diagnosis> others = findProblems(status, session().zone());
  others.erase(others.begin(),
               session().lost() || others.empty() ? others.end() : others.begin() + 1);
  others_->setProblems(std::move(others));
  age_->setText(ageText(diagnosis_));
  evidence_->setText(evidenceText(diagnosis_));
  evidence_->setVisible(diagnosis_.evidence != Evidence::None);
  copy_->setVisible(!session().lost());
  waiting_->setText(qt("Open " + countOf(status.health.waitingWindows, "waiting window")));
  waiting_->setVisible(diagnosis_.condition == Condition::PartitionBehind &&
                       status.health.waitingWindows > 0);
}

void OverviewPage::showEvidence(const Diagnosis& problem) {
  switch (problem.evidence) {
    case Evidence::Partition: partitions_->select(problem.partition); break;
    case Evidence::Engine: detailsCard_->bringUp(DetailsCard::Tab::Engine); break;
    case Evidence::Alerts: detailsCard_->bringUp(DetailsCard::Tab::Alerts); break;
    case Evidence::Quarantine:
      Q_EMIT navigate(problem.entries ? Destination(entriesOf(*problem.entries))
                                      : PageId::Quarantine);
      return;
    case Evidence::Approvals: Q_EMIT navigate(PageId::Approvals); return;
    case Evidence::Windows:
      Q_EMIT navigate(problem.condition == Condition::VolumeDrop
                          ? ResultFilter{.key = problem.key}
                          : ResultFilter{.states = {ResultState::Provisional}});
      return;
    case Evidence::Settings: Q_EMIT navigate(SettingsRequest{{"recompute.schedule=run"}}); return;
    case Evidence::None: return;
  }
  scroll_->ensureVisible(0, details_->height());
}

void OverviewPage::openWaitingWindows() {
  const Time from = session().status().health.watermark.value_or(kDistantPast);
  Q_EMIT navigate(ResultFilter{.windows = {.from = from}, .states = {ResultState::Provisional}});
}

void OverviewPage::copySummary() {
  constexpr Duration kLongEnoughToSee{1500};
  QGuiApplication::clipboard()->setText(qt(incidentSummary(session().status(), session().zone())));
  copy_->setIcon(iconOf("check-circle", Tone::Good));
  QTimer::singleShot(kLongEnoughToSee, copy_, [this] { copy_->setIcon(iconOf("copy")); });
}

void OverviewPage::showReport(const HealthReport& report) {
  for (std::size_t index = 0; index < charts_.size(); ++index) {
    charts_[index]->setNote(report.charts[index].note);
    if (!session().status().health.clock) {
      charts_[index]->setPlaceholder("No records yet");
    } else {
      charts_[index]->setData(report.charts[index].data);
    }
  }
  detailsCard_->setReport(report);
}

void OverviewPage::showFigures(const HealthFigures& figures) {
  error_->hide();
  for (std::size_t index = 0; index < figures_.size(); ++index) {
    const Figure& figure = figures.figures[index];
    figures_[index].title->setText(figure.title);
    figures_[index].value->setText(figure.value);
    figures_[index].value->setTone(figure.tone);
    figures_[index].detail->setText(figure.detail);
    figures_[index].detail->setTone(figure.alarming ? Tone::Warning : Tone::Muted);
  }
  partitions_->setFigures(figures, report_->range);
}

}  // namespace tidemark::ui

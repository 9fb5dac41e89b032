#include "ui/lateness/lateness_page.h"

#include <QClipboard>
#include <QGuiApplication>

#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "ui/kit/controls.h"
#include "ui/kit/icons.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

constexpr Duration kQuickReplay(2000);
constexpr Duration kLeastRest(2000);
constexpr int kRestPerReplay = 8;  // so that following takes a small part of one core

Goal goalChosenIn(const QComboBox& target) {
  return {*Decimal::parse(target.currentData().toString().toStdString())};
}

}  // namespace

LatenessPage::LatenessPage(Session& session)
    : ConsolePage(session),
      target_(comboBox("Target")),
      again_(secondaryButton("Replay again", "refresh")),
      copy_(secondaryButton({}, "copy")),
      apply_(primaryButton({})),
      curve_(new WaitCurve(session)),
      distribution_(new LatenessChart(session)),
      scatter_(new ArrivalScatter(session)) {
  for (const QString percent : {"95", "99", "99.9", "99.99", "100"}) {
    target_->addItem("Target " + percent + '%', percent);
  }
  target_->setCurrentText("Target " + qt(Goal().describePercent()));
  target_->setToolTip("The share of events to count with no recompute");
  progress_->setFixedWidth(360);
  copy_->setAccessibleName("Copy the lines for the pipeline file");
  copy_->setProperty("square", true);
  for (QWidget* control :
       std::initializer_list<QWidget*>{progress_, again_, target_, copy_, apply_}) {
    headline_->buttons()->addWidget(control);
  }
  cards_ = scrolling(makeCards());
  fillWith(this, stackOf({headline_, error_, cards_}, cards_, kGap));

  rest_.setSingleShot(true);
  connect(&rest_, &QTimer::timeout, this, [this] {
    if (isVisible()) refresh();
  });
  connect(again_, &QPushButton::clicked, this, [this] { replay(true); });
  connect(copy_, &QPushButton::clicked, this, &LatenessPage::copyLines);
  connect(apply_, &QPushButton::clicked, this, [this] {
    Q_EMIT navigate(SettingsRequest{settingsFor(analysis_->pipeline, *curve_->chosen())});
  });
  connect(target_, &QComboBox::currentIndexChanged, this, [this] {
    moved_.reset();
    showAdvice();
  });
  connect(curve_, &WaitCurve::moved, this, [this] {
    moved_ = curve_->chosen()->choice;
    showChoice();
  });
  connect(profiles_, &ProfileCard::selected, this, [this](const ProfileRow& row) {
    distribution_->setProfile(*analysis_, *row.profile, row.name);
  });
}

LatenessPage::~LatenessPage() {
  if (job_) job_->abandon();
}

QWidget* LatenessPage::makeCards() {
  constexpr int kComparisonRows = 10;
  comparisonTable_->useFirstTitleAsHeading();
  comparisonTable_->setRowHeight(22);
  auto* comparison = new Card;
  comparison->body()->addWidget(comparisonTable_);
  scatter_->allowZooming(TimeAxis::Arrival);
  for (Chart* chart : std::initializer_list<Chart*>{curve_, distribution_, scatter_}) {
    connect(chart, &Chart::failed, error_, &Banner::showError);
  }

  auto* cards = new QWidget;
  auto* grid = new QGridLayout(cards);
  grid->setContentsMargins({});
  grid->setSpacing(kGap);
  for (int index = 0;
       Card * card : std::initializer_list<Card*>{curve_, comparison, distribution_, profiles_}) {
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    card->setMinimumHeight(comparisonTable_->heightFor(kComparisonRows) + kGap);
    grid->addWidget(card, index / 2, index % 2);
    ++index;
  }
  scatter_->setMinimumHeight(360);
  grid->addWidget(scatter_, 2, 0, 1, 2);
  grid->setColumnStretch(0, 3);
  grid->setColumnStretch(1, 2);
  for (const int row : {0, 1, 2}) grid->setRowStretch(row, 1);
  return stackOf({warnings_, cards}, cards, kGap);
}

LatenessPage::Subject LatenessPage::subjectNow() const {
  return {session().rangeChoice(TimeAxis::Arrival), formatPipeline(session().pipeline()),
          session().status().health.activity.fates.read()};
}

void LatenessPage::refresh() {
  if (session().lost()) return;
  const Subject now = subjectNow();
  if (!subject_ || now.range != subject_->range || now.pipeline != subject_->pipeline) {
    replay(true);
    return;
  }
  const std::int64_t more = now.records - subject_->records;
  if (job_ || more == 0) return;
  if (follows_ && !rest_.isActive()) replay(false);
  if (follows_) return;
  again_->setText(qt("Replay with " + countOf(more, "new record")));
  again_->show();
}

void LatenessPage::replay(bool showProgress) {
  if (job_) job_->abandon();
  subject_ = subjectNow();
  timing_.start();
  const auto client = session().client();
  const TimeRange range = session().range(TimeAxis::Arrival);
  job_ = Jobs::of(session()).start(
      "Trying other waits", this,
      [client, range, pipeline = session().pipeline()](const Progress& progress) {
        return std::make_shared<const LatenessAnalysis>(
            client->analyseLateness(pipeline, {.arrivals = range, .progress = progress}));
      },
      [this](std::shared_ptr<const LatenessAnalysis> analysis) { finish(std::move(analysis)); },
      [this](const QString& message) { fail(message); });
  arrivals_.run([client, range] { return client->arrivalMap(range); },
                [this](ArrivalMap map) { scatter_->setMap(std::move(map)); },
                [this](const QString& message) { scatter_->setPlaceholder(message); });
  if (!showProgress) return;
  showNothing("Loading…");
  scatter_->setPlaceholder("Loading…");
  headline_->showMessage(
      Tone::Accent, "How long should you wait?",
      "The records that arrived in the time range are being replayed under other settings. "
      "A shorter range is quicker.");
  progress_->follow(job_);
}

void LatenessPage::finish(std::shared_ptr<const LatenessAnalysis> analysis) {
  const Duration took(timing_.elapsed());
  job_.clear();
  progress_->follow(nullptr);
  follows_ = took < kQuickReplay;
  rest_.start(std::max(kLeastRest, took * kRestPerReplay));
  if (analysis->present().events().count == 0) {
    const Recommendation advice = recommend(*analysis, {});
    showNothing("No events yet");
    headline_->showMessage(Tone::Accent, qt(advice.headline),
                           analysis->recording.records > 0
                               ? qt(advice.detail)
                               : "No record has arrived in this time range.");
    return;
  }
  analysis_ = std::move(analysis);
  profiles_->setAnalysis(analysis_);
  showAdvice();
}

void LatenessPage::fail(const QString& message) {
  const bool cancelled = job_ && job_->cancelled();
  job_.clear();
  progress_->follow(nullptr);
  follows_ = false;
  showNothing("Not replayed");
  if (cancelled) {
    headline_->showMessage(Tone::Accent, "The replay was cancelled.",
                           "A shorter time range is quicker.");
  } else {
    headline_->showMessage(Tone::Bad, "The records could not be replayed.", message);
  }
  again_->setText("Replay again");
  again_->show();
}

void LatenessPage::showNothing(const QString& placeholder) {
  analysis_.reset();
  for (QWidget* widget :
       std::initializer_list<QWidget*>{warnings_, error_, again_, target_, copy_, apply_}) {
    widget->hide();
  }
  curve_->clear(placeholder);
  comparisonTable_->setEmptyText(placeholder);
  comparison_->setRows({});
  distribution_->setPlaceholder(placeholder);
  profiles_->clear(placeholder);
}

void LatenessPage::showAdvice() {
  if (!analysis_) return;
  const Goal goal = goalChosenIn(*target_);
  const Recommendation advice = recommend(*analysis_, goal);
  headline_->showMessage(advice.meetsGoal && advice.warnings.empty() ? Tone::Good : Tone::Warning,
                         qt(advice.headline), qt(advice.detail));
  QStringList warnings;
  for (const std::string& warning : advice.warnings) warnings += qt(warning);
  if (warnings.empty()) {
    warnings_->hide();
  } else {
    warnings_->showMessage(Tone::Warning, warnings.front(), warnings.mid(1).join('\n'));
  }
  target_->show();
  copy_->show();
  apply_->show();
  curve_->setAnalysis(analysis_, goal, advice.choice);
  if (moved_) curve_->choose(*moved_);
  showChoice();
}

void LatenessPage::showChoice() {
  const Forecast& chosen = *curve_->chosen();
  comparison_->setRows(compareWithPresent(*analysis_, goalChosenIn(*target_), chosen));
  apply_->setText("Apply " + qt(formatDuration(chosen.choice.allowed)) + "…");
  apply_->setEnabled(chosen.choice != analysis_->present().choice);
  copy_->setIcon(iconOf("copy"));
  copy_->setToolTip(plainTooltip("Copy for the pipeline file:\n\n" +
                                 qt(pipelineLines(analysis_->pipeline, chosen)).trimmed()));
}

void LatenessPage::copyLines() {
  QGuiApplication::clipboard()->setText(qt(pipelineLines(analysis_->pipeline, *curve_->chosen())));
  copy_->setIcon(iconOf("check-circle", Tone::Good));
}

}  // namespace tidemark::ui

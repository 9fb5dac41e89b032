#include "ui/pages/overview_page.h"

#include <QScrollArea>

#include "engine/model/text.h"
#include "ui/widgets/controls.h"

namespace tidemark::ui {
namespace {

constexpr int kChartColumns = 3;

Tone toneOfSeverity(Severity severity) {
  switch (severity) {
    case Severity::Good: return Tone::Good;
    case Severity::Warning: return Tone::Warning;
    case Severity::Bad: return Tone::Bad;
    case Severity::Neutral: break;
  }
  return Tone::Accent;
}

QString evidenceText(const Diagnosis& diagnosis) {
  constexpr std::size_t kLongestName = 24;
  switch (diagnosis.evidence) {
    case Evidence::Partition:
      return qt("Show partition " + printable(diagnosis.partition, kLongestName))
          .replace('&', "&&")
          .trimmed();
    case Evidence::Quarantine: return "Open Quarantine";
    case Evidence::Approvals: return "Open Approvals";
    case Evidence::Windows: return "Open Windows";
    case Evidence::None: break;
  }
  return {};
}

}  // namespace

OverviewPage::OverviewPage(Session& session)
    : ConsolePage(session),
      waiting_(secondaryButton({})),
      evidence_(primaryButton({})),
      partitions_(new PartitionCard(session, *cursor_)),
      digest_(new DigestCard(session)) {
  headline_->setObjectName("headline");
  headline_->buttons()->addWidget(waiting_);
  headline_->buttons()->addWidget(evidence_);
  details_ = makeDetails();
  auto* scroll = new QScrollArea;
  scroll->setWidget(details_);
  scroll->setWidgetResizable(true);
  scroll->setFocusPolicy(Qt::NoFocus);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(kGap);
  layout->addWidget(headline_);
  layout->addWidget(error_);
  layout->addWidget(scroll, 1);

  connect(&session, &Session::statusChanged, this, &OverviewPage::showHeadline);
  connect(digest_, &DigestCard::navigate, this, &ConsolePage::navigate);
  connect(evidence_, &QPushButton::clicked, this, &OverviewPage::showEvidence);
  connect(waiting_, &QPushButton::clicked, this, [this, &session] {
    const Time from = session.status().health.watermark.value_or(kDistantPast);
    Q_EMIT navigate(ResultFilter{.windows = {.from = from}, .states = {ResultState::Provisional}});
  });
  showTitles(HealthReport::of(session.status(), {}, {}));
}

QWidget* OverviewPage::makeDetails() {
  auto* details = new QWidget;
  auto* grid = new QGridLayout(details);
  grid->setContentsMargins({});
  grid->setSpacing(kGap);
  grid->addWidget(makeFigures(), 0, 0, 1, kChartColumns);
  for (int index = 0; Chart * &chart : charts_) {
    chart = makeChart();
    grid->addWidget(chart, 1 + index / kChartColumns, index % kChartColumns);
    grid->setRowStretch(1 + index / kChartColumns, 7);
    grid->setColumnStretch(index++ % kChartColumns, 1);
  }
  const int last = grid->rowCount();
  grid->addWidget(partitions_, last, 0, 1, kChartColumns - 1);
  grid->addWidget(digest_, last, kChartColumns - 1);
  grid->setRowStretch(last, 8);
  for (Card* card : std::initializer_list<Card*>{partitions_, digest_}) {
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

Chart* OverviewPage::makeChart() {
  auto* chart = new Chart(session(), *cursor_);
  chart->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  chart->setMinimumSize(260, 148);
  chart->menu()->addSeparator();
  chart->menu()->addAction("Open the entries quarantined in this range", this,
                           [this] { Q_EMIT navigate(EntryFilter{.arrival = session().range()}); });
  connect(chart, &Chart::failed, error_, &Banner::showError);
  return chart;
}

void OverviewPage::refresh() {
  showHeadline();
  if (session().lost()) return;
  reading_.refresh(
      [client = session().client(), status = session().status(), range = session().range()] {
        return HealthReport::read(*client, status, range);
      },
      [this](const HealthReport& report) { showReport(report); },
      [this](const QString& message) {
        error_->showMessage(Tone::Bad, "The figures below could not be read again.", message);
      });
}

void OverviewPage::showHeadline() {
  const Status& status = session().status();
  // What was last known would pass for the present.
  details_->setVisible(!session().lost());
  diagnosis_ = session().lost() ? Diagnosis{Severity::Bad, "The store cannot be read.",
                                            session().lostBecause().toStdString()}
                                : diagnose(status, session().zone());
  headline_->showMessage(toneOfSeverity(diagnosis_.severity), qt(diagnosis_.headline),
                         qt(diagnosis_.detail));
  evidence_->setText(evidenceText(diagnosis_));
  evidence_->setVisible(diagnosis_.evidence != Evidence::None);
  waiting_->setText(qt("Open " + countOf(status.health.waitingWindows, "waiting window")));
  waiting_->setVisible(diagnosis_.evidence == Evidence::Partition &&
                       status.health.waitingWindows > 0);
}

void OverviewPage::showEvidence() {
  switch (diagnosis_.evidence) {
    case Evidence::Partition: partitions_->select(diagnosis_.partition); break;
    case Evidence::Quarantine: Q_EMIT navigate(PageId::Quarantine); break;
    case Evidence::Approvals: Q_EMIT navigate(PageId::Approvals); break;
    case Evidence::Windows: Q_EMIT navigate(PageId::Windows); break;
    case Evidence::None: break;
  }
}

void OverviewPage::showTitles(const HealthReport& report) {
  for (std::size_t index = 0; index < figures_.size(); ++index) {
    figures_[index].title->setText(report.figures[index].title);
  }
  for (std::size_t index = 0; index < charts_.size(); ++index) {
    charts_[index]->setTitle(report.charts[index].title);
    charts_[index]->setNote(report.charts[index].note);
    charts_[index]->setExplanation(report.charts[index].explanation);
  }
}

void OverviewPage::showReport(const HealthReport& report) {
  error_->hide();
  showTitles(report);
  for (std::size_t index = 0; index < figures_.size(); ++index) {
    const Figure& figure = report.figures[index];
    figures_[index].value->setText(figure.value);
    figures_[index].value->setTone(figure.tone);
    figures_[index].detail->setText(figure.detail);
    figures_[index].detail->setTone(figure.tone == Tone::Text ? Tone::Muted : figure.tone);
  }
  for (std::size_t index = 0; index < charts_.size(); ++index) {
    if (report.range == TimeRange{}) {
      charts_[index]->setPlaceholder("No records yet");
    } else {
      charts_[index]->setData(report.charts[index].data);
    }
  }
  partitions_->setReport(report);
  digest_->setReport(report, session().status().pendingGroups);
}

}  // namespace tidemark::ui

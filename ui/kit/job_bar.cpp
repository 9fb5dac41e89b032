#include "ui/kit/job_bar.h"

#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

constexpr int kProgressSteps = 1000;
constexpr Duration kReportEvery{100};

}  // namespace

JobBar::JobBar() : cancel_(secondaryButton("Cancel")) {
  bar_->setTextVisible(false);
  bar_->setAccessibleName("Progress");
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(kPadding);
  layout->addWidget(stackOf({text_, bar_}, nullptr, 4), 1);
  layout->addWidget(cancel_);
  connect(&ticks_, &QTimer::timeout, this, &JobBar::report);
  connect(cancel_, &QPushButton::clicked, this, [this] {
    if (job_) job_->cancel();
    report();
  });
  hide();
}

void JobBar::follow(Job* job) {
  job_ = job;
  ticks_.start(kReportEvery);
  report();
}

void JobBar::abandon() {
  if (job_) job_->abandon();
  follow(nullptr);
}

void JobBar::report() {
  setVisible(job_ != nullptr);
  if (!job_) {
    ticks_.stop();
    return;
  }
  const QString stage = job_->cancelled() ? "Cancelling" : job_->stage();
  text_->setText(stage.isEmpty() ? job_->title() + "…" : job_->title() + " · " + stage + "…");
  // A last stage of unknown length must not look finished.
  bar_->setMaximum(job_->done() < 1 ? kProgressSteps : 0);
  bar_->setValue(qRound(job_->done() * kProgressSteps));
  cancel_->setDisabled(job_->cancelled());
}

}  // namespace tidemark::ui

#include "ui/replay/step_list.h"

#include <QScrollBar>

#include "ui/kit/painting.h"

namespace tidemark::ui {

class StepRow : public QWidget {
 public:
  explicit StepRow(int number) : number_(number) {
    setMinimumHeight(38);
    setMaximumHeight(64);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(56, 0, kPadding, 0);
    grid->setHorizontalSpacing(kGap);
    grid->setVerticalSpacing(1);
    grid->addWidget(name_, 1, 0);
    grid->addWidget(time_, 1, 1);
    grid->addWidget(value_, 1, 2, Qt::AlignRight);
    grid->addWidget(detail_, 2, 0, 1, 2);
    grid->addWidget(change_, 2, 2, Qt::AlignRight);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(0, 1);
    grid->setRowStretch(3, 1);
  }

  void present(const Step& step, bool last) {
    phase_ = step.phase;
    last_ = last;
    const bool ahead = phase_ == Step::Phase::Ahead;
    name_->setText(step.name);
    name_->setTone(ahead ? Tone::Muted : Tone::Text);
    time_->setText(step.time);
    detail_->setText(step.detail);
    detail_->setHidden(step.detail.isEmpty());
    value_->setText(step.value);
    value_->setTone(ahead ? Tone::Muted : Tone::Text);
    change_->setText(step.change);
    change_->setHidden(step.change.isEmpty());
    change_->setTone(phase_ == Step::Phase::Current ? Tone::Accent : Tone::Muted);
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    constexpr int kCentre = 28;
    const bool current = phase_ == Step::Phase::Current;
    const int middle = height() / 2;
    QPainter painter(this);
    const QColor line = colorOf(Surface::ControlLine);
    painter.fillRect(QRect(QPoint(kCentre, number_ == 1 ? middle : 0),
                           QPoint(kCentre, last_ ? middle : height())),
                     line);
    if (current) {
      paintBox(painter, rect(), colorOf(Surface::Selection), colorOf(Surface::Selection), 4);
    }
    const QRect disc(kCentre - 12, middle - 12, 25, 25);
    const bool past = phase_ == Step::Phase::Past;
    const QColor plain = colorOf(past ? Surface::Control : Surface::Card);
    paintBox(painter, disc, current ? colorOf(Tone::Accent) : plain,
             current ? colorOf(Tone::Accent) : line, 12);
    painter.setFont(textFont(TextSize::Small, QFont::DemiBold));
    painter.setPen(current ? colorOf(Surface::Card) : colorOf(past ? Tone::Text : Tone::Muted));
    painter.drawText(disc, Qt::AlignCenter, QString::number(number_));
  }

 private:
  int number_;
  bool last_ = false;
  Step::Phase phase_ = Step::Phase::Ahead;
  Label* name_ = new Label({}, Tone::Text, TextSize::Medium, QFont::DemiBold);
  Label* time_ = new Label({}, Tone::Muted);
  Label* detail_ = new Label({}, Tone::Muted);
  Label* value_ = new Label({}, Tone::Text, TextSize::Medium, QFont::Medium);
  Label* change_ = new Label({}, Tone::Muted);
};

StepList::StepList() {
  auto* content = new QWidget;
  content->setLayout(column_);
  column_->setContentsMargins(kGap, 0, kGap, 0);
  column_->setSpacing(0);
  column_->addStretch();
  setWidget(content);
  setWidgetResizable(true);
  setFocusPolicy(Qt::NoFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, &StepList::showCurrent,
          Qt::QueuedConnection);
}

void StepList::setSteps(std::vector<Step> steps) {
  if (steps == steps_) return;
  steps_ = std::move(steps);
  for (; rows_.size() > steps_.size(); rows_.pop_back()) delete rows_.back();
  while (rows_.size() < steps_.size()) {
    const int row = static_cast<int>(rows_.size());
    column_->insertWidget(row, rows_.emplace_back(new StepRow(row + 1)), 1);
  }
  for (std::size_t at = 0; at < steps_.size(); ++at) {
    rows_[at]->present(steps_[at], at + 1 == steps_.size());
  }
  showCurrent();
}

// With the step after it, which says what comes next.
void StepList::showCurrent() {
  const auto current = std::ranges::find(steps_, Step::Phase::Current, &Step::phase);
  if (current == steps_.end()) return;
  const auto next = static_cast<std::size_t>(current - steps_.begin()) + 1;
  ensureWidgetVisible(rows_[std::min(next, rows_.size() - 1)], 0, 0);
}

}  // namespace tidemark::ui

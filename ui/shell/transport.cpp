#include "ui/shell/transport.h"

#include <QBoxLayout>
#include <QLocale>
#include <set>

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"

namespace tidemark::ui {

Transport::Transport(Replay& replay)
    : replay_(replay), pause_(secondaryButton({})), speed_(comboBox("Replay speed")) {
  pause_->setObjectName("pause");
  pause_->setFixedWidth(40);
  for (const double speed : std::set<double>{1, 10, 60, 600, 3600, 86'400, replay.speed()}) {
    const QString factor = QLocale(QLocale::English).toString(speed, 'g', 10);
    if (speed > 0) speed_->addItem(speed == 1 ? "Real time" : factor + "×", speed);
  }
  speed_->addItem("Flat out", 0.0);
  progress_->setAccessibleName("Replay progress");
  progress_->setTextVisible(false);
  progress_->setFixedWidth(88);
  percent_->setFixedWidth(34);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(kGap);
  for (QWidget* part : std::initializer_list<QWidget*>{pause_, speed_, progress_, percent_}) {
    layout->addWidget(part);
  }
  connect(pause_, &QPushButton::clicked, this,
          [&replay] { replay.setPaused(replay.state() == Replay::State::Playing); });
  connect(speed_, &QComboBox::activated, this,
          [this] { replay_.setSpeed(speed_->currentData().toDouble()); });
  connect(&replay, &Replay::changed, this, &Transport::showState);
  speed_->setCurrentIndex(speed_->findData(replay.speed()));
  showState();
}

void Transport::showState() {
  if (!replay_.running()) hide();
  const bool paused = replay_.state() == Replay::State::Paused;
  pause_->setIcon(iconOf(paused ? "play" : "pause", Tone::Text));
  pause_->setAccessibleName(paused ? "Play" : "Pause");
  pause_->setToolTip(pause_->accessibleName() + " (Ctrl+P)");
  const std::optional<double> done = replay_.progress().done;
  progress_->setValue(static_cast<int>(done.value_or(0) * 100));
  percent_->setText(done ? QString("%1%").arg(progress_->value()) : QString());
}

}  // namespace tidemark::ui

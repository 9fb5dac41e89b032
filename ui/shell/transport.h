#pragma once

#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>

#include "ui/models/replay.h"
#include "ui/widgets/label.h"

namespace tidemark::ui {

// Pause, speed and progress of a replay. It is in sight while that runs.
class Transport : public QWidget {
  Q_OBJECT

 public:
  explicit Transport(Replay& replay);

 private:
  void showState();

  Replay& replay_;
  QPushButton* pause_;
  QComboBox* speed_;
  QProgressBar* progress_ = new QProgressBar;
  Label* percent_ = new Label({}, Tone::Muted);
};

}  // namespace tidemark::ui

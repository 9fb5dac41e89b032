#pragma once

#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

#include "ui/core/jobs.h"
#include "ui/kit/label.h"

namespace tidemark::ui {

// What a job is doing, how far it is, and Cancel. Hidden while it follows none.
class JobBar : public QWidget {
  Q_OBJECT

 public:
  JobBar();

  // Until the job ends. Null lets go of it.
  void follow(Job* job);
  [[nodiscard]] Job* job() const { return job_; }
  // Cancels the job and drops its answer.
  void abandon();

 private:
  void report();

  QPointer<Job> job_;
  QTimer ticks_;
  Label* text_ = new Label;
  QProgressBar* bar_ = new QProgressBar;
  QPushButton* cancel_;
};

}  // namespace tidemark::ui

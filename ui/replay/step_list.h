#pragma once

#include <QBoxLayout>
#include <QScrollArea>
#include <vector>

#include "ui/kit/label.h"

namespace tidemark::ui {

struct Step {
  enum class Phase : std::uint8_t { Past, Current, Ahead };

  Phase phase = Phase::Ahead;
  QString name;
  QString time;
  QString detail;
  QString value;
  QString change;

  bool operator==(const Step&) const = default;
};

class StepRow;

// Numbered steps on a line, one under another. It scrolls to keep the current one in sight.
class StepList : public QScrollArea {
  Q_OBJECT

 public:
  StepList();

  void setSteps(std::vector<Step> steps);

 private:
  void showCurrent();

  std::vector<Step> steps_;
  std::vector<StepRow*> rows_;
  QVBoxLayout* column_ = new QVBoxLayout;
};

}  // namespace tidemark::ui

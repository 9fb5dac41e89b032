#pragma once

#include <QPushButton>
#include <vector>

#include "engine/health/diagnosis.h"
#include "ui/kit/card.h"
#include "ui/kit/label.h"

namespace tidemark::ui {

// What a button says that leads to a problem's evidence. Empty if it has none.
[[nodiscard]] QString evidenceText(const Diagnosis& problem);
// "for 11 min". Empty if it is not known.
[[nodiscard]] QString ageText(const Diagnosis& problem);

// The problems other than the headline's, a line each. Hidden while there are none.
class ProblemList : public Card {
  Q_OBJECT

 public:
  ProblemList();

  void setProblems(std::vector<Diagnosis> problems);

 Q_SIGNALS:
  void evidenceRequested(const tidemark::Diagnosis& problem);

 private:
  struct Line {
    QWidget* row;
    StatusLabel* severity;
    Label* headline;
    Label* detail;
    Label* age;
    QPushButton* evidence;
  };

  void addLine();

  std::vector<Diagnosis> problems_;
  std::vector<Line> lines_;  // kept while their text changes, so that the focus stays
  QWidget* list_;
  QWidget* scroll_;
};

}  // namespace tidemark::ui

#include "ui/overview/problem_list.h"

#include "engine/base/text.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {

namespace {

constexpr int kLineHeight = 26;
constexpr int kLinesInSight = 5;
// Only a great many causes of invalid input come to this, and Quarantine has them all.
constexpr std::size_t kMostLines = 100;

Cell severityCell(Severity severity) {
  if (severity == Severity::Bad) return {"Bad", Tone::Bad, Shape::Cross, Tone::Bad};
  if (severity == Severity::Warning)
    return {"Warning", Tone::Warning, Shape::Triangle, Tone::Warning};
  return {"Also", Tone::Muted, Shape::Ring, Tone::Muted};
}

}  // namespace

QString evidenceText(const Diagnosis& problem) {
  constexpr std::size_t kLongestName = 24;
  switch (problem.evidence) {
    case Evidence::Partition:
      if (problem.partition.empty()) return "Show the partitions";
      return qt("Show partition " + printable(problem.partition, kLongestName))
          .replace('&', "&&")
          .trimmed();
    case Evidence::Quarantine:
      if (!problem.entries) return "Open Quarantine";
      return qt("Open " + countOf(problem.entries->totals.count, "entry", "entries"));
    case Evidence::Engine: return "Show the details";
    case Evidence::Alerts: return "Show the alerts";
    case Evidence::Approvals: return "Open Approvals";
    case Evidence::Windows:
      return problem.key.empty() ? "Show the open windows" : "Show its totals";
    case Evidence::Settings: return "Open the settings";
    case Evidence::None: break;
  }
  return {};
}

QString ageText(const Diagnosis& problem) {
  const auto age = std::chrono::floor<std::chrono::seconds>(problem.onset.value_or(Onset()).age);
  return age.count() > 0 ? qt("for " + describeDuration(age)) : QString();
}

ProblemList::ProblemList() : list_(stackOf({})), scroll_(scrolling(list_)) {
  setAccessibleName("Other problems");
  body()->setContentsMargins(0, 4, 1, 4);
  body()->addWidget(scroll_);
  hide();
}

void ProblemList::addLine() {
  Line line{nullptr,
            new StatusLabel,
            new Label({}, Tone::Text, TextSize::Small, QFont::DemiBold),
            new Label({}, Tone::Muted),
            new Label({}, Tone::Muted),
            linkButton({})};
  line.severity->setFixedWidth(72);
  line.detail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  line.age->setFixedWidth(96);
  line.age->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  line.evidence->setFixedWidth(156);
  line.row = paddedRow({line.severity, line.headline, line.detail, line.age, line.evidence}, 0, 0);
  static_cast<QBoxLayout*>(line.row->layout())->setStretchFactor(line.detail, 1);
  line.row->setFixedHeight(kLineHeight);
  list_->layout()->addWidget(line.row);
  connect(line.evidence, &QPushButton::clicked, this,
          [this, at = lines_.size()] { Q_EMIT evidenceRequested(Diagnosis(problems_[at])); });
  lines_.push_back(line);
}

void ProblemList::setProblems(std::vector<Diagnosis> problems) {
  problems_ = std::move(problems);
  problems_.resize(std::min(problems_.size(), kMostLines));
  while (lines_.size() < problems_.size()) addLine();
  for (std::size_t at = 0; at < lines_.size(); ++at) {
    const Line& line = lines_[at];
    line.row->setVisible(at < problems_.size());
    if (at >= problems_.size()) continue;
    const Diagnosis& problem = problems_[at];
    line.severity->setCell(severityCell(problem.severity));
    line.headline->setText(qt(problem.headline));
    line.detail->setText(qt(problem.detail));
    line.age->setText(ageText(problem));
    line.evidence->setText(evidenceText(problem));
  }
  // Half a line shows that there are more.
  const int height = kLineHeight * static_cast<int>(problems_.size());
  scroll_->setFixedHeight(std::min(height, kLineHeight * kLinesInSight + kLineHeight / 2));
  setFixedHeight(scroll_->height() + kGap + 2);
  setHidden(problems_.empty());
}

}  // namespace tidemark::ui

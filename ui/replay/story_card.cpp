#include "ui/replay/story_card.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

constexpr int kStoryInset = 23;
constexpr int kNumberPixels = 60;

std::pair<const char*, PageId> whereToLook(Scenario incident) {
  const bool held = incident != Scenario::StalledPartition && incident != Scenario::RetryStorm;
  return held ? std::pair("Open Quarantine", PageId::Quarantine)
              : std::pair("Open the Overview", PageId::Overview);
}

QWidget* insetRow(std::initializer_list<QWidget*> widgets, int above, int below) {
  QWidget* row = paddedRow(widgets);
  row->layout()->setContentsMargins(kStoryInset, above, kStoryInset, below);
  return row;
}

}  // namespace

StoryCard::StoryCard(Session& session, const Demo& demo)
    : session_(session), demo_(demo), approve_(primaryButton({})) {
  setAccessibleName(qt(demo.outline.title));
  why_->setAccessibleName("Why you approve");
  why_->setPlaceholderText("Why? For the audit log");
  approval_ = insetRow({why_, approve_}, kGap, 4);
  approval_->hide();
  steps_->setAccessibleName("How the number got here");

  body()->addWidget(makeHeading());
  if (demo.scenario != Scenario::Story) body()->addWidget(makeIncidentRow());
  body()->addWidget(divider());
  body()->addWidget(insetRow({new Label("How the number got here", Tone::Muted), nullptr,
                              new Label("Total and change", Tone::Muted)},
                             10, 6));
  body()->addWidget(steps_, 1);
  body()->addWidget(paddedWhileShown(refusal_, kGap, 0));
  body()->addWidget(approval_);
  body()->addSpacing(kGap);

  connect(approve_, &QPushButton::clicked, this, &StoryCard::approve);
  connect(why_, &QLineEdit::returnPressed, approve_, &QPushButton::click);
  setStory({.windowKey = demo.windowKey});
}

QWidget* StoryCard::makeHeading() {
  QFont large = textFont(TextSize::Large, QFont::DemiBold);
  large.setPixelSize(kNumberPixels);
  number_->setFont(large);
  number_->setFixedHeight(kNumberPixels + 14);
  number_->setObjectName("total");
  sentence_->setWordWrap(true);
  sentence_->setAlignment(Qt::AlignTop);
  // Room for three lines always, so that the steps stand still as the sentence changes.
  sentence_->setMinimumHeight(3 * sentence_->fontMetrics().height());
  return stackOf({insetRow({subject_, nullptr, revision_}, kPadding, 0), insetRow({number_}, 0, 0),
                  insetRow({kind_, change_, since_, nullptr}, 4, 0),
                  insetRow({sentence_}, kPadding, 14)});
}

QWidget* StoryCard::makeIncidentRow() {
  Label* premise = wrappedLabel(Tone::Muted);
  premise->setText(qt(demo_.outline.premise));
  premise->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  const auto [text, page] = whereToLook(demo_.scenario);
  QPushButton* look = secondaryButton(text);
  connect(look, &QPushButton::clicked, this, [this, to = page] { Q_EMIT navigate(to); });
  return insetRow({premise, look}, 0, 12);
}

void StoryCard::setStory(Story story) {
  story_ = std::move(story);
  const WindowKey& windowKey = story_.windowKey;
  const QString key =
      session_.pipeline().fields.keys.empty() ? "" : " in " + keyText(windowKey.key);
  subject_->setText("Order total" + key + ", " + clockFace(windowKey.window.from, session_) +
                    " – " + clockFace(windowKey.window.to, session_));
  sentence_->setText(demo_.scenario == Scenario::Story || story_.proposal
                         ? tellStory(story_, session_)
                         : tellIncident(demo_.scenario, session_.status()));
  showNumber();
  showSteps();
  if (!story_.proposal) {
    // Or else the focus would move on to a button, and Space would press that.
    if (approval_->isAncestorOf(focusWidget())) setFocus();
    refusal_->hide();
  } else {
    const std::int64_t count = story_.proposal->after.count - story_.proposal->before.count;
    approve_->setText(qt("Approve " + countOf(count, "order")));
  }
  approval_->setVisible(story_.proposal.has_value());
}

void StoryCard::showNumber() {
  const bool published = !story_.revisions.empty();
  const Revision latest = published ? story_.revisions.back() : Revision();
  const PrimaryMeasure measure(session_.pipeline());
  Cell kind = published ? cellOf(latest.kind) : Cell{"Not published", {}, Shape::Ring, Tone::Muted};
  kind.strong = true;
  kind_->setCell(kind);
  number_->setText(published ? measure.value(latest.totals) : "–");
  number_->setTone(published ? Tone::Text : Tone::Muted);
  revision_->setText(published ? QString("Revision %1").arg(latest.number) : QString());
  change_->setText(measure.change(latest.delta));
  change_->setVisible(latest.number > 1);
  const QString since =
      latest.number > 1 ? QString("since revision %1; ").arg(latest.number - 1) : QString();
  since_->setText(published ? since + qt(countOf(latest.totals.count, "order"))
                            : QString("Space plays and pauses"));
}

void StoryCard::showSteps() {
  const PrimaryMeasure measure(session_.pipeline());
  std::vector<Step> steps;
  steps.reserve(demo_.steps.size());
  for (const Revision& revision : story_.revisions) {
    steps.push_back({Step::Phase::Past, cellOf(revision.kind).text,
                     session_.timeOfDay(revision.emittedAt), tellStep(revision, session_),
                     measure.value(revision.totals), measure.change(revision.delta)});
  }
  if (!steps.empty()) steps.back().phase = Step::Phase::Current;
  if (const std::optional<Proposal>& proposal = story_.proposal) {
    steps.push_back({.name = "Waiting for you",
                     .detail = "The total, if you approve",
                     .value = measure.value(proposal->after),
                     .change = measure.change(proposal->after - proposal->before)});
  }
  while (steps.size() < demo_.steps.size()) {
    steps.push_back({.name = cellOf(demo_.steps[steps.size()]).text});
  }
  steps_->setSteps(std::move(steps));
}

void StoryCard::approve() {
  if (!story_.proposal || approving_.busy()) return;
  if (why_->text().trimmed().isEmpty()) {
    refusal_->showMessage(Tone::Warning, "Say why: the audit log keeps it with your name.");
    why_->setFocus();
    return;
  }
  refusal_->hide();
  const Decision decision{.action = Action::CutoffApprove,
                          .proposals = {story_.proposal->id},
                          .why = why_->text().toStdString()};
  approving_.run(
      session_.deciding(decision), [this](const AuditRecord&) { session_.poll(); },
      [this](const QString& why) { refusal_->showError(why); });
}

}  // namespace tidemark::ui

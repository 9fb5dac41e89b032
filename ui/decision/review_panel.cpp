#include "ui/decision/review_panel.h"

#include <QKeyEvent>
#include <QPainter>
#include <QShortcut>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "ui/kit/controls.h"
#include "ui/kit/icons.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

constexpr Duration kPauseAfterEdit{300};
constexpr int kReasonHeight = 52;

bool takesAllMatches(const Decision& decision) {
  return decision.entries.empty() &&
         (decision.action == Action::Approve || decision.action == Action::Reject ||
          decision.action == Action::Retry);
}

// A lock that follows the theme, as a pixmap in a label would not.
class LockIcon : public QWidget {
 public:
  LockIcon() { setFixedSize(14, 14); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    iconOf("lock").paint(&painter, rect());
  }
};

}  // namespace

ReviewPanel::ReviewPanel(Session& session)
    : session_(session),
      close_(iconButton("close", "Close the review")),
      outcome_(new OutcomeView(session)),
      again_(secondaryButton("Preview again")),
      cancel_(secondaryButton("Cancel")),
      apply_(primaryButton({})),
      draft_(makeDraft()),
      receipt_(new ReceiptView(session)),
      remaining_(secondaryButton({})),
      done_(primaryButton("Done")) {
  setAccessibleName("Review");
  setFixedWidth(kWidth);
  receipt_->addButton(done_);

  body()->addWidget(paddedRow({title_, nullptr, close_}, 12, 6));
  body()->addWidget(draft_, 1);
  body()->addWidget(paddedWhileShown(remaining_));
  body()->addWidget(receipt_, 1);
  verdict_->setWordWrap(true);
  connect(remaining_, &QPushButton::clicked, this, &ReviewPanel::reviewRemaining);
  pause_.setSingleShot(true);

  connect(&pause_, &QTimer::timeout, this, &ReviewPanel::preview);
  connect(again_, &QPushButton::clicked, this, &ReviewPanel::preview);
  connect(apply_, &QPushButton::clicked, this, &ReviewPanel::apply);
  connect(close_, &QPushButton::clicked, this, &ReviewPanel::dismiss);
  connect(done_, &QPushButton::clicked, this, &ReviewPanel::dismiss);
  connect(why_, &QPlainTextEdit::textChanged, this, &ReviewPanel::updateApply);
  connect(receipt_, &ReceiptView::entriesRequested, this, &ReviewPanel::entriesRequested);
  connect(receipt_, &ReceiptView::eventsRequested, this, &ReviewPanel::eventsRequested);
  connect(&session, &Session::storeChanged, this, &ReviewPanel::followStore);
  connect(&session, &Session::zoneChanged, this, &ReviewPanel::followStore);
  for (const Qt::Key enter : {Qt::Key_Return, Qt::Key_Enter}) {
    new QShortcut(Qt::CTRL | enter, this, apply_, &QPushButton::click,
                  Qt::WidgetWithChildrenShortcut);
  }
  hide();
}

QWidget* ReviewPanel::makeDraft() {
  QPushButton* approvals = linkButton("Open Approvals");
  connect(approvals, &QPushButton::clicked, this, &ReviewPanel::approvalsRequested);
  connect(cancel_, &QPushButton::clicked, this, &ReviewPanel::dismiss);
  refusal_->buttons()->addWidget(again_);
  why_->setAccessibleName("Reason");
  why_->setPlaceholderText("Why is this right? Name the incident, or what you checked it against.");
  why_->setTabChangesFocus(true);
  why_->setFixedHeight(kReasonHeight);
  why_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  apply_->setToolTip("Ctrl+Enter");
  blank_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);

  formRow_ = paddedRow({}, 0);
  pastCutoffRow_ = paddedRow({pastCutoff_, nullptr, approvals}, 0, 0);
  Label* terms = session_.readOnlyBecause().isEmpty()
                     ? new Label("Runs in the background. All or nothing.", Tone::Muted)
                     : new Label("The store is read-only.", Tone::Warning);
  buttons_ = paddedRow({terms, nullptr, cancel_, apply_}, 4, kPadding - 1);
  auto* reason = new Label("Reason", Tone::Text, TextSize::Small, QFont::DemiBold);
  QWidget* findings =
      stackOf({formRow_, paddedWhileShown(verdict_), paddedWhileShown(sideEffects_),
               paddedWhileShown(rights_), paddedWhileShown(refusal_), outcome_, blank_},
              outcome_);
  QWidget* scroll = scrolling(findings);
  return stackOf({paddedRow({new LockIcon, frozen_, nullptr}, 0, 10), scroll, pastCutoffRow_,
                  paddedRow({reason, whyHint_, nullptr}, kGap, 0), paddedRow({why_}, 6, 6),
                  paddedWhileShown(progress_, 4, kPadding - 1), buttons_},
                 scroll);
}

void ReviewPanel::review(ReviewRequest request, DecisionForm* form) {
  std::unique_ptr<DecisionForm> owned(form);
  if (step_ == Step::Applying) {
    refusal_->showMessage(Tone::Warning, "This decision is still being applied.",
                          "Wait for it, or cancel it, before you start another.");
    return;
  }
  request_ = std::move(request);
  action_ = request_.decision.action;
  delete std::exchange(form_, owned.release());
  formRow_->setHidden(form_ == nullptr);
  if (form_ != nullptr) {
    formRow_->layout()->addWidget(form_);
    connect(form_, &DecisionForm::built, this, &ReviewPanel::orderFocus);
    connect(form_, &DecisionForm::edited, this, [this] {
      startAgain();
      pause_.start(kPauseAfterEdit);
    });
  }
  why_->clear();
  const bool optional = request_.decision.action == Action::Recompute;
  whyHint_->setText(
      QString("%1. Enters the audit log as %2.")
          .arg(optional ? "Optional" : "Required", userText(session_.info().user.name)));
  title_->setText(reviewTitle(request_, nullptr));
  preview();
  if (!isAncestorOf(window()->focusWidget())) opener_ = window()->focusWidget();
  Q_EMIT openChanged(true);  // first, so that the page makes room and the window need not grow
  show();
  orderFocus();
}

// A form's controls are made after the panel's, and would otherwise come last in the window.
void ReviewPanel::orderFocus() {
  QList<QWidget*> controls = formRow_->findChildren<QWidget*>();
  controls.removeIf([this](const QWidget* control) {
    return (control->focusPolicy() & Qt::TabFocus) == 0 || control->focusProxy() != nullptr ||
           control->window() != window();
  });
  controls.append(why_);
  QWidget* previous = close_;
  for (QWidget* control : controls + QList<QWidget*>{cancel_, apply_}) {
    setTabOrder(previous, control);
    previous = control;
  }
  controls.front()->setFocus();
}

void ReviewPanel::enter(Step step) {
  step_ = step;
  const bool previewed = step == Step::Ready || step == Step::Applying;
  const bool retry = request_.decision.action == Action::Retry;
  const bool hasOutcome = actsOnEvents(action_);
  if (step != Step::Applying) progress_->follow(nullptr);
  draft_->setHidden(step == Step::Done);
  receipt_->setVisible(step == Step::Done);
  outcome_->setVisible(previewed && hasOutcome);
  blank_->setHidden(previewed && hasOutcome);
  verdict_->setVisible(previewed && (retry || !request_.consequence.empty()));
  remaining_->hide();
  refusal_->hide();
  again_->setVisible(step == Step::Refused);
  buttons_->setHidden(step == Step::Applying);
  close_->setDisabled(step == Step::Applying);
  formRow_->setDisabled(step == Step::Applying);
  why_->setReadOnly(step == Step::Applying);
  if (!previewed) {
    arrivals_.cancel();
    request_.decision.expect.clear();
    frozen_->setText("Nothing changes until you have seen a preview and confirmed it.");
    pastCutoffRow_->hide();
    sideEffects_->hide();
    rights_->hide();
  }
  updateApply();
}

void ReviewPanel::startAgain() {
  pause_.stop();
  progress_->abandon();
  enter(Step::Previewing);
}

void ReviewPanel::preview() {
  startAgain();
  if (form_ != nullptr) form_->fill(request_.decision);
  buttons_->hide();
  progress_->follow(Jobs::of(session_).start(
      "Preview", this,
      [client = session_.client(), decision = request_.decision](const Progress& progress) {
        return client->preview(decision, progress);
      },
      [this](Preview found) { showPreview(std::move(found)); },
      [this](const QString& message) {
        refuse(form_ != nullptr ? "This would not pass yet." : "This cannot be done.", message);
      }));
}

void ReviewPanel::showPreview(Preview preview) {
  action_ = preview.action;
  clearance_ = preview.clearance;
  effect_ = preview.effect;
  lastEntry_ = preview.lastEntry;
  frozenAt_ = wallClockNow();
  request_.decision.expect = preview.token;
  title_->setText(reviewTitle(request_, &effect_));
  verdict_->setText(request_.consequence.empty() ? retryVerdict(effect_)
                                                 : qt(request_.consequence));
  harms_ = preview.sideEffects.any();
  outcome_->setOutcome(
      effect_, std::make_shared<const std::vector<ResultChange>>(std::move(preview.changes)), true);
  enter(Step::Ready);
  if (harms_) {
    sideEffects_->showMessage(
        Tone::Bad, "This changes how good records are read.",
        qt(describeSideEffects(preview.sideEffects)) + " So would new ones like them.");
  } else if (request_.decision.action == Action::Retry && preview.sideEffects.tried > 0) {
    sideEffects_->showMessage(Tone::Good, qt(describeSideEffects(preview.sideEffects)));
  }
  if (const QString whyNot = session_.whyNot(clearance_.role, clearance_.what); !whyNot.isEmpty()) {
    rights_->showMessage(Tone::Warning, whyNot);
  } else if (clearance_.needsSecondPerson) {
    rights_->showMessage(Tone::Accent, "This needs a second person.",
                         "It waits on Approvals until another approver answers.");
  }
  if (!actsOnEvents(action_) || request_.decision.request != 0) return;
  showFrozenSet(0);
  followStore();
}

void ReviewPanel::showFrozenSet(std::int64_t arrived) {
  QString later = "What arrives later is left as it is.";
  if (arrived > 0) {
    later = QString("The %1 that arrived since %2 pending.")
                .arg(qt(describeCount(arrived)), arrived == 1 ? "stays" : "stay");
  }
  frozen_->setText("Set frozen at " + session_.timeOfDay(frozenAt_) + ". " + later);
}

void ReviewPanel::showEvent(QShowEvent* event) {
  Card::showEvent(event);
  followStore();
}

void ReviewPanel::followStore() {
  if (step_ != Step::Ready || !isVisible()) return;
  const Decision& decision = request_.decision;
  const std::int64_t waiting = pendingFor(session_.status(), Reason::PastCutoff).count;
  pastCutoffRow_->setVisible(waiting > 0 && decision.action == Action::Approve);
  Cell note = cellOf(Reason::PastCutoff);
  note.text = qt("Past the cutoff, and not applied here: " + countOf(waiting, "event"));
  note.tone = Tone::Muted;
  pastCutoff_->setCell(note);
  if (!takesAllMatches(decision)) return;
  arrivals_.refresh(
      [client = session_.client(), later = arrivedSince()] { return client->countEntries(later); },
      [this](std::int64_t count) { showFrozenSet(count); },
      [this](const QString& message) { refusal_->showError(message); });
}

EntryFilter ReviewPanel::arrivedSince() const {
  EntryFilter later = request_.decision.filter;
  later.status = EntryStatus::Pending;
  later.after = lastEntry_;
  return later;
}

void ReviewPanel::offerRemaining(std::int64_t count) {
  const char* verb = request_.decision.action == Action::Retry ? "Retry" : "Review";
  remaining_->setText(qt(fmt::format("{} the remaining {}, which came during the review", verb,
                                     describeCount(count))));
  remaining_->setVisible(count > 0);
}

// The settings of a retry are the store's by now, so there is no form to fill in again.
void ReviewPanel::reviewRemaining() {
  const QString why = why_->toPlainText();
  review({{.action = request_.decision.action, .filter = arrivedSince()}, request_.subject});
  why_->setPlainText(why);
}

void ReviewPanel::updateApply() {
  const Action action = request_.decision.action;
  const bool explained = action == Action::Recompute || !why_->toPlainText().trimmed().isEmpty();
  apply_->setVisible(step_ == Step::Ready);
  const bool acts = !actsOnEvents(action_) || !effect_.changesNothing();
  const QString label = clearance_.needsSecondPerson ? "Ask a second person"
                        : actsOnEvents(action)       ? applyLabel(action, effect_)
                                                     : qt(request_.subject);
  apply_->setText(label + (harms_ && acts ? " anyway" : ""));
  apply_->setEnabled(step_ == Step::Ready && explained && acts &&
                     session_.readOnlyBecause().isEmpty() &&
                     session_.info().user.role >= clearance_.role);
}

void ReviewPanel::apply() {
  request_.decision.why = why_->toPlainText().trimmed().toStdString();
  why_->setFocus();
  enter(Step::Applying);
  progress_->follow(Jobs::of(session_).start(
      apply_->text(), this, session_.deciding(request_.decision),
      [this](const AuditRecord& record) { showReceipt(record); },
      [this](const QString& message) {
        const bool isUnknown = message.startsWith(qt(kOutcomeUnknown));
        refuse(isUnknown ? "The answer was lost." : "This was not applied.", message);
      }));
}

void ReviewPanel::showReceipt(const AuditRecord& record) {
  const bool focused = isAncestorOf(window()->focusWidget());
  title_->setText(receiptTitle(record));
  receipt_->setRecord(record);
  enter(Step::Done);
  if (focused) done_->setFocus();
  if (takesAllMatches(request_.decision)) {
    arrivals_.run([client = session_.client(),
                   later = arrivedSince()] { return client->countEntries(later); },
                  [this](std::int64_t count) { offerRemaining(count); },
                  [](const QString& /*message*/) {});  // the groups show them too
  }
  session_.poll();
  Q_EMIT decided();
}

void ReviewPanel::refuse(const QString& headline, const QString& message) {
  const bool cancelled = progress_->job() != nullptr && progress_->job()->cancelled();
  const Tone tone = step_ == Step::Applying ? Tone::Bad : Tone::Warning;
  enter(Step::Refused);
  cancelled ? refusal_->showMessage(Tone::Muted, message)
            : refusal_->showMessage(tone, headline, message);
  session_.poll();
}

void ReviewPanel::keyPressEvent(QKeyEvent* event) {
  event->matches(QKeySequence::Cancel) ? close_->click() : Card::keyPressEvent(event);
}

void ReviewPanel::dismiss() {
  startAgain();
  hide();
  Q_EMIT openChanged(false);
  if (opener_ && opener_->isVisible()) opener_->setFocus();
}

}  // namespace tidemark::ui

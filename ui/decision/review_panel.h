#pragma once

#include "ui/decision/decision_form.h"
#include "ui/decision/receipt_view.h"
#include "ui/decision/review_wording.h"
#include "ui/kit/card.h"

namespace tidemark::ui {

// The way to every decision: a preview of a frozen set, a reason, the job, and its receipt or its
// refusal. Hidden until there is something to review.
class ReviewPanel : public Card {
  Q_OBJECT

 public:
  static constexpr int kWidth = 504;

  explicit ReviewPanel(Session& session);

  // Takes ownership of `form`. While a decision is being applied, it only says so.
  void review(ReviewRequest request, DecisionForm* form = nullptr);

 Q_SIGNALS:
  void openChanged(bool open);
  void decided();
  void approvalsRequested();
  void entriesRequested(const tidemark::EntryFilter& filter);
  void eventsRequested(const tidemark::EventFilter& filter);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  enum class Step : std::uint8_t { Previewing, Ready, Applying, Refused, Done };

  [[nodiscard]] QWidget* makeDraft();
  void enter(Step step);
  void startAgain();
  void preview();
  void showPreview(Preview preview);
  void showFrozenSet(std::int64_t arrived);
  void followStore();
  [[nodiscard]] EntryFilter arrivedSince() const;
  void offerRemaining(std::int64_t count);
  void reviewRemaining();
  void updateApply();
  void apply();
  void showReceipt(const AuditRecord& record);
  void refuse(const QString& headline, const QString& message);
  void orderFocus();
  void dismiss();

  Session& session_;
  ReviewRequest request_;
  Step step_ = Step::Done;
  Action action_ = Action::Approve;  // of a request's approval, the one that was asked for
  Clearance clearance_;
  Effect effect_;
  bool harms_ = false;  // records that are counted now
  EntryId lastEntry_ = 0;
  Time frozenAt_;
  QTimer pause_;  // after an edit, before the next preview
  Query arrivals_;
  QPointer<QWidget> opener_;  // has the focus again afterwards

  Label* title_ = new Label({}, Tone::Text, TextSize::Large, QFont::DemiBold);
  QPushButton* close_;
  Label* frozen_ = new Label({}, Tone::Muted);

  QWidget* formRow_ = nullptr;
  DecisionForm* form_ = nullptr;
  Label* verdict_ = new Label({}, Tone::Text, TextSize::Medium, QFont::DemiBold);
  Banner* sideEffects_ = new Banner;
  Banner* rights_ = new Banner;
  OutcomeView* outcome_;
  QWidget* blank_ = new QWidget;
  StatusLabel* pastCutoff_ = new StatusLabel;
  QWidget* pastCutoffRow_ = nullptr;
  Banner* refusal_ = new Banner;
  QPushButton* again_;
  Label* whyHint_ = new Label({}, Tone::Muted);
  QPlainTextEdit* why_ = new QPlainTextEdit;
  JobBar* progress_ = new JobBar;
  QPushButton* cancel_;
  QPushButton* apply_;
  QWidget* buttons_ = nullptr;
  QWidget* draft_;
  ReceiptView* receipt_;
  QPushButton* remaining_;
  QPushButton* done_;
};

}  // namespace tidemark::ui

#include "ui/decision/receipt_view.h"

#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {

ReceiptView::ReceiptView(Session& session)
    : session_(session),
      outcome_(new OutcomeView(session)),
      exporter_(new Exporter(session)),
      export_(exporter_->button("Export old and new values", "changes",
                                [this] { return exportOf(session_.pipeline(), changes_); })),
      entries_(linkButton("Show its events")),
      buttons_(paddedRow({export_, entries_, nullptr}, 0, kPadding - 1)) {
  QSizePolicy keepsItsRoom = outcome_->sizePolicy();
  keepsItsRoom.setRetainSizeWhenHidden(true);
  outcome_->setSizePolicy(keepsItsRoom);
  exporter_->setContentsMargins(0, kGap, 0, 0);
  QWidget* scroll = scrolling(
      stackOf({paddedRow({facts_}, 0, 12), paddedWhileShown(error_), outcome_}, outcome_));
  fillWith(this, stackOf({scroll, exporter_, buttons_}, scroll));
  connect(entries_, &QPushButton::clicked, this, [this] {
    if (excludes_) {
      Q_EMIT eventsRequested({.set = EventSet::Excluded});
    } else {
      Q_EMIT entriesRequested({.decision = shown_});
    }
  });
}

void ReceiptView::setRecord(const AuditRecord& record) {
  std::vector<FactRow> facts{
      {"Decision", QString("%1, by %2 on %3")
                       .arg(QString::number(record.id), userText(describeDeciders(record)),
                            session_.dateTime(record.at))}};
  if (!record.why.empty()) facts.push_back({"Why", userProse(record.why, '\n')});
  if (!record.note.empty()) facts.push_back({"Note", userText(record.note)});
  if (record.undoneBy)
    facts.push_back({"Undone", QString("By decision %1").arg(*record.undoneBy), true});
  facts_->setFacts(std::move(facts));
  excludes_ = record.effect.excluded.count > 0;
  entries_->setText(excludes_ ? "Show excluded events" : "Show its events");
  entries_->setHidden((record.entries.empty() && !excludes_) || record.undoneBy ||
                      record.action == Action::SentToJob);
  if (std::exchange(shown_, record.id) == record.id) return;

  error_->hide();
  outcome_->hide();
  exporter_->dismiss();
  export_->setEnabled(false);
  export_->setVisible(actsOnEvents(record.action));
  if (!actsOnEvents(record.action)) return reading_.cancel();
  reading_.run(
      [client = session_.client(), id = record.id] {
        return std::make_shared<const std::vector<ResultChange>>(client->changesOf(id));
      },
      [this, effect = record.effect](const Changes& changes) {
        changes_ = changes;
        outcome_->setOutcome(effect, changes, false);
        outcome_->show();
        export_->setDisabled(changes->empty());
      },
      [this](const QString& message) {
        shown_ = 0;
        error_->showError(message);
      });
}

}  // namespace tidemark::ui

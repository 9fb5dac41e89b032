#include "ui/review/entry_card.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"

namespace tidemark::ui {

EntryCard::EntryCard(const Session& session)
    : PayloadCard("Payload"),
      session_(session),
      trace_(addButton("Trace")),
      amend_(addButton("Amend…")) {
  connect(trace_, &QPushButton::clicked, this, [this] { Q_EMIT traceRequested(*entry_.eventId); });
  connect(amend_, &QPushButton::clicked, this, [this] { Q_EMIT amendRequested(entry_); });
  forbid(amend_, session.whyNot(Role::Operator, "decide"));
  setEntry(nullptr);
}

void EntryCard::setEntry(const Entry* entry) {
  if (entry == nullptr) {
    setHint("Select an entry to see its payload and why it is held.");
    return;
  }
  entry_ = *entry;
  setNote(userText(entry_.eventId.value_or("")));
  const QString hidden = session_.whyNot(Role::Operator, "see payloads");
  setContent({entry_.payload, entry_.amendedPayload,
              hidden.isEmpty() ? userText(entry_.detail) : hidden, factsOfEntry()});
  trace_->setVisible(entry_.eventId.has_value());
  amend_->setVisible(entry_.status == EntryStatus::Pending && entry_.reason != Reason::Expired);
}

std::vector<FactRow> EntryCard::factsOfEntry() const {
  std::vector<FactRow> facts;
  if (entry_.window) {
    facts.push_back(
        {session_.pipeline().window.slide ? "First window" : "Window",
         session_.span(*entry_.window) + (entry_.key ? ", " + keyText(*entry_.key) : "")});
  } else if (entry_.key) {
    facts.push_back({"Key", keyText(*entry_.key)});
  }
  if (entry_.arrivedAt) facts.push_back({"Arrived", session_.dateTime(*entry_.arrivedAt)});
  const Health& health = session_.status().health;
  if (entry_.window && health.watermark && entry_.status == EntryStatus::Pending) {
    const Time cutoff = entry_.window->to + session_.pipeline().lateness.cutoff;
    const bool passed = health.frontiers.stageOf(*entry_.window) >= Stage::PastCutoff;
    facts.push_back(
        {"Cutoff", passed ? "Passed; a change needs approval"
                          : session_.minute(cutoff) +
                                qt(", in " + describeDuration(cutoff - *health.watermark))});
  }
  facts.push_back({"Source", userText(entry_.origin)});
  QString summary = QString("%1, %2").arg(entry_.id).arg(cellOf(entry_.status).text.toLower());
  if (entry_.decision) summary += QString("; last changed by decision %1").arg(*entry_.decision);
  facts.push_back({"Entry", summary});
  return facts;
}

}  // namespace tidemark::ui

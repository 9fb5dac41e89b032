#include "ui/review/trace_page.h"

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"
#include "ui/payload/payload_card.h"

namespace tidemark::ui {
namespace {

constexpr std::size_t kCopiesAtATime = 20;
constexpr int kCopyCardHeight = 300;

bool isCounted(const TracedCopy& copy) {
  return copy.entry ? copy.entry->status == EntryStatus::Applied
                    : copy.fate == Fate::OnTime || copy.fate == Fate::Late;
}

QString fateText(const TracedCopy& copy) {
  if (copy.entry) {
    return cellOf(copy.entry->reason).text + ", " + cellOf(copy.entry->status).text.toLower();
  }
  switch (copy.fate) {
    case Fate::OnTime: return "On time, counted";
    case Fate::Late: return "Late, counted";
    case Fate::Duplicate: return "Duplicate, not counted";
    case Fate::Filtered: return "Left out by the filter";
    default: return qt(nameOf(copy.fate));
  }
}

std::vector<FactRow> factsOfCopy(const TracedCopy& copy, const Session& session) {
  std::vector<FactRow> facts;
  if (copy.eventTime) facts.push_back({"Event time", session.dateTime(*copy.eventTime)});
  if (copy.arrivedAt) facts.push_back({"Arrived", session.dateTime(*copy.arrivedAt)});
  if (copy.windowKey) {
    facts.push_back(
        {"Window", session.span(copy.windowKey->window) + ", " + keyText(copy.windowKey->key)});
  }
  if (copy.revision) {
    facts.push_back({"Revision", QString("%1 (%2), written %3")
                                     .arg(QString::number(copy.revision->number),
                                          cellOf(copy.revision->kind).text.toLower(),
                                          session.dateTime(copy.revision->emittedAt))});
  }
  if (copy.decision) {
    facts.push_back({"Decision", QString("%1, by %2: %3")
                                     .arg(QString::number(copy.decision->id),
                                          userText(describeDeciders(*copy.decision)),
                                          userProse(copy.decision->why, '\n'))});
  }
  facts.push_back({"Source", userText(copy.origin)});
  return facts;
}

}  // namespace

TracePage::TracePage(Session& session) : ConsolePage(session), more_(secondaryButton({})) {
  QPushButton* again = secondaryButton("Trace again", "refresh");
  summary_->buttons()->addWidget(again);
  auto* list = new QWidget;
  auto* listed = new QVBoxLayout(list);
  listed->setContentsMargins({});
  cards_->setSpacing(kGap);
  listed->addLayout(cards_, 1);
  listed->addWidget(more_, 0, Qt::AlignHCenter);
  listed->addStretch();
  more_->hide();

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(kGap);
  layout->addWidget(summary_);
  layout->addWidget(scrolling(list), 1);
  connect(again, &QPushButton::clicked, this, &TracePage::trace);
  connect(more_, &QPushButton::clicked, this, &TracePage::addCards);
}

void TracePage::reveal(const Destination& destination) {
  const auto* request = std::get_if<TraceRequest>(&destination);
  if (request == nullptr) return;
  eventId_ = request->eventId;
  copies_.clear();
  while (!cards_->isEmpty()) delete cards_->itemAt(0)->widget();
  more_->hide();
  trace();
}

void TracePage::refresh() {
  if (tracedAt_ != std::pair(session().status().lastAudit, session().zone().name())) trace();
}

void TracePage::trace() {
  if (eventId_.empty()) return;
  tracedAt_ = {session().status().lastAudit, session().zone().name()};
  summary_->showMessage(Tone::Muted, "Tracing " + userText(eventId_) + "…");
  tracing_.run([client = session().client(), id = eventId_] { return client->trace(id); },
               [this](std::vector<TracedCopy> copies) { showCopies(std::move(copies)); },
               [this](const QString& message) { summary_->showError(message); });
}

void TracePage::showCopies(std::vector<TracedCopy> copies) {
  copies_ = std::move(copies);
  while (!cards_->isEmpty()) delete cards_->itemAt(0)->widget();
  addCards();
  const QString id = userText(eventId_);
  if (const std::string limit = describeTraceLimit(session().pipeline());
      copies_.empty() && !limit.empty())
    return summary_->showMessage(Tone::Muted, "No entry has the id " + id + ".", qt(limit));
  if (copies_.empty()) {
    summary_->showMessage(Tone::Warning, "No record has the id " + id + ".",
                          "Ids must match exactly; one of several fields has “/” between them. The "
                          "event may not have arrived, or its window may have expired.");
    return;
  }
  const std::int64_t counted = std::ranges::count_if(copies_, isCounted);
  QString headline = id + (counted == 0 ? " is not counted." : " is counted once.");
  if (counted > 1) headline = id + qt(" is counted " + countOf(counted, "time") + ".");
  summary_->showMessage(counted == 1 ? Tone::Good : Tone::Warning, headline,
                        qt(countOf(std::ssize(copies_), "record") + " carried this id."));
}

void TracePage::addCards() {
  const auto shown = static_cast<std::size_t>(cards_->count());
  const std::size_t end = std::min(shown + kCopiesAtATime, copies_.size());
  for (std::size_t at = shown; at < end; ++at) cards_->addWidget(cardOf(copies_[at], at + 1));
  more_->setVisible(end < copies_.size());
  more_->setText(
      qt("Show more of the other " + describeCount(std::ssize(copies_) - cards_->count())));
}

QWidget* TracePage::cardOf(const TracedCopy& copy, std::size_t number) {
  auto* card = new PayloadCard(QString("Record %1 of %2").arg(number).arg(copies_.size()));
  card->setMinimumHeight(kCopyCardHeight);
  card->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
  card->setNote(fateText(copy));
  card->setContent({copy.payload, copy.entry ? copy.entry->amendedPayload : std::nullopt,
                    userText(copy.story), factsOfCopy(copy, session())});
  const auto link = [&](const QString& text, const Destination& destination) {
    connect(card->addButton(text), &QPushButton::clicked, this,
            [this, destination] { Q_EMIT navigate(destination); });
  };
  if (copy.entry) link("Open in Quarantine", EntryFilter{.text = eventId_});
  if (copy.windowKey)
    link("Open its result", ResultFilter{copy.windowKey->window, matchOf(copy.windowKey->key)});
  return card;
}

}  // namespace tidemark::ui

#include "ui/events/events_page.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/events/event_table.h"
#include "ui/kit/checked_table.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"
#include "ui/payload/breakdown_card.h"
#include "ui/payload/payload_card.h"
#include "ui/payload/where_box.h"

namespace tidemark::ui {

EventsPage::EventsPage(Session& session)
    : ReviewPage(session),
      text_(searchBox("Search events")),
      set_(filterBox("Which events")),
      times_(new RangePicker(session, this)),
      keys_(new KeyPicker(session, this)),
      where_(new WhereBox),
      events_(new EventTable(session, *progress_, this)),
      table_(new CheckedTable(events_, "Events")),
      exclude_(secondaryButton({})),
      payload_(new PayloadCard("Payload")),
      breakdown_(new BreakdownCard(session, EventFilter())) {
  arrange(makeFilterCard(), split("events", makeEventCard(), payload_, 200), breakdown_);
  showAside(false);
  connect(payload_->addButton("Trace"), &QPushButton::clicked, this, [this] {
    if (const CountedEvent* event = currentEvent(); event != nullptr && event->eventId)
      Q_EMIT navigate(TraceRequest{*event->eventId});
  });
  connect(breakdown_, &BreakdownCard::closeRequested, this, [this] { showAside(false); });
  connect(breakdown_, &BreakdownCard::valueChosen, where_, &WhereBox::narrow);
  connect(breakdown_, &BreakdownCard::fieldsFound, where_, &WhereBox::setFields);
  followSelection();
}

QWidget* EventsPage::makeFilterCard() {
  set_->addItems({"In the results", "Counted late", "Excluded"});
  text_->setPlaceholderText("Id or payload");
  typing_.setSingleShot(true);
  typing_.setInterval(kPauseAfterTyping);
  auto* exporter = new Exporter(session());
  QPushButton* save = exporter->button("Export all", "events", [this]() -> Export {
    return [client = session().client(), pipeline = session().pipeline(), filter = chosenFilter()](
               std::ostream& out, Format format, const Progress& progress) {
      Listing<CountedEvent> listing(out, format, pipeline);
      client->events(filter, -1, [&](const CountedEvent& event) { listing.add(event); }, progress);
      return listing.finish();
    };
  });
  QPushButton* again = iconButton("refresh", "Search again");
  QPushButton* clear = linkButton("Clear");
  othersRow_ = paddedRow({others_, clear, nullptr}, 0, 4);
  connect(text_, &QLineEdit::textEdited, &typing_, qOverload<>(&QTimer::start));
  connect(&typing_, &QTimer::timeout, this, &EventsPage::search);
  connect(set_, &QComboBox::activated, this, &EventsPage::search);
  connect(times_, &RangePicker::changed, this, &EventsPage::search);
  connect(keys_, &KeyPicker::changed, this, &EventsPage::search);
  connect(where_, &WhereBox::changed, this, &EventsPage::search);
  connect(again, &QPushButton::clicked, this, &EventsPage::search);
  connect(clear, &QPushButton::clicked, this, [this] {
    arrival_ = {};
    search();
  });
  auto* card = new Card;
  card->body()->addWidget(
      stackOf({paddedRow({times_->box(), keys_->box(), set_, text_, nullptr, again, save}), where_,
               othersRow_, exporter}));
  return card;
}

QWidget* EventsPage::makeEventCard() {
  QPushButton* breakDown = linkButton("Break down…");
  QWidget* footer = paddedRow({count_, breakDown, nullptr, exclude_}, 0, 0);
  footer->setFixedHeight(46);
  table_->setOptionalColumns({2, 5});
  table_->setMinimumHeight(table_->heightFor(3));
  connect(breakDown, &QPushButton::clicked, this, [this] { showAside(true); });
  connect(exclude_, &QPushButton::clicked, this, &EventsPage::exclude);
  connect(table_, &TableView::selectionUpdated, this, &EventsPage::followSelection);
  connect(events_, &PagedModel::updated, this, &EventsPage::followSelection);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          &EventsPage::showPayload);
  auto* card = new Card;
  card->body()->addWidget(stackOf({paddedWhileShown(progress_, kGap),
                                   paddedWhileShown(message_, kGap), table_, divider(), footer},
                                  table_));
  return card;
}

EventFilter EventsPage::chosenFilter() const {
  return {static_cast<EventSet>(set_->currentIndex()), times_->range(),     arrival_, keys_->key(),
          text_->text().trimmed().toStdString(),       where_->expression()};
}

void EventsPage::reveal(const Destination& destination) {
  const auto* filter = std::get_if<EventFilter>(&destination);
  if (filter == nullptr) return;
  set_->setCurrentIndex(static_cast<int>(filter->set));
  times_->setRange(filter->eventTime);
  keys_->setKey(filter->key);
  text_->setText(qt(filter->text));
  where_->setExpression(filter->where);
  arrival_ = filter->arrival;
  search();
}

// A search may read every raw record, so new records alone do not start it again.
void EventsPage::refresh() {
  keys_->loadChoices();
  if (!typing_.isActive() &&
      (searched_ != chosenFilter() || searchedAfter_ != session().status().lastAudit))
    search();
  breakdown_->refresh();
  update();  // for a new time zone
}

void EventsPage::search() {
  searched_ = chosenFilter();
  searchedAfter_ = session().status().lastAudit;
  others_->setText("Only events by arrival: " + session().span(arrival_));
  othersRow_->setHidden(arrival_ == TimeRange());
  message_->hide();
  table_->setEmptyText("Searching…");
  events_->search(*searched_, [this](const QString& message, bool failed) {
    table_->setEmptyText(failed ? "The search failed" : "No events match",
                         failed ? "" : "Widen the filter.");
    if (!message.isEmpty()) message_->showMessage(failed ? Tone::Bad : Tone::Muted, message);
    followSelection();
  });
  breakdown_->setScope(*searched_);
}

const CountedEvent* EventsPage::currentEvent() const {
  const QModelIndex current = table_->currentIndex();
  return table_->selectionModel()->isSelected(current) ? events_->rowAt(current.row()) : nullptr;
}

void EventsPage::followSelection() {
  const std::int64_t selected = table_->selectedCount();
  const std::int64_t rows = events_->rowCount();
  std::string count = countOf(rows, "event");
  if (progress_->job() != nullptr) {
    count += " so far";
  } else if (!events_->isWhole()) {
    count = "The first " + count;
  }
  count_->setText(
      qt(selected > 0 ? fmt::format("{}; {} selected", count, describeCount(selected)) : count));
  const bool searches = searched_ && (!searched_->where.empty() || !searched_->text.empty());
  exclude_->setText(selected > 0 ? qt("Exclude " + countOf(selected, "event") + "…")
                                 : "Exclude all matches…");
  exclude_->setVisible(rows > 0 && searched_->set != EventSet::Excluded &&
                       (selected > 0 || searches));
  showPayload();
}

void EventsPage::showPayload() {
  const CountedEvent* event = currentEvent();
  if (event == nullptr) return payload_->setHint("Select an event to see its payload.");
  QString headline =
      event->fate == Fate::Late ? "Counted late, before its window closed." : "Counted on time.";
  if (event->entry)
    headline = QString("Applied from quarantine, where it is entry %1.").arg(*event->entry);
  if (event->excludedBy)
    headline = QString("Excluded by decision %1, and in no result.").arg(*event->excludedBy);
  payload_->setNote(userText(event->eventId.value_or("")));
  payload_->setContent({event->payload,
                        std::nullopt,
                        headline,
                        {{"Key", keyText(event->key)},
                         {"Event time", session().dateTime(event->eventTime)},
                         {"Source", userText(event->origin)}}});
}

void EventsPage::exclude() {
  if (table_->selectedCount() == 0)
    return panel()->review({{.action = Action::Exclude, .events = *searched_}});
  events_->readRows(table_->selectedRanges(), [this](const std::vector<CountedEvent>& selected) {
    Decision decision{.action = Action::Exclude};
    for (const CountedEvent& event : selected) decision.records.push_back(event.record);
    panel()->review({decision});
  });
}

}  // namespace tidemark::ui

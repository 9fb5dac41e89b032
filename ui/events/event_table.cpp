#include "ui/events/event_table.h"

#include <deque>

#include "engine/api/wording.h"
#include "engine/base/mutex.h"
#include "ui/core/review_cells.h"

namespace tidemark::ui {
namespace {

enum class EventColumn : std::uint8_t {
  AsFound,
  ByEventId,
  ByEventTime,
  ByArrival,
  ByKey,
  ByAmount
};

Cell countedCell(const CountedEvent& event) {
  if (event.excludedBy) return {"Excluded", Tone::Text, Shape::Cross, Tone::Warning};
  if (event.entry) return {"From quarantine", Tone::Text, Shape::Triangle, Tone::Accent};
  return event.fate == Fate::Late ? Cell{"Late", Tone::Text, Shape::Diamond, Tone::Warning}
                                  : Cell{"On time", Tone::Muted, Shape::Dot, Tone::Good};
}

std::vector<EventTable::Field> eventFields(const Session* session) {
  using enum EventColumn;
  return {
      {{"Event id", 0, false, sortBy(ByEventId)},
       [](const CountedEvent& event) {
         return event.eventId ? Cell{.text = userText(*event.eventId), .mono = true} : absentCell();
       }},
      {{"Event time", 96, false, sortBy(ByEventTime)},
       [=](const CountedEvent& event) { return mutedCell(session->dateTime(event.eventTime)); }},
      {{"Arrived", 96, false, sortBy(ByArrival)},
       [=](const CountedEvent& event) {
         return event.arrivedAt ? mutedCell(session->dateTime(*event.arrivedAt)) : absentCell();
       }},
      {{keyTitle(session->pipeline()), 0, false, sortBy(ByKey)},
       [](const CountedEvent& event) { return mutedCell(keyText(event.key)); }},
      {{"Amount", 64, true, sortBy(ByAmount)},
       [units = Units(session->pipeline())](const CountedEvent& event) {
         return amountCell(event.amount, units, event.key);
       }},
      {{"Counted", 64}, countedCell},
  };
}

bool comesBefore(const CountedEvent& a, const CountedEvent& b, EventColumn column) {
  switch (column) {
    case EventColumn::ByEventId: return a.eventId < b.eventId;
    case EventColumn::ByEventTime: return a.eventTime < b.eventTime;
    case EventColumn::ByArrival: return a.arrivedAt < b.arrivedAt;
    case EventColumn::ByKey: return a.key < b.key;
    case EventColumn::ByAmount: return a.amount < b.amount;
    default: return false;
  }
}

}  // namespace

// The search adds to it while the table reads it, each on a thread of its own.
struct EventTable::Found {
  void add(const CountedEvent& event) {
    const MutexLock lock(mutex);
    events.push_back(event);
  }

  std::int64_t size() {
    const MutexLock lock(mutex);
    return std::ssize(events);
  }

  void read(Sort sort, Page page, const Visitor<CountedEvent>& visit) {
    const MutexLock lock(mutex);
    std::vector<const CountedEvent*> order;
    order.reserve(events.size());
    for (const CountedEvent& event : events) order.push_back(&event);
    std::ranges::stable_sort(order, [&](const CountedEvent* a, const CountedEvent* b) {
      return comesBefore(sort.descending ? *b : *a, sort.descending ? *a : *b,
                         static_cast<EventColumn>(sort.key));
    });
    for (auto at = page.offset; at < std::min(std::ssize(order), page.offset + page.limit); ++at)
      visit(*order[at]);
  }

  Mutex mutex;
  std::deque<CountedEvent> events ABSL_GUARDED_BY(mutex);
};

EventTable::EventTable(Session& session, JobBar& progress, QObject* parent)
    : PagedTable(
          eventFields(&session),
          [](const CountedEvent& event) { return std::to_string(event.record); }, parent),
      session_(session),
      progress_(progress) {
  constexpr Duration kShowEvery{200};
  showing_.setInterval(kShowEvery);
  connect(&showing_, &QTimer::timeout, this, &PagedModel::refresh);
}

void EventTable::search(const EventFilter& filter,
                        const std::function<void(const QString&, bool failed)>& ended) {
  const auto found = std::make_shared<Found>();
  const auto finish = [this, ended](const QString& message, bool failed) {
    showing_.stop();
    progress_.follow(nullptr);
    refresh();
    ended(message, failed);
  };
  isWhole_ = false;
  progress_.abandon();
  setSource({[found] { return std::min(found->size(), kMostRows); },
             std::bind_front(&Found::read, found)});
  showing_.start();
  progress_.follow(Jobs::of(session_).start(
      "Search", this,
      [client = session_.client(), filter, found](const Progress& progress) {
        return client->events(filter, kMostRows + 1, std::bind_front(&Found::add, found), progress);
      },
      [this, found, finish](const EventSearch& search) {
        isWhole_ = found->size() <= kMostRows;
        finish(search.expiredBefore
                   ? qt(describeExpired(session_.minute(*search.expiredBefore).toStdString()))
                   : "",
               false);
      },
      [this, finish](const QString& message) {
        const bool cancelled = progress_.job()->cancelled();
        finish(cancelled ? "The search was cancelled. These are the events that it had found."
                         : message,
               !cancelled);
      }));
}

}  // namespace tidemark::ui

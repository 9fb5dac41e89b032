#include "ui/review/entry_table.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"

namespace tidemark::ui {
namespace {

Cell latenessCell(const Entry& entry) {
  if (!entry.eventTime || !entry.arrivedAt) return absentCell();
  return mutedCell(qt(describeDuration(*entry.arrivedAt - *entry.eventTime)));
}

std::vector<EntryTable::Field> entryFields(const Session* session) {
  using enum EntryColumn;
  const auto timeCell = [session](const std::optional<Time>& time) {
    return time ? mutedCell(session->dateTime(*time)) : absentCell();
  };
  return {
      {{"Event id", 0, false, sortBy(ByEventId)},
       [](const Entry& entry) {
         return entry.eventId ? Cell{.text = userText(*entry.eventId), .mono = true} : absentCell();
       }},
      {{"Event time", 96, false, sortBy(ByEventTime)},
       [=](const Entry& entry) { return timeCell(entry.eventTime); }},
      {{"Arrived", 96, false, sortBy(ByArrival)},
       [=](const Entry& entry) { return timeCell(entry.arrivedAt); }},
      {{"Late by", 64, true, sortBy(ByLateness)}, latenessCell},
      {{keyTitle(session->pipeline()), 0, false, sortBy(ByKey)},
       [](const Entry& entry) {
         return entry.key ? mutedCell(keyText(*entry.key)) : absentCell();
       }},
      {{"Amount", 64, true, sortBy(ByAmount)},
       [units = Units(session->pipeline())](const Entry& entry) {
         return amountCell(entry.amount, units, entry.key.value_or(""));
       }},
      {{"Reason", 64, false, sortBy(ByReason)},
       [=](const Entry& entry) { return cellOf(groupedReason(entry, session->status())); }},
      {{"Status", 64, false, sortBy(ByStatus)},
       [](const Entry& entry) { return cellOf(entry.status); }},
  };
}

}  // namespace

EntryTable::EntryTable(Session& session, QObject* parent)
    : PagedTable(
          entryFields(&session), [](const Entry& entry) { return std::to_string(entry.id); },
          parent),
      session_(session) {}

void EntryTable::load(const EntryFilter& filter) {
  const auto client = session_.client();
  setSource({[=] { return client->countEntries(filter); },
             [=](Sort sort, Page page, const Visitor<Entry>& visit) {
               client->entries(filter, sort.as<EntryColumn>(), page, visit);
             }});
}

Reason groupedReason(const Entry& entry, const Status& status) {
  const bool overtaken = entry.reason == Reason::TooLate && entry.status == EntryStatus::Pending &&
                         entry.window &&
                         status.health.frontiers.stageOf(*entry.window) >= Stage::PastCutoff;
  return overtaken ? Reason::PastCutoff : entry.reason;
}

bool suits(Action action, Reason reason) {
  switch (action) {
    case Action::Approve: return reason == Reason::TooLate || reason == Reason::Future;
    case Action::Retry: return reason == Reason::Invalid;
    default: return action == Action::Reject;
  }
}

}  // namespace tidemark::ui

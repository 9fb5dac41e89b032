#include "engine/store/quarantine/entry_row.h"

namespace tidemark {

std::optional<HashedId> EntryRow::hashOf(std::string_view eventId) const {
  if (eventId.empty()) return std::nullopt;
  return HashedId::of(eventId, key ? std::string_view(*key) : "", amount.value_or(Decimal()));
}

const HeldEvent& EntryRow::asEvent(HeldEvent& event) const {
  event.entry = id;
  event.key = *key;
  event.time = *eventTime;
  event.amount = amount.value_or(Decimal());
  event.value = distinct.empty() ? std::nullopt : std::optional(hash128(distinct));
  event.measures = measures;
  return event;
}

void EntryRow::readFrom(const Record& record) {
  static const Record kBlank;
  const Record& event = record.kind == RecordKind::Heartbeat ? kBlank : record;
  eventTime = record.eventTime;
  if (event.key.empty()) {
    key.reset();
  } else {
    key = event.key;
  }
  amount = event.amount;
  cause = record.cause;
  distinct = event.distinct;
  measures = event.measures;
}

}  // namespace tidemark

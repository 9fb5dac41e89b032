#include "engine/flink/record_rules.h"

#include "engine/domain/arrival_time.h"
#include "engine/domain/currency.h"

namespace tidemark {

void JobRecordRules::settle(Record& record, RawRecord& raw, Time now) const {
  record.arrival = arrivalOfMessage(record, raw, now + maxFuture_).value_or(now);
  record.arrivalRepeat = {};
  RepeatedTimes().decide(record, raw, maxFuture_);
  if (record.kind != RecordKind::Event || !record.showsCurrency()) return;
  // The decoder has held the amount's own currency against such a unit.
  if (record.currency.empty() && isCurrencySpelling(units_.of(record.key))) return;
  record.kind = RecordKind::Invalid;
  record.amount.reset();
  record.cause = kCurrencyUnknown;
}

}  // namespace tidemark

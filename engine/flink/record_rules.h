#pragma once

#include "engine/domain/batch.h"
#include "engine/domain/units.h"

namespace tidemark {

// What the engine decides from the order of all records, the job must decide from each record
// alone.
class JobRecordRules {
 public:
  static constexpr std::string_view kCurrencyUnknown =
      "it shows a currency, and on Flink fields.currency must say which one is counted";

  explicit JobRecordRules(const Pipeline& pipeline)
      : units_(pipeline), maxFuture_(pipeline.watermark.maxFuture) {}

  // Of a decoded record: gives it its arrival, and makes it invalid if it could mix currencies.
  void settle(Record& record, RawRecord& raw, Time now) const;
  [[nodiscard]] bool isFuture(const Record& settled) const {
    return settled.hasUsableTime() && *settled.eventTime > *settled.arrival + maxFuture_;
  }

 private:
  Units units_;
  Duration maxFuture_;
};

}  // namespace tidemark

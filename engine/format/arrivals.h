#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "engine/domain/arrival_time.h"
#include "engine/domain/batch.h"

namespace tidemark {

struct ArrivalRules {
  Time readAt;  // the time of reading
  Duration maxFuture{};
  bool madeUp = false;  // so its arrival times are believed, however far ahead

  [[nodiscard]] static ArrivalRules of(const Dialect& dialect, const Pipeline& pipeline,
                                       Time readAt) {
    return {readAt, pipeline.watermark.maxFuture,
            dialect.conventions.madeUp || dialect.rules == ReadingRules::Format1};
  }
  [[nodiscard]] bool canBeTrue(Time arrival) const {
    return madeUp || arrival <= readAt + maxFuture;
  }
  // For each record, in the order of its input, before anything else looks at its times.
  void resolveTimes(Record& record, RawRecord& raw, RepeatedTimes& repeated) const {
    if (record.arrival && !canBeTrue(*record.arrival)) record.arrival.reset();
    repeated.decide(record, raw, maxFuture);
  }

  // When a record arrives, going by itself alone. Nothing if it arrives with the one before it.
  [[nodiscard]] std::optional<Time> ownArrival(const Record& record) const {
    if (record.arrival) return record.arrival;
    if (record.eventTime && *record.eventTime <= readAt + maxFuture) return record.eventTime;
    return std::nullopt;
  }
};

// Decides when each record arrives, for records in the order of replay. It holds batches back
// while one of their records might be wild, so the outcome does not depend on where batches end.
class Arrivals {
 public:
  // `timed` is whether the input is known to have arrival times.
  Arrivals(std::optional<Time> clock, bool timed, RepeatedTimes before = {})
      : clock_(clock), timed_(timed), repeated_(before) {}

  void add(std::unique_ptr<Batch> batch, ArrivalRules rules);
  // The next batch whose arrivals are decided, or null. Without `moreFollows`, none is held back.
  [[nodiscard]] std::unique_ptr<Batch> take(bool moreFollows);

  [[nodiscard]] std::optional<Time> clock() const { return clock_; }

 private:
  struct Held {
    std::unique_ptr<Batch> batch;
    ArrivalRules rules;
  };
  enum class Verdict : std::uint8_t { Tame, Wild, Unknown };

  bool decide(Record& record, const ArrivalRules& rules, bool moreFollows);
  void advanceClock(Time time);
  [[nodiscard]] Verdict judge(Time time, Duration maxFuture) const;

  std::optional<Time> clock_;
  bool timed_;
  RepeatedTimes repeated_;
  std::deque<Held> held_;
  std::size_t next_ = 0;  // the first undecided record of the first batch
};

}  // namespace tidemark

#pragma once

#include <optional>
#include <tuple>

#include "engine/domain/record.h"

namespace tidemark {

// How a record's two times bear on each other.

// A time before 1980 beside a later event was never set, or is in another unit.
[[nodiscard]] constexpr bool isUnsetArrival(Time arrival, std::optional<Time> eventTime) {
  constexpr Time k1980 = fromMillis(315'532'800'000);
  return arrival < k1980 && eventTime >= k1980;
}

// Whether a local time that occurs twice is meant as the second: that is no further from `near`.
[[nodiscard]] constexpr bool isSecondNearer(Time first, Recurrence repeat, Time near) {
  return near - first >= first + repeat - near;
}

// The same for an event time, which cannot lie far ahead of its arrival.
[[nodiscard]] constexpr bool isSecondByArrival(const Record& record, Time arrival,
                                               Duration maxFuture) {
  return isSecondNearer(*record.eventTime, record.eventRepeat, arrival) &&
         *record.eventTime + record.eventRepeat <= arrival + maxFuture;
}

// Decides the local times that occur twice, for records in the order of their input.
struct RepeatedTimes {
  std::optional<Time> lastEvent;
  std::optional<Time> lastArrival;

  void decide(Record& record, RawRecord& raw, Duration maxFuture) {
    if (record.arrival && record.arrivalRepeat != Recurrence()) {
      const std::optional<Time> before = lastArrival ? lastArrival : lastEvent;
      if (before && isSecondNearer(*record.arrival, record.arrivalRepeat, *before)) {
        *record.arrival += record.arrivalRepeat;
      }
    }
    if (record.eventRepeat != Recurrence()) {
      raw.secondOccurrence =
          record.arrival
              ? isSecondByArrival(record, *record.arrival, maxFuture)
              : lastEvent && isSecondNearer(*record.eventTime, record.eventRepeat, *lastEvent);
      if (raw.secondOccurrence) *record.eventTime += record.eventRepeat;
    }
    if (record.eventTime) lastEvent = record.eventTime;
    if (record.arrival) lastArrival = record.arrival;
  }

  static auto packed(auto& self) { return std::tie(self.lastEvent, self.lastArrival); }
};

// Of a record from Kafka: the payload's arrival time, or else Kafka's timestamp, if it can be true.
[[nodiscard]] inline std::optional<Time> statedArrival(const Record& record, const RawRecord& raw,
                                                       Time latestPlausible) {
  const bool stamped = raw.timestamp && *raw.timestamp <= latestPlausible &&
                       !isUnsetArrival(*raw.timestamp, record.eventTime);
  if (!record.arrival || *record.arrival > latestPlausible)
    return stamped ? raw.timestamp : std::nullopt;
  const bool isSecond = record.arrivalRepeat != Recurrence() && stamped &&
                        isSecondNearer(*record.arrival, record.arrivalRepeat, *raw.timestamp);
  return *record.arrival + (isSecond ? record.arrivalRepeat : Recurrence());
}

// When such a record arrives, going by itself alone.
[[nodiscard]] inline std::optional<Time> arrivalOfMessage(const Record& record,
                                                          const RawRecord& raw,
                                                          Time latestPlausible) {
  if (const std::optional<Time> stated = statedArrival(record, raw, latestPlausible)) return stated;
  return record.eventTime <= latestPlausible ? record.eventTime : std::nullopt;
}

}  // namespace tidemark

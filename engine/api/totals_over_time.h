#pragma once

#include <array>
#include <map>
#include <vector>

#include "engine/domain/query.h"

// Results added up for a chart.

namespace tidemark {

struct TotalsRequest {
  ResultFilter filter;
  int maxBars = 0;
  // By default, or if this one has no results, the unit with the most events.
  std::optional<std::string> unit;
  std::optional<DistinctId> distinct;  // to count for each bar, which takes longer
};

// The results whose windows start in `span`. Sliding windows overlap, so of those it holds only the
// one that starts with it.
struct TotalsBar {
  TimeRange span;
  TimeRange events;  // the times that it covers, which differ from `span` if windows slide
  std::array<Totals, kNames<ResultState>.size()> byState;  // without distinct counts
  std::optional<std::int64_t> distinct;  // if it was asked for, and its values have not expired

  [[nodiscard]] Totals all() const { return byState[0] + byState[1] + byState[2]; }
};

struct TotalsOverTime {
  Duration step{};
  std::vector<TotalsBar> bars;      // by time, with no gap: one with no results is all zero
  std::int64_t recordsArrived = 0;  // what ArrivalTotals has to read for the same range
  std::vector<std::string> units;   // all that the results have; empty if there are no units
  std::string unit;                 // the one that the bars are of
};

// What windows of arrival time would have shown: each readable event but the duplicates, at the
// time that it came, whether or not it was quarantined. It is read from the raw records, and
// remembers how far, so that following a live store reads only what is new.
struct ArrivalTotals {
  ResultFilter filter;  // its states are ignored
  Duration step{};      // of the bars that it is for

  std::map<Time, Totals> byStart;  // in pieces that no bar's edge cuts
  Time knownFrom = kDistantPast;   // the raw records before it have been deleted
  RecordNumber readUpTo = 0;
  Time clock = kDistantPast;  // at that record

  [[nodiscard]] Totals in(TimeRange range) const {
    Totals sum;
    for (auto piece = byStart.lower_bound(range.from); piece != byStart.lower_bound(range.to);
         ++piece) {
      sum += piece->second;
    }
    return sum;
  }
};

}  // namespace tidemark

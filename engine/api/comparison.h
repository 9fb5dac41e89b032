#pragma once

#include "engine/api/roll_up.h"
#include "engine/domain/decision.h"

// Results as they were beside results as they are, and the cause of each difference.

namespace tidemark {

struct CompareRequest {
  // Its `asOf` is the earlier time. Without one, each result is compared with its first final
  // revision. Its states are ignored. A session counts where it begins.
  ResultFilter filter;
  std::optional<Period> every;                      // none: a row for each window
  std::optional<std::vector<std::size_t>> groupBy;  // as in RollUpRequest
  TimeZone zone;
  std::int64_t mostEventIds = 0;  // for each cause
};

struct ComparedRow {
  WindowKey windowKey;
  std::string unit;
  Totals then;  // these two have only a count and a sum
  Totals now;
  bool provisional = false;  // so it may still change by itself
};

enum class CauseKind : std::uint8_t { NewEvents, LateEvents, Schedule, Decision };
template <>
inline constexpr auto kNames<CauseKind> =
    std::array{"new_events", "late_events", "schedule", "decision"};

struct ChangeCause {
  CauseKind kind = CauseKind::NewEvents;
  std::optional<AuditRecord> decision;  // of the last two kinds
  UnitTotals change;
  std::int64_t results = 0;
  TimeRange published;                // on the clock
  std::vector<std::string> eventIds;  // none of new events, which are all of a window's events
  bool hasMoreIds = false;
};

struct Comparison {
  std::optional<Time> clock;
  std::vector<std::size_t> keyFields;  // of the rows, as indexes into fields.keys
  std::vector<ComparedRow> rows;       // by period, then key
  std::vector<ComparedRow> totals;     // one for each unit
  std::vector<ComparedRow> bars;       // by hour or by day, then unit
  std::vector<ChangeCause>
      causes;  // events first, then by time; their changes add up to those of the totals
  std::vector<EntryGroup> pending;  // of that time and those keys
  std::int64_t undated = 0;         // pending entries with no readable time
  bool repeatsEvents = false;       // see Reconciliation
};

// "Late events", "Events excluded"
[[nodiscard]] std::string describeCause(const ChangeCause& cause);

}  // namespace tidemark

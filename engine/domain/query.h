#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/domain/entry.h"

namespace tidemark {

template <class Row>
using Visitor = std::function<void(const Row&)>;

// The default is every row.
struct Page {
  std::int64_t offset = 0;
  std::int64_t limit = -1;
};

// One key field must have this value.
struct KeyMatch {
  std::size_t field = 0;  // an index into fields.keys
  std::string value;

  bool operator==(const KeyMatch&) const = default;
  static auto packed(auto& self) { return std::tie(self.field, self.value); }
};

struct ResultFilter {
  TimeRange windows;  // those that overlap it
  std::vector<KeyMatch> key;
  std::string keyText;              // any part of the key contains it, whatever the case
  std::vector<ResultState> states;  // empty: any
  std::optional<Time> asOf;         // as they were published when the clock was there

  bool operator==(const ResultFilter&) const = default;
};

enum class ResultColumn : std::uint8_t { ByWindow, ByKey, ByCount, BySum, ByRevision, ByEmitted };
template <>
inline constexpr auto kNames<ResultColumn> =
    std::array{"window", "key", "count", "sum", "revision", "emitted"};

struct EntryFilter {
  std::vector<Reason> reasons;  // empty: any
  // Counts pending too_late entries that are past the cutoff as past_cutoff, as groups do.
  bool reasonsAsGrouped = false;
  std::optional<std::string> cause;
  std::optional<EntryStatus> status;
  TimeRange eventTime;
  TimeRange arrival;
  std::vector<KeyMatch> key;
  std::string text;  // the event id is this, or the payload contains it
  std::optional<AuditId> decision;
  EntryId after = 0;  // only entries with a higher id
  std::string where;  // an expression that is true for the payload

  bool operator==(const EntryFilter&) const = default;
  static auto packed(auto& self) {
    return std::tie(self.reasons, self.reasonsAsGrouped, self.cause, self.status, self.eventTime,
                    self.arrival, self.key, self.text, self.decision, self.after, self.where);
  }
};

enum class EventSet : std::uint8_t {
  Counted,   // all that are in the results: counted records, and applied entries
  Late,      // records that were counted after their window was complete
  Excluded,  // those that a decision has taken out of the results
};
template <>
inline constexpr auto kNames<EventSet> = std::array{"counted", "late", "excluded"};

// Its members mean what those of an EntryFilter do.
struct EventFilter {
  EventSet set = EventSet::Counted;
  TimeRange eventTime;
  TimeRange arrival;
  std::vector<KeyMatch> key;
  std::string text;
  std::string where;

  bool operator==(const EventFilter&) const = default;
  static auto packed(auto& self) {
    return std::tie(self.set, self.eventTime, self.arrival, self.key, self.text, self.where);
  }
};

// The pending entries of a group, and those behind a proposal.
[[nodiscard]] EntryFilter entriesOf(const EntryGroup& group);
[[nodiscard]] EntryFilter entriesOf(const Proposal& proposal);
// Matches exactly this key.
[[nodiscard]] std::vector<KeyMatch> matchOf(const Key& key);
[[nodiscard]] bool keyMatches(const Key& key, const std::vector<KeyMatch>& matches);

// As ResultFilter::keyText asks.
[[nodiscard]] bool keyContains(const Key& key, const std::string& text);

enum class EntryColumn : std::uint8_t {
  ById,
  ByEventId,
  ByEventTime,
  ByArrival,
  ByLateness,
  ByKey,
  ByAmount,
  ByReason,
  ByStatus,
};
template <>
inline constexpr auto kNames<EntryColumn> = std::array{
    "id", "event_id", "event_time", "arrival", "lateness", "key", "amount", "reason", "status"};

// Ties fall back on the first column, so that pages never overlap.
template <class Column>
struct Order {
  Column column{};
  bool descending = false;
};

struct AuditFilter {
  bool withScheduled = true;
  bool newestFirst = false;
};

}  // namespace tidemark

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/domain/query.h"

// The events behind totals, and what some events or entries have in common.

namespace tidemark {

// A counted record, or an applied entry.
struct CountedEvent {
  RecordNumber record = 0;
  std::optional<EntryId> entry;
  std::optional<std::string> eventId;
  Time eventTime;
  std::optional<Time> arrivedAt;
  Key key;
  std::optional<Decimal> amount;
  Fate fate = Fate::OnTime;
  std::string origin;
  std::string payload;  // these two as in Entry, but the payload is the amended one if there is one
  std::optional<std::string> received;
  std::optional<AuditId> excludedBy;
};

struct EventSearch {
  std::optional<Time> expiredBefore;  // earlier events are left out: their raw records are gone
};

// Those that have one value in a field.
struct ValueGroup {
  std::optional<std::string> value;  // none if the field is null or absent, or cannot be read
  std::string condition;             // an expression that picks them; empty if none can
  UnitTotals totals;
  double share = 0;
  // Of a breakdown of entries: the value's share of the counted events of the same time.
  std::optional<double> usualShare;
};

struct BreakdownRequest {
  std::string field;             // if it is empty, the answer has only `fields`
  std::int64_t mostValues = -1;  // negative: all
};

struct Breakdown {
  std::vector<std::string> fields;  // that the first of their payloads have
  std::vector<ValueGroup> groups;   // the most first
  std::int64_t count = 0;           // these two are of all groups, listed or not
  std::int64_t values = 0;
  std::int64_t compared = 0;  // counted events behind the usual shares
  bool sampled = false;       // those are only some of the counted events of that time
};

}  // namespace tidemark

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/domain/revision.h"
#include "engine/domain/units.h"

namespace tidemark {

using EntryId = std::int64_t;

enum class Fate : std::uint8_t { OnTime, Late, Duplicate, Heartbeat, Quarantined, Filtered };
template <>
inline constexpr auto kNames<Fate> =
    std::array{"on_time", "late", "duplicate", "heartbeat", "quarantined", "filtered"};

enum class Reason : std::uint8_t { TooLate, PastCutoff, Invalid, Future, Conflict, Expired };
template <>
inline constexpr auto kNames<Reason> =
    std::array{"too_late", "past_cutoff", "invalid", "future", "conflict", "expired"};

enum class EntryStatus : std::uint8_t { Pending, Applied, Rejected };
template <>
inline constexpr auto kNames<EntryStatus> = std::array{"pending", "applied", "rejected"};

// A quarantined record. Of an invalid one, the optional members hold whatever could be read.
struct Entry {
  EntryId id = 0;
  Reason reason = Reason::Invalid;
  EntryStatus status = EntryStatus::Pending;
  std::string cause;   // of an invalid entry, the same for the same fault: field "region" is absent
  std::string detail;  // a sentence about this entry
  std::optional<std::string> eventId;
  std::optional<Time> eventTime;
  std::optional<Window> window;  // the earliest, if they slide; none if they are sessions
  std::optional<Key> key;
  std::optional<Decimal> amount;
  std::optional<Time> arrivedAt;
  std::optional<std::string> partition;
  std::string origin;  // orders.jsonl, line 12
  std::string
      payload;  // as it was received, or as JSON if it was Avro, Protobuf or Kafka Connect's
  std::optional<std::string> received;  // only in those cases
  std::string context;                  // see MessageContext
  std::optional<std::string> amendedPayload;
  std::optional<AuditId> decision;  // the latest that changed it
};

// Pending entries that are held for the same cause.
struct EntryGroup {
  Reason reason = Reason::Invalid;  // too_late entries past the cutoff group as past_cutoff
  std::string cause;
  std::string description;  // Arrived after their window closed
  UnitTotals totals;
  std::int64_t windows = 0;
  std::optional<Time> firstEvent;
  std::optional<Time> lastEvent;
  std::optional<Time> firstSeen;  // the earliest arrival
  // How far the watermark has to go until the group's first window passes the cutoff. Zero or
  // less once it has.
  std::optional<Duration> untilCutoff;
  std::optional<Time> appliesAt;  // on the clock, if the schedule is going to apply it
};

// The pending entries of one window and key that is past the cutoff.
struct Proposal {
  std::string id;  // changes when the entries or the published value do
  WindowKey windowKey;
  Totals before;
  Totals after;
  TimeRange eventTime;  // of its entries
};

}  // namespace tidemark

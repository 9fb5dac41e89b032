#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/decimal.h"
#include "engine/base/time.h"
#include "engine/domain/measure_inputs.h"

namespace tidemark {

// An id as deduplication remembers it: 96 bits of its hash, and 32 bits of the key and amount
// that came with it, to tell a duplicate from a conflict. Stores hold these, so they never change.
struct HashedId {
  std::uint64_t high = 0;
  std::uint32_t low = 0;
  std::uint32_t fingerprint = 0;

  // `id` must be unambiguous: see Record::eventId.
  [[nodiscard]] static HashedId of(std::string_view id, std::string_view key, Decimal amount);
  [[nodiscard]] bool sameIdAs(const HashedId& other) const {
    return high == other.high && low == other.low;
  }
  static auto packed(auto& self) { return std::tie(self.high, self.low, self.fingerprint); }
};

// The first 40 bits of an id's hash, which are enough to rule out nearly every other id.
using IdPrefix = std::uint64_t;
inline constexpr int kIdPrefixBits = 40;

[[nodiscard]] constexpr IdPrefix prefixOf(const HashedId& id) {
  return id.high >> (64 - kIdPrefixBits);
}

// The hash and the equality of a set of ids.
struct ById {
  std::size_t operator()(const HashedId& id) const { return id.high; }
  bool operator()(const HashedId& a, const HashedId& b) const { return a.sameIdAs(b); }
};

// Why some bytes are invalid, whatever they would decode to. The journal holds these numbers.
enum class Defect : std::uint8_t {
  None,
  Oversize,
  UnclosedQuote,
  Tombstone,
  NoList,
  TooManyItems,
  UnknownSchema,
  DamagedBlock
};

inline constexpr std::size_t kMaxRecordBytes = std::size_t{8} << 20;
inline constexpr std::size_t kKeptOfOversize = std::size_t{64} << 10;

using PartitionId = std::int32_t;
inline constexpr PartitionId kNoPartition = -1;

// A record as it was received.
struct RawRecord {
  std::string_view bytes;   // without its line end
  std::int64_t line = 0;    // where it starts, from 1
  std::int64_t offset = 0;  // of its first byte in the uncompressed input, or in its partition
  Defect defect = Defect::None;
  // Its event time is a local time that occurs twice, and the records around it showed which.
  bool secondOccurrence = false;
  // It is a later item of the same message as the record before it, and is committed with that.
  bool continuesMessage = false;

  // Of a record from Kafka, or from a dump of it. Among several topics, see TopicList.
  PartitionId partition = kNoPartition;
  std::optional<Time> timestamp;
  // So many bytes just before `bytes` are its MessageContext. Whoever copies it copies whole().
  std::size_t contextSize = 0;

  [[nodiscard]] std::string_view context() const {
    return {bytes.data() - contextSize, contextSize};
  }
  [[nodiscard]] std::string_view whole() const {
    return {bytes.data() - contextSize, contextSize + bytes.size()};
  }
  // A copy of whole() begins there.
  void pointAt(const char* copy) { bytes = {copy + contextSize, bytes.size()}; }

  [[nodiscard]] bool hasOffset() const { return partition != kNoPartition; }
  // The defect and the two flags, as stores and recordings keep them.
  [[nodiscard]] std::uint8_t marks() const {
    return static_cast<std::uint8_t>(static_cast<int>(defect) | (secondOccurrence ? 0x80 : 0) |
                                     (continuesMessage ? 0x40 : 0));
  }
  void setMarks(std::uint8_t marks) {
    defect = std::min(static_cast<Defect>(marks & 0x3F), Defect::DamagedBlock);
    continuesMessage = (marks & 0x40) != 0;
    secondOccurrence = (marks & 0x80) != 0;
  }
  // The number by which people find it.
  [[nodiscard]] std::int64_t place() const { return hasOffset() ? offset : line; }
};

// How much later a local time occurs again. Zero once it is known which is meant.
using Recurrence = std::chrono::duration<std::int16_t, std::ratio<60>>;

enum class RecordKind : std::uint8_t { Event, Heartbeat, Invalid, Filtered };

// The symbol or code beside an amount's digits, or 0: see currency.h.
using WrittenCurrency = std::uint8_t;

// A record as it was read. Its text belongs to a TextArena, or to the raw bytes.
// An event has a time, a key, and an id and an amount if the pipeline has those. A heartbeat has a
// time. An invalid record has whatever could be read. A filtered one may have a time.
struct Record {
  RecordKind kind = RecordKind::Invalid;
  WrittenCurrency writtenCurrency = 0;
  Recurrence eventRepeat{};
  Recurrence arrivalRepeat{};
  std::optional<Time> eventTime;
  // A decoder puts the payload's own here. A Source replaces it with the one that it decides on,
  // which is absent only if nothing has arrived before.
  std::optional<Time> arrival;
  std::optional<Decimal> amount;
  std::optional<HashedId> id;  // whenever there is an eventId
  // An id of several fields has "/" between them, and "\" before any "/" or "\" inside them.
  std::string_view eventId;
  std::string_view key;        // a Key; empty if it is unreadable
  std::string_view distinct;   // the value of fields.distinct; empty if it has none
  std::string_view partition;  // empty if it has none
  std::string_view cause;      // the same for the same fault: field "amount" is not a number
  std::string_view value;      // what was found there, if anything
  std::string_view measures;   // see measure_inputs.h
  std::string_view currency;   // the value of the field that is named like one

  // Whether it tells how far its partition has come, unless its time is in the future.
  [[nodiscard]] bool hasUsableTime() const { return kind != RecordKind::Invalid && eventTime; }
  [[nodiscard]] bool showsCurrency() const { return writtenCurrency != 0 || !currency.empty(); }
  [[nodiscard]] std::optional<Hash128> distinctValue(DistinctId counted) const {
    if (counted != kDistinctField) return distinctInput(measures, counted);
    return distinct.empty() ? std::nullopt : std::optional(hash128(distinct));
  }
};

// Line 12: field "amount" is not a number: "NaN".
[[nodiscard]] std::string describeFault(const Record& invalid, const RawRecord& raw);
// The part of that without the place.
[[nodiscard]] std::string describeCause(const Record& invalid);

}  // namespace tidemark

#pragma once

#include <optional>
#include <string>

#include "engine/domain/batch.h"
#include "engine/domain/entry.h"
#include "engine/domain/ledger.h"
#include "engine/domain/units.h"

namespace tidemark {

// What results, groups and decisions depend on in a quarantine entry.
struct EntryRow {
  EntryId id = 0;
  EntryStatus status = EntryStatus::Pending;
  Reason reason = Reason::Invalid;
  std::optional<Window> window;  // whenever it has an event time
  std::optional<Time> eventTime;
  std::optional<Time> arrivedAt;
  std::optional<Key> key;
  std::optional<Decimal> amount;
  std::string cause;
  bool ownsId = false;  // it passed the duplicate check, so its id is known because of it
  std::optional<AuditId> decision;
  std::string distinct;  // empty if it has no value of fields.distinct
  std::string measures;  // see measure_inputs.h

  [[nodiscard]] Time filedEnd() const { return window ? window->to : kDistantFuture; }
  [[nodiscard]] Totals totals() const { return {1, amount.value_or(Decimal())}; }
  [[nodiscard]] UnitTotals totalsIn(const Units& units) const {
    return {1, amount, units, key ? std::string_view(*key) : ""};
  }
  // Nothing if `eventId` is empty.
  [[nodiscard]] std::optional<HashedId> hashOf(std::string_view eventId) const;
  // Of one that has a key and an event time. It reuses the memory of `event`.
  const HeldEvent& asEvent(HeldEvent& event) const;
  // Takes over what a decoder found. A heartbeat gets a time and no key.
  void readFrom(const Record& record);

  bool operator==(const EntryRow&) const = default;
  static auto packed(auto& self) {
    return std::tie(self.id, self.status, self.reason, self.window, self.eventTime, self.arrivedAt,
                    self.key, self.amount, self.cause, self.ownsId, self.decision, self.distinct,
                    self.measures);
  }
};

// Where an entry came from, and its texts.
struct EntryDetails {
  RecordNumber record = 0;
  SourceId source = 0;
  std::int64_t line = 0;  // or its offset, in a topic
  PartitionId topicPartition = kNoPartition;
  std::uint8_t marks = 0;  // see RawRecord
  std::string partition;   // this and the event id are empty if it has none
  std::string eventId;
  std::int64_t pipelineVersion = 0;  // that gave the row its values
  std::string detail;
  std::optional<std::string> amended;
  std::string context;                  // see MessageContext
  std::optional<std::string> received;  // see Entry
};

struct EntryRecord : EntryDetails {
  std::string payload;

  [[nodiscard]] const std::string& receivedBytes() const { return received ? *received : payload; }
};

// What most entries lack is stored packed, in two columns that are then NULL.
struct EntryInputs {
  std::string distinct;
  std::string measures;

  static auto packed(auto& self) { return std::tie(self.distinct, self.measures); }
};

struct EntryMessage {
  PartitionId topicPartition = kNoPartition;
  std::uint8_t marks = 0;
  std::string context;
  std::optional<std::string> received;

  static auto packed(auto& self) {
    return std::tie(self.topicPartition, self.marks, self.context, self.received);
  }
  [[nodiscard]] std::size_t membersToPack() const { return received ? 4 : 3; }
};

}  // namespace tidemark

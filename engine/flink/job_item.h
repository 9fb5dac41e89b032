#pragma once

#include <cstddef>
#include <cstring>
#include <string>

#include "engine/base/packing.h"
#include "engine/domain/job_messages.h"

// What passes between the operators of the job for each record, and for each check of an entry: a
// header that Java reads, and then a packed body that it only carries.

namespace tidemark {

// Item.java has the same offsets.
struct ItemHeader {
  static constexpr std::int64_t kNoTime = INT64_MIN;

  std::uint64_t idHigh = 0;  // without an id, anything that spreads the records
  std::uint32_t idLow = 0;
  std::uint32_t fingerprint = 0;
  std::uint64_t owner = 0;           // see IdCheck; 0 for a record of the topic
  std::int64_t windowEnd = kNoTime;  // only if the rules of fates come to its id
  std::int64_t reached = kNoTime;    // how far it shows its partition to be
  Hash128 route;                     // of its window and key, if it has those
  bool hasId = false;
  IdAnswer answer = IdAnswer::New;  // Java fills it in
};
static_assert(offsetof(ItemHeader, route) == 40 && offsetof(ItemHeader, answer) == 57);

// Its texts point into what it was made of.
struct ItemBody {
  RecordKind kind = RecordKind::Invalid;
  bool isFuture = false;
  Time arrival;
  Time eventTime;
  std::string_view key;
  std::optional<Decimal> amount;
  std::string_view measures;
  std::string_view cause;
  PartitionId partition = kNoPartition;
  std::int64_t offset = 0;
  std::optional<Time> timestamp;
  std::uint8_t marks = 0;
  std::size_t contextSize = 0;
  std::string_view whole;  // if it could be held
  // Of a check, which has nothing else.
  std::string_view request;
  EntryId entry = 0;

  static auto packed(auto& self) {
    return std::tie(self.kind, self.isFuture, self.arrival, self.eventTime, self.key, self.amount,
                    self.measures, self.cause, self.partition, self.offset, self.timestamp,
                    self.marks, self.contextSize, self.whole, self.request, self.entry);
  }
};

struct JobItem {
  ItemHeader header;
  ItemBody body;

  [[nodiscard]] static JobItem of(std::string_view bytes) {
    JobItem item{.body = unpack<ItemBody>(bytes.substr(sizeof(ItemHeader)))};
    std::memcpy(static_cast<void*>(&item.header), bytes.data(), sizeof(ItemHeader));
    return item;
  }
  [[nodiscard]] std::string toBytes() const {
    return std::string(reinterpret_cast<const char*>(&header), sizeof(ItemHeader)) + pack(body);
  }
};

}  // namespace tidemark

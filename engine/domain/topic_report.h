#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/base/names.h"
#include "engine/config/topic_list.h"
#include "engine/domain/record.h"

// What a run says of the topics that it reads and writes. Times are on the wall clock.

namespace tidemark {

enum class Connection : std::uint8_t {
  Connected,
  Disconnected,
  Settling,  // back after an outage, and giving producers a few seconds to send what they held
};
template <>
inline constexpr auto kNames<Connection> = std::array{"connected", "disconnected", "settling"};

struct PartitionLag {
  PartitionId partition = 0;
  std::int64_t next = 0;  // the first offset that is not stored
  std::int64_t end = 0;   // the broker's, when it last answered
  Duration age{};         // how long the oldest unread record may have waited
  bool blocked = false;   // by an open transaction, so the clock waits

  [[nodiscard]] std::int64_t records() const { return std::max<std::int64_t>(end - next, 0); }
  static auto packed(auto& self) {
    return std::tie(self.partition, self.next, self.end, self.age, self.blocked);
  }
};

// Offsets [from, to) that the broker deleted before they were read.
struct LostRange {
  PartitionId partition = 0;
  std::int64_t from = 0;
  std::int64_t to = 0;
  Time noticedAt;

  [[nodiscard]] std::int64_t records() const { return to - from; }
  static auto packed(auto& self) {
    return std::tie(self.partition, self.from, self.to, self.noticedAt);
  }
};

// Something that happened to a topic, for the audit log.
struct TopicIncident {
  std::string note;
  std::optional<LostRange> lost;  // without one, the topic is not as it was read
};

struct TopicReport {
  std::string brokers;
  std::string topic;
  std::string group;  // Tidemark's own, for lag tools; empty if it commits to none
  Connection connection = Connection::Connected;
  Time since;           // the connection has been so
  std::string problem;  // why it is disconnected: a sentence, with no secret in it
  std::vector<PartitionLag> partitions;
  std::vector<LostRange> lost;  // the latest few of all runs, oldest first; the audit log has all

  [[nodiscard]] std::string nameOf(PartitionId partition) const {
    return TopicList(topic).nameOf(partition);
  }
  [[nodiscard]] std::int64_t lagRecords() const {
    std::int64_t records = 0;
    for (const PartitionLag& lag : partitions) records += lag.records();
    return records;
  }
  [[nodiscard]] Duration lagAge() const {
    Duration age{};
    for (const PartitionLag& lag : partitions) age = std::max(age, lag.age);
    return age;
  }
  [[nodiscard]] bool blocked() const {
    return std::ranges::any_of(partitions, &PartitionLag::blocked);
  }
  static auto packed(auto& self) {
    return std::tie(self.brokers, self.topic, self.group, self.connection, self.since, self.problem,
                    self.partitions, self.lost);
  }
};

}  // namespace tidemark

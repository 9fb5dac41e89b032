#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

// The topics of one source. Their partitions share one numbering, in which the topics take turns:
// with "shop,web", 0 is shop/0, 1 is web/0 and 2 is shop/1. So a number keeps its meaning when a
// topic gains partitions, and with one topic it is the partition's own.
class TopicList {
 public:
  // The names, with commas between them. A dump that names no topic has one, called "".
  explicit TopicList(const std::string& joined = {});

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(names_.size()); }
  [[nodiscard]] std::optional<std::int32_t> indexOf(std::string_view topic) const;

  [[nodiscard]] std::int32_t numberOf(std::int32_t topic, std::int32_t partition) const {
    return partition * size() + topic;
  }
  [[nodiscard]] const std::string& topicOf(std::int32_t number) const {
    return names_[number % size()];
  }
  [[nodiscard]] std::int32_t partitionOf(std::int32_t number) const { return number / size(); }
  // "3", or among several topics "web/3".
  [[nodiscard]] std::string nameOf(std::int32_t number) const;
  // "partition 3 of web"
  [[nodiscard]] std::string describe(std::int32_t number) const;

 private:
  std::vector<std::string> names_;
};

}  // namespace tidemark

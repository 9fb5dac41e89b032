#include "engine/config/topic_list.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

namespace tidemark {

TopicList::TopicList(const std::string& joined) {
  names_ = absl::StrSplit(joined, ',');
}

std::optional<std::int32_t> TopicList::indexOf(std::string_view topic) const {
  const auto found = std::ranges::find(names_, topic);
  if (found == names_.end()) return std::nullopt;
  return static_cast<std::int32_t>(found - names_.begin());
}

std::string TopicList::nameOf(std::int32_t number) const {
  return size() == 1 ? std::to_string(number)
                     : fmt::format("{}/{}", topicOf(number), partitionOf(number));
}

std::string TopicList::describe(std::int32_t number) const {
  return fmt::format("partition {} of {}", partitionOf(number), topicOf(number));
}

}  // namespace tidemark

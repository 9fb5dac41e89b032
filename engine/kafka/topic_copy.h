#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>

#include "engine/domain/batch.h"

namespace tidemark {

class TopicLink;

// A topic's raw records, for a recording. It commits nothing.
class TopicCopy {
 public:
  // Connects, and throws as TopicInput does.
  TopicCopy(const SourceSettings& settings, const std::atomic<bool>& stop);

  // Visits those whose timestamps are in the range, until the range is over, or with `untilEnd` the
  // topic is. Without a start to the range it begins at source.start. Throws Cancelled on `stop`.
  void visit(TimeRange timestamps, bool untilEnd, const std::atomic<bool>& stop,
             const std::function<void(std::span<const RawRecord>)>& take,
             const std::function<void(const std::string&)>& tell);

 private:
  TopicStart start_;
  std::shared_ptr<TopicLink> link_;
};

}  // namespace tidemark

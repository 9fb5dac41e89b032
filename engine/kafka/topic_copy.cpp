#include "engine/kafka/topic_copy.h"

#include "engine/clock/wall_clock.h"
#include "engine/kafka/topic_reader.h"

namespace tidemark {

TopicCopy::TopicCopy(const SourceSettings& settings, const std::atomic<bool>& stop)
    : start_(settings.start),
      link_(std::make_shared<TopicLink>(settings.cluster, settings.topic, "", stop)) {}

void TopicCopy::visit(TimeRange timestamps, bool untilEnd, const std::atomic<bool>& stop,
                      const std::function<void(std::span<const RawRecord>)>& take,
                      const std::function<void(const std::string&)>& tell) {
  ReadingPlan plan{.start = start_, .untilEnd = untilEnd, .tell = tell};
  if (timestamps.from != kDistantPast) plan.start = {.time = timestamps.from};
  // Timestamps need not rise, so only the topic's end shows that no more of the range follows.
  if (timestamps.to <= wallClockNow()) plan.untilEnd = true;
  TopicReader reader(*link_, std::move(plan), stop);
  while (const std::optional<Delivery> delivery = reader.next()) {
    const Batch* batch = delivery->batch.get();
    for (const SourceEvent& event : delivery->events) {
      if (const auto* incident = std::get_if<TopicIncident>(&event)) tell(incident->note);
    }
    std::vector<RawRecord> within;
    for (std::size_t at = 0; at < batch->raw.size(); ++at) {
      const std::optional<Time> time =
          batch->raw[at].timestamp ? batch->raw[at].timestamp : batch->records[at].arrival;
      if (!time || timestamps.contains(*time)) within.push_back(batch->raw[at]);
    }
    take(within);
    if (reader.completeAsOf() >= timestamps.to) return;
  }
}

}  // namespace tidemark

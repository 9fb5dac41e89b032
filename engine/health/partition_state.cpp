#include "engine/health/partition_state.h"

#include <algorithm>
#include <array>

#include "engine/health/engine_wording.h"

namespace tidemark {

std::vector<PartitionState> partitionStates(const Status& status) {
  using enum PartitionState;
  const std::vector<PartitionHealth>& partitions = status.health.partitions;
  const Duration limit = lagLimit(status.pipeline);
  const bool reading = status.engine != EngineState::Stopped &&
                       status.engine != EngineState::Disconnected &&
                       !status.run.isStale(status.readAt);
  // The age of its newest event when it was last heard, which a sparse partition does not inflate.
  const auto delayOf = [](const PartitionHealth& partition) {
    return partition.lastHeard - partition.reached;
  };
  Duration leastDelay = Duration::max();
  for (const PartitionHealth& partition : partitions)
    leastDelay = std::min(leastDelay, delayOf(partition));

  const auto stateOf = [&](const PartitionHealth& partition) {
    const PartitionLag* unread = consumerLagOf(status, partition.name);
    const bool hasUnread = reading && unread != nullptr && unread->age >= kNoticeableLag;
    if (hasUnread && unread->blocked) return Blocked;
    if (partition.silent) return Silent;
    if (status.run.inputEnded) return Ended;
    if (status.engine == EngineState::Quiet) return Quiet;
    if (partition.idle) return Idle;
    const Duration lag =
        *status.health.clock - partition.reached + status.pipeline.watermark.outOfOrderness;
    if (lag > limit) return partition.holdsWatermark ? HoldsWatermark : Behind;
    if (delayOf(partition) - leastDelay > limit / 5) return Behind;
    if (!reading) return NotRead;
    return hasUnread ? CatchingUp : KeepingUp;
  };
  std::vector<PartitionState> states(partitions.size());
  std::ranges::transform(partitions, states.begin(), stateOf);
  return states;
}

std::string_view describeState(PartitionState state) {
  constexpr std::array kWords{"Silent",    "Open transaction", "Holds the watermark",
                              "Behind",    "Catching up",      "Quiet, like all",
                              "Idle",      "Not being read",   "Ended",
                              "Keeping up"};
  return kWords.at(static_cast<std::size_t>(state));
}

}  // namespace tidemark

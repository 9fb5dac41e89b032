#pragma once

#include <string_view>
#include <vector>

#include "engine/health/diagnosis.h"

namespace tidemark {

// From the worst to the best.
enum class PartitionState : std::uint8_t {
  Silent,
  Blocked,
  HoldsWatermark,
  Behind,
  CatchingUp,
  Quiet,
  Idle,
  NotRead,
  Ended,
  KeepingUp
};

// One for each of Health::partitions.
[[nodiscard]] std::vector<PartitionState> partitionStates(const Status& status);
// "Holds the watermark"
[[nodiscard]] std::string_view describeState(PartitionState state);
[[nodiscard]] constexpr bool isTroubled(PartitionState state) {
  return state <= PartitionState::Behind;
}

}  // namespace tidemark

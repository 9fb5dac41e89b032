#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/model/status.h"

namespace tidemark {

// A watermark that lags by more than this is worth a look.
[[nodiscard]] Duration lagLimit(const Pipeline& pipeline);

enum class Severity : std::uint8_t { Good, Neutral, Warning, Bad };
template <>
inline constexpr auto kNames<Severity> = std::array{"good", "neutral", "warning", "bad"};

// Where an operator should look next.
enum class Evidence : std::uint8_t { None, Partition, Quarantine, Approvals, Windows };

struct Diagnosis {
  Severity severity = Severity::Neutral;
  std::string headline;  // Results are 47 min behind.
  std::string detail;
  Evidence evidence = Evidence::None;
  std::string partition;  // with Evidence::Partition
};

// The state of a pipeline in plain words, with times in `zone`.
[[nodiscard]] Diagnosis diagnose(const Status& status, const TimeZone& zone = {});

}  // namespace tidemark

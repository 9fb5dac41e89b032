#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/names.h"

namespace tidemark {

struct Pipeline;
struct Setting;

// Each name is a key of [alerts].
enum class AlertKind : std::uint8_t {
  WatermarkLag,
  LatenessP99,
  DropRatio,
  CorrectionRatio,
  StateSize,
  RecomputeBacklog,
  NearCutoff,
  FreeDisk,
  NoData,
  ConsumerLag,
  Disconnected,
  OutputFailing,
  LostRecords,
  SkippedOutput,
  SilentPartition,
  VolumeDrop,
  SinkTaken,
  JobStalled,
};
template <>
inline constexpr auto kNames<AlertKind> = std::array{
    "watermark_lag",     "lateness_p99",   "drop_ratio",   "correction_ratio", "state_size",
    "recompute_backlog", "near_cutoff",    "free_disk",    "no_data",          "consumer_lag",
    "disconnected",      "output_failing", "lost_records", "skipped_output",   "silent_partition",
    "volume_drop",       "sink_taken",     "job_stalled"};
inline constexpr std::size_t kAlertKinds = kNames<AlertKind>.size();

// What a limit and the values held against it are whole numbers of.
enum class AlertUnit : std::uint8_t { Millis, PartsPerMillion, Bytes, Count };
inline constexpr double kPartsPerMillion = 1e6;
[[nodiscard]] AlertUnit unitOf(AlertKind kind);

struct AlertLimit {
  bool off = false;
  std::optional<std::int64_t> chosen;  // none: "auto", the default for this pipeline
};

struct AlertSettings {
  std::array<AlertLimit, kAlertKinds> limits;

  [[nodiscard]] const AlertLimit& operator[](AlertKind kind) const {
    return limits[static_cast<std::size_t>(kind)];
  }
};

// What "auto" stands for.
[[nodiscard]] std::int64_t defaultLimit(AlertKind kind, const Pipeline& pipeline);
// None if the alert is off.
[[nodiscard]] std::optional<std::int64_t> limitOf(AlertKind kind, const Pipeline& pipeline);
// As the pipeline file spells it: 5m, 1%, 2GiB, "auto" or "off".
[[nodiscard]] std::string formatLimit(AlertKind kind, const AlertLimit& limit);

// Appends settings that refer to `alerts`, which must outlive them.
void addAlertSettings(std::vector<Setting>& settings, AlertSettings& alerts);

}  // namespace tidemark

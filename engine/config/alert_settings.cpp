#include "engine/config/alert_settings.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <cmath>

#include "engine/config/pipeline.h"
#include "engine/config/setting.h"

namespace tidemark {
namespace {

constexpr double kPartsPerPercent = kPartsPerMillion / 100;

std::int64_t parsePercentage(std::string_view text) {
  double percent = 0;
  const bool readable = text.ends_with('%') &&
                        absl::SimpleAtod(std::string(text.substr(0, text.size() - 1)), &percent);
  if (readable && percent >= 0 && percent <= 100) return std::llround(percent * kPartsPerPercent);
  throw UsageError(R"(must be a percentage such as "0.5%")");
}

std::int64_t parseLimitValue(AlertUnit unit, const std::string& text) {
  switch (unit) {
    case AlertUnit::PartsPerMillion: return parsePercentage(text);
    case AlertUnit::Bytes: return parseSize(text);
    case AlertUnit::Millis: {
      Duration length{};
      durationSetting({}, length, Zero::Refused).read({{text}});
      return length.count();
    }
    case AlertUnit::Count: break;
  }
  std::int64_t count = 0;
  countSetting({}, count).read({{text}});
  return count;
}

AlertLimit parseLimit(AlertKind kind, const std::string& text) try {
  if (text == "auto" || text == "off") return {.off = text == "off"};
  // A sink is taken or it is not, so a higher limit would turn the alert off without saying so.
  if (kind == AlertKind::SinkTaken && text != "0") throw UsageError("must be 0");
  return {.chosen = parseLimitValue(unitOf(kind), text)};
} catch (const UsageError& error) {
  throw UsageError(R"({}, or "auto" or "off")", error.what());
}

}  // namespace

AlertUnit unitOf(AlertKind kind) {
  switch (kind) {
    case AlertKind::DropRatio:
    case AlertKind::VolumeDrop:
    case AlertKind::CorrectionRatio: return AlertUnit::PartsPerMillion;
    case AlertKind::StateSize:
    case AlertKind::FreeDisk: return AlertUnit::Bytes;
    case AlertKind::RecomputeBacklog:
    case AlertKind::SkippedOutput:
    case AlertKind::SinkTaken:
    case AlertKind::LostRecords: return AlertUnit::Count;
    default: return AlertUnit::Millis;
  }
}

std::int64_t defaultLimit(AlertKind kind, const Pipeline& pipeline) {
  using namespace std::chrono_literals;
  const WatermarkSettings& watermark = pipeline.watermark;
  const LatenessSettings& lateness = pipeline.lateness;
  const auto atLeast5Min = [](Duration length) { return std::max<Duration>(5min, length).count(); };
  switch (kind) {
    // A healthy watermark trails by out_of_orderness. Waiting out a long idle_timeout is not
    // health.
    case AlertKind::WatermarkLag: return atLeast5Min(2 * watermark.outOfOrderness);
    case AlertKind::LatenessP99: return atLeast5Min(lateness.allowed);
    case AlertKind::DropRatio: return std::llround(2 * kPartsPerPercent);
    case AlertKind::CorrectionRatio: return std::llround(10 * kPartsPerPercent);
    case AlertKind::StateSize: return std::max<std::int64_t>(pipeline.maxStateBytes / 4 * 3, 1);
    case AlertKind::RecomputeBacklog: return 10'000;
    case AlertKind::NearCutoff: return std::clamp<Duration>(lateness.cutoff / 4, 1min, 1h).count();
    case AlertKind::FreeDisk: return 1'000'000'000;
    case AlertKind::NoData: return atLeast5Min(watermark.idleTimeout);
    case AlertKind::SilentPartition:
    case AlertKind::ConsumerLag: return Duration(5min).count();
    case AlertKind::VolumeDrop: return std::llround(80 * kPartsPerPercent);
    case AlertKind::JobStalled: return Duration(30s).count();
    case AlertKind::Disconnected:
    case AlertKind::OutputFailing: return Duration(1min).count();
    case AlertKind::SkippedOutput:
    case AlertKind::SinkTaken:
    case AlertKind::LostRecords: break;
  }
  return 0;
}

std::optional<std::int64_t> limitOf(AlertKind kind, const Pipeline& pipeline) {
  const AlertLimit& limit = pipeline.alerts[kind];
  if (limit.off) return std::nullopt;
  return limit.chosen.value_or(defaultLimit(kind, pipeline));
}

std::string formatLimit(AlertKind kind, const AlertLimit& limit) {
  if (!limit.chosen) return limit.off ? "off" : "auto";
  switch (unitOf(kind)) {
    case AlertUnit::Millis: return formatDuration(Duration(*limit.chosen));
    case AlertUnit::PartsPerMillion:
      return fmt::format("{}%", static_cast<double>(*limit.chosen) / kPartsPerPercent);
    case AlertUnit::Bytes: return formatSize(*limit.chosen);
    case AlertUnit::Count: break;
  }
  return std::to_string(*limit.chosen);
}

void addAlertSettings(std::vector<Setting>& settings, AlertSettings& alerts) {
  for (std::size_t index = 0; index < kAlertKinds; ++index) {
    const auto kind = static_cast<AlertKind>(index);
    settings.push_back(scalarSetting(
        fmt::format("alerts.{}", nameOf(kind)), alerts.limits[index],
        [kind](const std::string& text) { return parseLimit(kind, text); },
        [kind](const AlertLimit& limit) { return formatLimit(kind, limit); }));
  }
}

}  // namespace tidemark

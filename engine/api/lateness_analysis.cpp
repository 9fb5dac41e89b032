#include "engine/api/lateness_analysis.h"

#include <algorithm>
#include <bit>

namespace tidemark {

Pipeline LatenessChoice::appliedTo(Pipeline pipeline) const {
  pipeline.watermark.outOfOrderness = outOfOrderness;
  pipeline.lateness = {allowed, std::max(pipeline.lateness.cutoff, allowed)};
  if (pipeline.retention) pipeline.retention = std::max(*pipeline.retention, allowed);
  if (pipeline.rememberIds) pipeline.rememberIds = std::max(*pipeline.rememberIds, allowed);
  return pipeline;
}

double Portion::shareOfMoney(const Portion& whole) const {
  return whole.gross == Decimal() ? 0 : gross.approximate() / whole.gross.approximate();
}

// The bins start at 0, 1, 2, 3, 4, 6, 8, 12, 16 ms.
void LatenessProfile::add(Duration delay, Fate fate) {
  const auto millis = static_cast<std::uint64_t>(std::max<std::int64_t>(delay.count(), 0));
  const int shift = std::max(static_cast<int>(std::bit_width(millis)) - 2, 0);
  const std::size_t bin = 2 * static_cast<std::size_t>(shift) + (millis >> shift);
  if (bin >= bins.size()) bins.resize(bin + 1);
  const auto counted = fate == Fate::OnTime ? &Bin::onTime : &Bin::late;
  const auto count = fate == Fate::Quarantined ? &Bin::missed : counted;
  ++(bins[bin].*count);
  ++(total.*count);
  lateness.add(delay);
  longest = std::max(longest, delay);
}

Duration LatenessProfile::startOfBin(std::size_t bin) {
  return Duration(bin < 2 ? bin : (2 + bin % 2) << (bin / 2 - 1));
}

Duration LatenessProfile::percentile(double percent) const {
  return std::min(lateness.percentile(percent), longest);
}

bool WaitGrid::holds(LatenessChoice choice) const {
  return std::ranges::binary_search(outOfOrderness, choice.outOfOrderness) &&
         std::ranges::binary_search(allowed, choice.allowed);
}

const Forecast* LatenessAnalysis::find(LatenessChoice choice) const {
  const auto found = std::ranges::find(forecasts, choice, &Forecast::choice);
  return found == forecasts.end() ? nullptr : &*found;
}

FateCounts LatenessAnalysis::fatesOf(const Forecast& forecast) const {
  return {.onTime = forecast.onTime.count,
          .late = forecast.late.count,
          .duplicate = forecast.duplicates,
          .heartbeat = recording.heartbeats,
          .quarantined =
              forecast.missed().count + forecast.conflicts + recording.invalid + recording.future,
          .filtered = recording.filtered};
}

}  // namespace tidemark

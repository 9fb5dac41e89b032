#include "engine/health/silence_watch.h"

#include <algorithm>
#include <cmath>

namespace tidemark {

namespace {

using namespace std::chrono_literals;

constexpr double kLikelyRecords = 20;
// A partition that stays silent this long is taken to be retired, so that its alert can clear.
constexpr Duration kRetiredAfter = std::chrono::days(7);

double inMillis(Duration length) {
  return static_cast<double>(length.count());
}

}  // namespace

void SilenceWatch::add(const HealthSample& sample, Duration limit) {
  tracks_.resize(sample.partitions.size());
  if (std::ranges::all_of(sample.partitions,
                          [](const PartitionSample& one) { return one.records == 0; }))
    return;
  const Time now = sample.span.to;
  // After a pause of all the input, those that resume a little later are not to blame for it.
  const Duration step =
      std::min(now - std::exchange(lastDelivery_, now), std::max(limit / 2, kSampleSpan));
  const double memory = inMillis(std::max<Duration>(1h, 2 * limit));
  for (std::size_t at = 0; at < tracks_.size(); ++at) {
    Track& track = tracks_[at];
    const std::int64_t records = sample.partitions[at].records;
    if (records == 0) {
      track.silentBesideOthers += step;
      continue;
    }
    const double elapsed = inMillis(now - track.heardAt.value_or(sample.span.from));
    const double kept = std::exp(-elapsed / memory);
    track = {now, track.records * kept + static_cast<double>(records),
             track.millis * kept + elapsed};
  }
}

std::vector<SilenceWatch::Silence> SilenceWatch::silences(Duration limit) const {
  std::vector<Silence> found;
  for (std::size_t at = 0; at < tracks_.size(); ++at) {
    const Track& track = tracks_[at];
    if (!track.heardAt || track.silentBesideOthers <= limit) continue;
    // A partition that has sent only briefly promises no more than it has sent.
    const double likely = track.records * std::min(inMillis(limit) / track.millis, 1.0);
    const Duration length = lastDelivery_ - *track.heardAt;
    if (likely >= kLikelyRecords && length < kRetiredAfter) found.push_back({at, length});
  }
  return found;
}

}  // namespace tidemark

#include "engine/api/lateness_grid.h"

#include <algorithm>
#include <array>

#include "engine/base/error.h"

namespace tidemark {
namespace {

using namespace std::chrono_literals;
using Durations = std::vector<Duration>;

constexpr Duration kWholeDay = 24h;
constexpr auto kRoundWaits = std::to_array<Duration>({10ms,
                                                      20ms,
                                                      50ms,
                                                      100ms,
                                                      200ms,
                                                      500ms,
                                                      1s,
                                                      2s,
                                                      5s,
                                                      10s,
                                                      20s,
                                                      30s,
                                                      1min,
                                                      2min,
                                                      5min,
                                                      10min,
                                                      15min,
                                                      20min,
                                                      30min,
                                                      45min,
                                                      1h,
                                                      90min,
                                                      2h,
                                                      3h,
                                                      4h,
                                                      6h,
                                                      8h,
                                                      12h,
                                                      18h,
                                                      24h,
                                                      36h,
                                                      2 * kWholeDay,
                                                      3 * kWholeDay,
                                                      5 * kWholeDay,
                                                      7 * kWholeDay,
                                                      10 * kWholeDay,
                                                      14 * kWholeDay,
                                                      21 * kWholeDay,
                                                      30 * kWholeDay,
                                                      45 * kWholeDay,
                                                      60 * kWholeDay,
                                                      90 * kWholeDay});

// One place is kept for the pipeline's own lateness settings.
constexpr std::size_t kGridPlaces = kMostCandidates - 1;
constexpr std::size_t kMostOutOfOrderValues = 7;
// Zero, the pipeline's own, and the two ends of the range.
constexpr std::size_t kFewestChosenValues = 4;

Durations ascending(Durations values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

// From the last one that is not over `low` to the first that is over `high`.
Durations roundWaitsAround(Duration low, Duration high) {
  const auto* first = std::ranges::upper_bound(kRoundWaits, low);
  const auto* last = std::ranges::upper_bound(kRoundWaits, high);
  return {first == kRoundWaits.begin() ? first : first - 1,
          last == kRoundWaits.end() ? last : last + 1};
}

// At most `most`: zero, `own`, and values from all over `round`.
Durations spreadOver(const Durations& round, Duration own, std::size_t most) {
  Durations values{Duration::zero(), own};
  const std::size_t taken = std::min(round.size(), most - values.size());
  for (std::size_t nth = 0; nth < taken; ++nth) {
    values.push_back(round[taken == 1 ? 0 : nth * (round.size() - 1) / (taken - 1)]);
  }
  return ascending(std::move(values));
}

std::size_t placesOf(const Durations& values) {
  return values.empty() ? kFewestChosenValues : ascending(values).size();
}

}  // namespace

void checkGrid(const WaitGrid& wanted) {
  const std::size_t pairs = placesOf(wanted.outOfOrderness) * placesOf(wanted.allowed);
  if (pairs <= kGridPlaces) return;
  throw UsageError(
      "That makes {} pairs of out_of_orderness and allowed, and {} can be tried at a time. Name "
      "fewer values of one of them.",
      pairs, kGridPlaces);
}

WaitGrid completeGrid(WaitGrid wanted, const Pipeline& pipeline, const Histogram& disorder) {
  const LatenessChoice own = LatenessChoice::of(pipeline);
  const Duration length = pipeline.window.gap.value_or(pipeline.window.size);
  // A wait that is a sliver of a fixed window changes next to nothing.
  const Duration least = pipeline.window.gap ? Duration() : length / 100;
  const auto roundUpTo = [&](double percent) {
    if (disorder.empty()) return Durations();
    const Duration high = disorder.percentile(percent);
    const Duration low = std::min({std::max(disorder.percentile(25), least), length / 10, high});
    return roundWaitsAround(low, high + high / 100);  // as a percentile may be 1% low
  };
  WaitGrid grid{ascending(std::move(wanted.outOfOrderness)), ascending(std::move(wanted.allowed))};
  if (grid.outOfOrderness.empty()) {
    // To hold back the first result for longer than a window lasts defeats it.
    Durations round = roundUpTo(99);
    std::erase_if(round, [&](Duration wait) { return wait > length; });
    const std::size_t most = std::min(kMostOutOfOrderValues, kGridPlaces / placesOf(grid.allowed));
    grid.outOfOrderness = spreadOver(round, own.outOfOrderness, most);
  }
  if (grid.allowed.empty()) {
    grid.allowed =
        spreadOver(roundUpTo(100), own.allowed, kGridPlaces / grid.outOfOrderness.size());
  }
  return grid;
}

void dropNeedlessWaits(LatenessAnalysis& analysis) {
  const LatenessChoice own = LatenessChoice::of(analysis.pipeline);
  Durations& allowed = analysis.grid.allowed;
  const auto gains = [&](Duration outOfOrderness) {
    const Forecast* longest = analysis.find({outOfOrderness, allowed.back()});
    const Forecast* shorter = analysis.find({outOfOrderness, allowed[allowed.size() - 2]});
    return longest != nullptr && longest->missed().count < shorter->missed().count;
  };
  while (allowed.back() > own.allowed &&
         std::ranges::none_of(analysis.grid.outOfOrderness, gains)) {
    allowed.pop_back();
  }
  std::erase_if(analysis.forecasts,
                [&](const Forecast& forecast) { return forecast.choice.allowed > allowed.back(); });
}

}  // namespace tidemark

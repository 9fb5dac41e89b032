#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/domain/arrival_time.h"
#include "engine/format/arrivals.h"
#include "engine/format/conventions.h"
#include "engine/format/decoder.h"
#include "engine/infer/guess.h"
#include "engine/infer/order_scan.h"

namespace tidemark {
namespace {

using namespace std::chrono_literals;

constexpr auto kWindowSizes =
    std::to_array<Duration>({1s, 10s, 1min, 5min, 15min, 1h, 6h, 24h, 168h});
constexpr auto kRoundDurations =
    std::to_array<Duration>({0s,    1s, 2s, 5s, 10s, 30s, 1min, 2min, 5min, 10min,
                             30min, 1h, 2h, 6h, 12h, 24h, 48h,  168h, 336h, 720h});

Duration roundedUp(Duration duration) {
  const auto* found = std::ranges::lower_bound(kRoundDurations, duration);
  const Duration longest = kRoundDurations.back();
  return found != kRoundDurations.end() ? *found : (duration / longest + 1) * longest;
}

template <class Value>
Value quantile(const std::vector<Value>& sorted, double share) {
  return sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1))];
}

struct Timings {
  std::vector<Time> events;  // in the order of replay
  std::vector<Time> sorted;
  bool timed = false;
};

Timings timingsOf(const SampledRecords& records, const Pipeline& pipeline) {
  ConventionCheck check(pipeline, records.dialect);
  check.add(records.raw);
  Dialect dialect = records.dialect;
  dialect.conventions = check.found();
  // Where the order of day and month is open, one day's times lie as far apart in either.
  if (dialect.conventions.dateOrder == DateOrder::Unknown)
    dialect.conventions.dateOrder = DateOrder::DayFirst;
  Decoder decoder(pipeline, dialect);
  TextArena text;
  Timings timings;
  std::vector<std::pair<Time, Time>> arrivals;
  const ArrivalRules rules = ArrivalRules::of(dialect, pipeline, wallClockNow());
  RepeatedTimes repeated;
  for (RawRecord raw : records.raw) {
    Record record = decoder.decode(raw, text);
    rules.resolveTimes(record, raw, repeated);
    if (!record.eventTime) continue;
    std::optional<Time> arrival = record.arrival ? record.arrival : raw.timestamp;
    if (arrival && isUnsetArrival(*arrival, record.eventTime)) arrival.reset();
    timings.timed |= arrival.has_value();
    const Time arrives = arrival.value_or(*record.eventTime);
    if (*record.eventTime <= arrives + pipeline.watermark.maxFuture) {
      arrivals.emplace_back(arrives, *record.eventTime);
    }
  }
  if (timings.timed) std::ranges::stable_sort(arrivals, {}, &std::pair<Time, Time>::first);
  for (const auto& [arrival, event] : arrivals) timings.events.push_back(event);
  timings.sorted = timings.events;
  std::ranges::sort(timings.sorted);
  return timings;
}

// How far each event is behind the latest one before it, in ascending order. As in a run, a time
// that is far ahead of the 16 after it is wild, and does not make the others late.
std::vector<Duration> disorderOf(const Timings& timings) {
  constexpr std::size_t kFollowing = 16;
  const Duration maxFuture = WatermarkSettings().maxFuture;
  std::vector<Duration> behind;
  Time latest = kDistantPast;
  for (std::span rest(timings.events); !rest.empty(); rest = rest.subspan(1)) {
    const Time time = rest.front();
    const bool isWild = !timings.timed && rest.size() > kFollowing &&
                        time > std::ranges::max(rest.subspan(1, kFollowing)) + maxFuture;
    if (!isWild) latest = std::max(latest, time);
    behind.push_back(std::max(latest - time, Duration()));
  }
  std::ranges::sort(behind);
  return behind;
}

void guessOrder(Timings& timings, Duration span, Guess& guess) {
  if (timings.timed) return;
  std::string& reason = guess.reasons["source.order"];
  if (isNewestFirst(timings.events)) {
    reason = "The file is newest first, so it is sorted by event time.";
  } else if (quantile(disorderOf(timings), 0.9) > std::max<Duration>(span / 10, 1min)) {
    reason =
        "The lines are in no order of time, and nothing says when they arrived, so they are "
        "sorted. Otherwise most would count as late.";
  } else {
    guess.reasons.erase("source.order");
    return;
  }
  guess.pipeline.source.sortByEventTime = true;
  timings.events = timings.sorted;
}

void guessWindow(const Timings& timings, Duration span, double share, Guess& guess) {
  constexpr std::int64_t kMostWindows = 600;
  constexpr std::int64_t kFewestWindows = 12;
  const auto wholeSpan = std::chrono::duration_cast<Duration>(span / std::max(share, 1e-6));
  const auto events =
      static_cast<std::int64_t>(static_cast<double>(timings.sorted.size()) / std::max(share, 1e-6));
  const std::int64_t most = std::clamp(events / 4, kFewestWindows * 3, kMostWindows);
  Duration& size = guess.pipeline.window.size;
  // Times that are whole days would leave shorter windows empty.
  const auto isCoarse = [&](Duration step) {
    return std::ranges::all_of(timings.sorted,
                               [&](Time time) { return time == alignDown(time, step); });
  };
  const auto suits = [&](Duration length) {
    const auto* longer = std::ranges::upper_bound(kWindowSizes, length);
    const bool tooFine = length < 24h && isCoarse(*longer);
    return wholeSpan / length <= most && !tooFine;
  };
  if (!suits(size) || (wholeSpan / size < kFewestWindows && events > kMostWindows)) {
    size = *std::find_if(kWindowSizes.begin(), kWindowSizes.end() - 1, suits);
  }
  guess.reasons["window.size"] =
      fmt::format("The {} span {}, which makes about {}.", share < 1 ? "sampled events" : "events",
                  describeDuration(span), countOf(span / size + 1, "window"));
}

void guessLateness(const Timings& timings, Guess& guess) {
  const std::vector<Duration> behind = disorderOf(timings);
  Pipeline& pipeline = guess.pipeline;
  if (behind.back() == Duration()) {
    guess.reasons["lateness.allowed"] =
        "No sampled event comes out of order, so these are the defaults.";
    return;
  }
  pipeline.watermark.outOfOrderness =
      std::min(roundedUp(std::max<Duration>(quantile(behind, 0.9), 1s)), pipeline.window.size);
  pipeline.lateness.allowed = roundedUp(std::max(quantile(behind, 0.99), pipeline.window.size));
  pipeline.lateness.cutoff = std::max({pipeline.lateness.cutoff, roundedUp(quantile(behind, 0.999)),
                                       roundedUp(pipeline.lateness.allowed * 2)});
  guess.reasons["watermark.out_of_orderness"] = fmt::format(
      "9 in 10 events are at most {} behind the latest before them. A window waits for these, but "
      "no longer than its own size.",
      describeDuration(quantile(behind, 0.9)));
  guess.reasons["lateness.allowed"] = fmt::format(
      "99 in 100 are at most {} behind. For this long, late events correct their window.",
      describeDuration(quantile(behind, 0.99)));
  guess.reasons["lateness.cutoff"] =
      fmt::format("The latest is {} behind. After the cutoff, a change needs a person's approval.",
                  describeDuration(behind.back()));
}

void adviseOnLateness(const Timings& timings, Guess& guess) {
  Guess advised = guess;
  guessLateness(timings, advised);
  const LatenessSettings& lateness = advised.pipeline.lateness;
  if (lateness.allowed <= guess.pipeline.lateness.allowed) return;
  guess.advice = fmt::format(
      "Of these records, 1 in 100 is {} late or more. If that is usual, and not the wake of an "
      "outage, allow {} of lateness, with a cutoff of {}.",
      describeDuration(quantile(disorderOf(timings), 0.99)), describeDuration(lateness.allowed),
      describeDuration(lateness.cutoff));
  guess.advisedSettings = {"lateness.cutoff=" + formatDuration(lateness.cutoff),
                           "lateness.allowed=" + formatDuration(lateness.allowed)};
}

}  // namespace

void guessTiming(const SampledRecords& records, Guess& guess) {
  Timings timings = timingsOf(records, guess.pipeline);
  if (timings.sorted.size() < 2) return;
  if (records.areLatest) return adviseOnLateness(timings, guess);
  const double wild = timings.sorted.size() < 200 ? 0 : 0.005;
  const Duration span = quantile(timings.sorted, 1 - wild) - quantile(timings.sorted, wild);
  const bool shuffled = !timings.timed && !isNewestFirst(timings.events);
  if (!records.raw[0].hasOffset()) guessOrder(timings, span, guess);
  // The start of a file in no order spans as much time as all of it.
  guessWindow(timings, span, shuffled && guess.pipeline.source.sortByEventTime ? 1 : records.share,
              guess);
  guessLateness(timings, guess);
}

}  // namespace tidemark

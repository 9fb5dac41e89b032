#include "engine/explain/totals_over_time.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <numeric>

#include "engine/base/text_map.h"
#include "engine/domain/window_grid.h"
#include "engine/explain/distinct_union.h"
#include "engine/explain/stored_records.h"
#include "engine/store/catalog.h"
#include "engine/store/results/revision_table.h"
#include "engine/store/sample_table.h"

namespace tidemark {
namespace {

WindowGrid gridOfBars(const WindowSettings& window, Duration step) {
  // Only tumbling windows follow a calendar.
  return WindowGrid(
      {.size = step,
       .timeZone = window.type == WindowType::Tumbling ? window.timeZone : TimeZone()});
}

// Whole days follow a calendar, and weeks begin on Monday, which sliding windows do not.
TimeRange barAround(Time time, const WindowSettings& window, Duration step) {
  if (!window.slide) return gridOfBars(window, step).windowOf(time);
  return {alignDown(time, step), alignDown(time, step) + step};
}

Duration stepOfBars(const WindowSettings& window, Duration least) {
  using namespace std::chrono_literals;
  constexpr std::array<Duration, 16> kRound{1s,    5s, 10s, 30s, 1min, 2min, 5min, 10min,
                                            30min, 1h, 2h,  3h,  6h,   12h,  24h,  168h};
  const Duration unit = window.gap ? 1s : window.slide.value_or(window.size);
  if (unit >= least) return unit;
  for (const Duration step : kRound) {
    if (step >= least && step % unit == Duration::zero()) return step;
  }
  const Duration whole = Duration(24h) % unit == Duration::zero() ? 24h : unit;
  return (least / whole + 1) * whole;
}

// The arrival times that the windows of a range cover.
TimeRange arrivalsFor(TimeRange range, const WindowSettings& window) {
  if (window.slide) return {range.from - window.size, range.to + window.size};
  return window.gap ? range : gridOfBars(window, window.size).widen(range);
}

std::optional<Time> firstStart(Database& db, const ResultFilter& filter, bool descending) {
  std::optional<Time> start;
  visitResults(db, filter, {ResultColumn::ByWindow, descending}, {.limit = 1},
               [&](const Result& result) { start = result.latest.windowKey.window.from; });
  return start;
}

// Narrows the filter to one unit.
void chooseUnit(Database& db, const Units& units, const std::optional<std::string>& wanted,
                ResultFilter& filter, TotalsOverTime& found) {
  TextMap<std::int64_t> byKey;
  visitResultValues(db, filter,
                    [&](const ResultValue& result) { byKey[result.key] += result.totals.count; });
  std::map<std::string, std::int64_t> byUnit;
  for (const auto& [key, events] : byKey) byUnit[units.of(key)] += events;
  for (const auto& [unit, events] : byUnit) found.units.push_back(unit);
  found.unit = wanted && byUnit.contains(*wanted)
                   ? *wanted
                   : std::ranges::max(found.units, {},
                                      [&](const std::string& unit) { return byUnit[unit]; });
  filter.key.push_back({*units.field(), found.unit});
}

class KeySieve {
 public:
  explicit KeySieve(const ResultFilter& filter) : matches_(filter.key), text_(filter.keyText) {}

  bool passes(std::string_view key) {
    if (matches_.empty() && text_.empty()) return true;
    key_ = key;
    const auto [known, added] = verdicts_.try_emplace(key_);
    if (added) {
      known->second = keyMatches(key_, matches_) && keyContains(key_, text_);
    }
    return known->second;
  }

 private:
  std::vector<KeyMatch> matches_;
  std::string text_;
  Key key_;  // reused, so that asking does not allocate
  absl::flat_hash_map<Key, bool> verdicts_;
};

}  // namespace

TotalsOverTime readTotalsOverTime(Database& db, const TotalsRequest& request) {
  ResultFilter filter = request.filter;
  const std::optional<Time> first = firstStart(db, filter, false);
  const std::optional<Time> last = firstStart(db, filter, true);
  if (!first || !last) return {};
  const Pipeline pipeline = currentPipeline(db).pipeline;
  const WindowSettings& window = pipeline.window;
  const TimeRange arrivals = arrivalsFor(filter.windows, window);
  TotalsOverTime found{
      .step = stepOfBars(window, (*last - *first) / std::max(request.maxBars, 1)),
      .recordsArrived = recordsSince(db, arrivals.from) - recordsSince(db, arrivals.to)};
  for (Time at = *first; at <= *last; at = found.bars.back().span.to) {
    const TimeRange span = barAround(at, window, found.step);
    found.bars.push_back(
        {span, window.slide ? TimeRange{span.from, span.from + window.size} : span});
  }
  // The window that a first bar would stand for may start before those that were asked for.
  if (window.slide && found.bars.front().span.from < *first) found.bars.erase(found.bars.begin());
  if (const Units units(pipeline); units.field())
    chooseUnit(db, units, request.unit, filter, found);
  auto bar = found.bars.begin();
  DistinctUnion distinct(db, pipeline);
  DistinctUnion::Values values;
  bool hasAllValues = true;
  visitResultValues(db, filter, [&](const ResultValue& result) {
    const Time start = result.window.from;
    for (; bar != found.bars.end() && bar->span.to <= start; ++bar) {
      values.clear();
      hasAllValues = true;
    }
    if (bar == found.bars.end() || (window.slide && start != bar->span.from)) return;
    bar->byState[static_cast<std::size_t>(result.state)] += result.totals.withoutDistinct();
    if (!request.distinct) return;
    hasAllValues = hasAllValues && distinct.add(result, *request.distinct, values);
    bar->distinct = hasAllValues ? std::optional(std::ssize(values)) : std::nullopt;
  });
  return found;
}

void extendArrivalTotals(Database& db, ArrivalTotals& totals, const Progress& progress) {
  const WindowSettings window = currentPipeline(db).pipeline.window;
  const TimeRange range = arrivalsFor(totals.filter.windows, window);
  // Samples count records by the clock, which tells where a range lies in the journal.
  const RecordNumber read = storedHealth(db).activity.fates.read();
  const RecordNumber last = read - recordsSince(db, range.to + kSampleSpan);
  if (totals.readUpTo == 0) {
    totals.readUpTo = read - recordsSince(db, range.from);
    totals.clock = alignDown(range.from, kSampleSpan);
  }
  if (last <= totals.readUpTo) return;
  std::vector<BlockId> blocks = allBlocks(db);
  const BlockId from = blockOfRecord(db, totals.readUpTo + 1);
  const BlockId to = blockOfRecord(db, last);
  std::erase_if(blocks, [&](BlockId block) { return block < from || block > to; });

  const Duration piece =
      window.slide ? Duration(std::gcd(totals.step.count(), window.size.count())) : totals.step;
  KeySieve sieve(totals.filter);
  Time pieceEnd = kDistantPast;
  Totals* sum = nullptr;
  bool first = true;
  EntryFinder entries(db);
  StoredRecords(db).visitBlocks(blocks, progress, [&](const JournalRecord& stored) {
    if (std::exchange(first, false) && stored.number > totals.readUpTo + 1) {
      totals.knownFrom = stored.arrival.value_or(kDistantPast);
    }
    if (stored.number <= totals.readUpTo || stored.number > last) return;
    totals.clock = std::max(totals.clock, stored.arrival.value_or(kDistantPast));
    const Record& event = stored.record;
    if (event.kind != RecordKind::Event || stored.fate == Fate::Duplicate) return;
    // It may be in another currency than those that are counted.
    if (stored.fate == Fate::Quarantined && event.showsCurrency() &&
        !findEntryRow(db, entries.entryOf(stored.number).value_or(0)).value_or(EntryRow()).amount)
      return;
    if (!range.contains(totals.clock) || !sieve.passes(event.key)) return;
    if (totals.clock >= pieceEnd) {
      const TimeRange span = barAround(totals.clock, window, piece);
      pieceEnd = span.to;
      sum = &totals.byStart[span.from];
    }
    *sum += {1, event.amount.value_or(Decimal())};
  });
  totals.readUpTo = last;
}

}  // namespace tidemark

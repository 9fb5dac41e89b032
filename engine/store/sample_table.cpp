#include "engine/store/sample_table.h"

#include <algorithm>
#include <span>

#include "engine/store/audit_table.h"
#include "engine/store/blobs.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_search.h"
#include "engine/store/quarantine/entry_table.h"

namespace tidemark {
namespace {

// Each is a multiple of the one before.
constexpr std::array<Duration, 4> kSampleSpans{kSampleSpan, std::chrono::minutes(5),
                                               std::chrono::hours(1), std::chrono::hours(24)};

HealthSample unpackSample(const Database& db, std::string_view stored) {
  return unpackChecked<HealthSample>(db, stored, "a health sample");
}

void writeSample(Database& db, const HealthSample& sample) {
  db.run("INSERT OR REPLACE INTO health_samples VALUES (?, ?, ?)",
         (sample.span.to - sample.span.from).count(), sample.span.from, Blob{packChecked(sample)});
}

Time alignUp(Time time, Duration step) {
  return alignDown(time - Duration(1), step) + step;
}

Duration roundStep(Duration least) {
  using namespace std::chrono_literals;
  constexpr std::array<Duration, 13> kSteps{10s,   20s, 30s, 1min, 2min, 5min, 10min,
                                            30min, 1h,  2h,  3h,   6h,   12h};
  static_assert(kSteps.front() == kSampleSpan);
  const auto* step = std::ranges::lower_bound(kSteps, least);
  return step != kSteps.end() ? *step : std::chrono::ceil<std::chrono::days>(least);
}

void visitSamplesOf(Database& db, Duration span, TimeRange clock,
                    const Visitor<HealthSample>& visit) {
  Statement row = db.query(
      "SELECT sample FROM health_samples WHERE span = ? AND start >= ? AND start < ? "
      "ORDER BY start",
      span.count(), clock.from, clock.to);
  while (row.next()) visit(unpackSample(db, row.take<std::string_view>()));
}

Time rolledUpTo(Database& db, Duration span) {
  const auto last = db.first<std::optional<Time>>(
      "SELECT max(start) FROM health_samples WHERE span = ?", span.count());
  return last ? *last + span : kDistantPast;
}

// Covers `clock` in order with as few samples as it can, none of them longer than `level`'s.
void visitFewest(Database& db, std::size_t level, TimeRange clock,
                 const Visitor<HealthSample>& visit) {
  if (level == 0) return visitSamples(db, clock, visit);
  const Duration span = kSampleSpans[level];
  const TimeRange whole{alignUp(clock.from, span),
                        std::min(alignDown(clock.to, span), rolledUpTo(db, span))};
  if (whole.to <= whole.from) return visitFewest(db, level - 1, clock, visit);
  visitFewest(db, level - 1, {clock.from, whole.from}, visit);
  visitSamplesOf(db, span, whole, visit);
  visitFewest(db, level - 1, {whole.to, clock.to}, visit);
}

std::vector<HealthSample> mergedSamples(Database& db, TimeRange clock, Duration step) {
  std::size_t level = kSampleSpans.size() - 1;
  while (step % kSampleSpans[level] != Duration::zero()) --level;
  std::vector<HealthSample> merged;
  visitFewest(db, level, clock, [&](const HealthSample& sample) {
    if (!merged.empty() && merged.back().span.contains(sample.span.from)) {
      merged.back().merge(sample);
    } else {
      const Time start = alignDown(sample.span.from, step);
      merged.emplace_back(sample).span = {start, start + step};
    }
  });
  return merged;
}

// The span of the finest samples that all of `clock` still has.
Duration finestSpanIn(Database& db, TimeRange clock) {
  for (std::size_t level = kSampleSpans.size() - 1; level > 0; --level) {
    const Duration span = kSampleSpans[level];
    const auto finerFrom = db.first<Time>("SELECT min(start) FROM health_samples WHERE span = ?",
                                          kSampleSpans[level - 1].count());
    if (db.first<bool>("SELECT 1 FROM health_samples WHERE span = ? AND start > ? AND start <= ?",
                       span.count(), clock.from - span, std::min(finerFrom - span, clock.to))) {
      return span;
    }
  }
  return kSampleSpan;
}

// Entries are numbered as they arrive, so the newest are the recent ones. A few thousand of them
// tell the shares well enough.
std::vector<RecentInput::Held> recentlyHeld(Database& db, const FateCounts& fates) {
  const std::int64_t looked = std::min<std::int64_t>(fates.quarantined, 2000);
  std::vector<RecentInput::Held> held;
  if (looked == 0) return held;
  visitEntryRows(db, {.status = EntryStatus::Pending, .after = lastEntryId(db) - looked},
                 [&](const EntryRow& row) {
                   const auto isSame = [&](const RecentInput::Held& some) {
                     return some.reason == row.reason && some.cause == row.cause;
                   };
                   const auto found = std::ranges::find_if(held, isSame);
                   ++(found != held.end()
                          ? *found
                          : held.emplace_back(RecentInput::Held{row.reason, row.cause}))
                         .entries;
                 });
  for (RecentInput::Held& some : held)
    some.share = ratioOf(some.entries, looked) * fates.quarantineRatio();
  std::ranges::sort(held, [](const RecentInput::Held& a, const RecentInput::Held& b) {
    return std::tie(b.entries, a.reason, a.cause) < std::tie(a.entries, b.reason, b.cause);
  });
  return held;
}

}  // namespace

void addHealthSample(Database& db, const HealthSample& sample) {
  std::optional<HealthSample> merged;
  visitSamples(db, sample.span, [&](const HealthSample& stored) { merged = stored; });
  if (merged) merged->merge(sample);
  writeSample(db, merged ? *merged : sample);
}

void rollUpSamples(Database& db, Time clock) {
  for (const Duration span : std::span(kSampleSpans).subspan(1)) {
    const TimeRange ended{rolledUpTo(db, span), alignDown(clock, span)};
    for (const HealthSample& sample : mergedSamples(db, ended, span)) writeSample(db, sample);
  }
}

void thinOutSamples(Database& db, Time clock, Duration retention) {
  const std::int64_t kept = std::max<Duration>(retention, std::chrono::hours(1)) / kSampleSpan;
  for (std::size_t level = 0; level + 1 < kSampleSpans.size(); ++level) {
    const Duration span = kSampleSpans[level];
    if (kept > (clock - kDistantPast) / span) return;
    // The newest stays, as it tells how far the rolling up has come.
    const Time before = std::min(clock - kept * span, rolledUpTo(db, span) - span);
    db.run("DELETE FROM health_samples WHERE span = ? AND start < ?", span.count(),
           alignDown(before, kSampleSpans[level + 1]));
  }
}

void visitSamples(Database& db, TimeRange clock, const Visitor<HealthSample>& visit) {
  visitSamplesOf(db, kSampleSpan, clock, visit);
}

Timeline readTimeline(Database& db, TimeRange clock, int maxSamples) {
  const Health health = storedHealth(db);
  if (!health.clock) return {.step = kSampleSpan};
  clock = {std::max(clock.from, *health.firstClock),
           std::min(clock.to, *health.clock + Duration(1))};
  const Duration step = roundStep(
      std::max((clock.to - clock.from) / std::max(maxSamples, 1), finestSpanIn(db, clock)));
  return {
      .step = step,
      .samples = mergedSamples(db, {alignDown(clock.from, step), alignUp(clock.to, step)}, step),
      .marks = marksIn(db, clock)};
}

RecentInput readRecentInput(Database& db, Time clock, Duration length) {
  RecentInput recent{.span = {alignDown(clock - length, kSampleSpan), clock + Duration(1)}};
  visitSamples(db, recent.span,
               [&](const HealthSample& sample) { recent.activity += sample.activity; });
  recent.held = recentlyHeld(db, recent.activity.fates);
  return recent;
}

std::int64_t recordsSince(Database& db, Time clock) {
  std::int64_t records = 0;
  visitFewest(db, kSampleSpans.size() - 1, {.from = alignDown(clock, kSampleSpan)},
              [&](const HealthSample& sample) { records += sample.activity.fates.read(); });
  return records;
}

FateCounts fatesInSamples(Database& db) {
  FateCounts fates;
  for (const Duration span : kSampleSpans) visitSamplesOf(db, span, {}, [](const HealthSample&) {});
  visitFewest(db, kSampleSpans.size() - 1, {},
              [&](const HealthSample& sample) { fates += sample.activity.fates; });
  return fates;
}

}  // namespace tidemark

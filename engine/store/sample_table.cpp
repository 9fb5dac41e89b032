#include "engine/store/sample_table.h"

#include <algorithm>

#include "engine/store/audit_table.h"
#include "engine/store/blobs.h"
#include "engine/store/catalog.h"

namespace tidemark {
namespace {

HealthSample unpackSample(const Database& db, std::string_view stored) {
  return unpackChecked<HealthSample>(db, stored, "a health sample");
}

Duration roundStep(Duration least) {
  using namespace std::chrono_literals;
  constexpr std::array<Duration, 13> kSteps{10s,   20s, 30s, 1min, 2min, 5min, 10min,
                                            30min, 1h,  2h,  3h,   6h,   12h};
  static_assert(kSteps.front() == kSampleSpan);
  const auto* step = std::ranges::lower_bound(kSteps, least);
  return step != kSteps.end() ? *step : std::chrono::ceil<std::chrono::days>(least);
}

void visitSamples(Database& db, TimeRange clock, const Visitor<HealthSample>& visit) {
  Statement row = db.query(
      "SELECT sample FROM health_samples WHERE span = ? AND start >= ? AND start < ? "
      "ORDER BY start",
      kSampleSpan.count(), clock.from, clock.to);
  while (row.next()) visit(unpackSample(db, row.take<std::string_view>()));
}

}  // namespace

void addHealthSample(Database& db, const HealthSample& sample) {
  std::optional<HealthSample> merged;
  visitSamples(db, sample.span, [&](const HealthSample& stored) { merged = stored; });
  if (merged) merged->merge(sample);
  db.run("INSERT OR REPLACE INTO health_samples VALUES (?, ?, ?)", kSampleSpan.count(),
         sample.span.from, Blob{packChecked(merged ? *merged : sample)});
}

Timeline readTimeline(Database& db, TimeRange clock, int maxSamples) {
  const Health health = storedHealth(db);
  if (!health.clock) return {.step = kSampleSpan};
  clock = {std::max(clock.from, *health.firstClock),
           std::min(clock.to, *health.clock + Duration(1))};
  Timeline timeline{.step = roundStep((clock.to - clock.from) / std::max(maxSamples, 1)),
                    .marks = marksIn(db, clock)};
  const TimeRange wholeSteps{alignDown(clock.from, timeline.step),
                             alignDown(clock.to - Duration(1), timeline.step) + timeline.step};
  std::vector<HealthSample>& samples = timeline.samples;
  visitSamples(db, wholeSteps, [&](const HealthSample& sample) {
    if (!samples.empty() && samples.back().span.contains(sample.span.from)) {
      samples.back().merge(sample);
    } else {
      const Time start = alignDown(sample.span.from, timeline.step);
      samples.emplace_back(sample).span = {start, start + timeline.step};
    }
  });
  return timeline;
}

FateCounts fatesInSamples(Database& db) {
  FateCounts fates;
  visitSamples(db, {}, [&](const HealthSample& sample) { fates += sample.activity.fates; });
  return fates;
}

}  // namespace tidemark

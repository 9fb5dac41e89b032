#include "engine/explain/arrival_map.h"

#include <algorithm>

#include "engine/explain/stored_records.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_block.h"
#include "engine/store/quarantine/entry_table.h"
#include "engine/store/sample_table.h"

namespace tidemark {
namespace {

constexpr std::int64_t kMostRecordsToMap = 600'000;
constexpr int kWatermarkSteps = 800;

std::int64_t recordsIn(const Timeline& timeline) {
  std::int64_t records = 0;
  for (const HealthSample& sample : timeline.samples) records += sample.activity.fates.read();
  return records;
}

std::vector<ArrivalPoint> watermarkTrail(const Timeline& timeline, const Health& health) {
  std::vector<ArrivalPoint> trail;
  Time highest = kDistantPast;
  for (const HealthSample& sample : timeline.samples) {
    if (!sample.watermarkLag || sample.span.to > health.clock) continue;
    highest = std::max(highest, sample.span.to - *sample.watermarkLag);
    trail.push_back({sample.span.to, std::min(highest, health.watermark.value_or(highest))});
  }
  if (health.watermark) trail.push_back({*health.clock, *health.watermark});
  return trail;
}

Reception receptionOf(const JournalRecord& stored, EntryFinder& entries, EntryCursor& rows) {
  if (stored.fate != Fate::Quarantined) return {stored.fate};
  if (stored.record.kind == RecordKind::Invalid) return {stored.fate, Reason::Invalid};
  const std::optional<EntryId> entry = entries.entryOf(stored.number);
  return {stored.fate, entry ? rows.find(*entry)->reason : Reason::Expired};
}

// Keeps every point, then every second one, then every fourth, as they grow too many.
void addEvenly(ArrivalGroup& group, std::int64_t& stride, ArrivalPoint point, std::size_t most) {
  if (group.count++ % stride != 0) return;
  group.points.push_back(point);
  if (group.points.size() <= most) return;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < group.points.size(); at += 2)
    group.points[kept++] = group.points[at];
  group.points.resize(kept);
  stride *= 2;
}

void mapRecords(Database& db, RecordNumber first, std::int64_t count, std::size_t mostPoints,
                ArrivalMap& map) {
  const BlockId firstBlock = blockOfRecord(db, first);
  const BlockId lastBlock = blockOfRecord(db, first + count - 1);
  const double share = ratioOf(kMostRecordsToMap, count);
  map.skimmed = share < 1;
  StoredRecords records(db);
  EntryFinder entries(db);
  EntryCursor rows(db);
  std::map<Reception, std::int64_t> strides;
  double owed = 1;
  for (const BlockId block : allBlocks(db)) {
    if (block < firstBlock || block > lastBlock) continue;
    owed += share;
    if (owed < 1) continue;
    owed -= 1;
    records.visitBlock(block, [&](const JournalRecord& stored) {
      const std::optional<Time> eventTime = stored.record.eventTime;
      if (!eventTime || !stored.arrival || !map.clock.contains(*stored.arrival)) return;
      if (stored.fate == Fate::Heartbeat || stored.fate == Fate::Filtered) return;
      const Reception reception = receptionOf(stored, entries, rows);
      addEvenly(map.groups[reception], strides.try_emplace(reception, 1).first->second,
                {*stored.arrival, *eventTime}, mostPoints);
    });
  }
}

}  // namespace

ArrivalMap readArrivalMap(Database& db, TimeRange clock, std::size_t mostPoints) {
  const Health health = storedHealth(db);
  ArrivalMap map{.clock = clock};
  if (!health.clock) return map;
  if (clock.from == kDistantPast) map.clock.from = *health.firstClock;
  if (clock.to == kDistantFuture) map.clock.to = *health.clock + Duration(1);

  const Timeline timeline = readTimeline(db, clock, kWatermarkSteps);
  if (timeline.samples.empty()) return map;
  map.watermark = watermarkTrail(timeline, health);
  // Records are numbered as the clock runs, so the samples say which ones are in the range. The
  // second reading has coarser steps and may start earlier, which its first span tells.
  const Timeline since = readTimeline(db, {.from = clock.from}, kWatermarkSteps);
  const RecordNumber read = health.activity.fates.read();
  const RecordNumber before = std::max<RecordNumber>(read - recordsIn(since), 0);
  const std::int64_t count = std::min(
      recordsIn(readTimeline(db, {since.samples.front().span.from, clock.to}, kWatermarkSteps)),
      read - before);
  if (count > 0) mapRecords(db, before + 1, count, mostPoints, map);
  return map;
}

}  // namespace tidemark

#include "engine/explain/topic_count.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "engine/base/text.h"
#include "engine/domain/window_grid.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_search.h"
#include "engine/store/results/revision_table.h"

namespace tidemark {
namespace {

constexpr std::int64_t kMostEventsOfTopic = 20'000'000;

void requireFewEnough(Database& db, TimeRange eventTime) {
  std::int64_t events = 0;
  visitResults(db, {.windows = eventTime}, {}, {},
               [&](const Result& result) { events += result.latest.totals.count; });
  if (events <= kMostEventsOfTopic) return;
  throw UsageError(
      "That range has {}. On Flink they are counted from the topic, {} at most. Choose a shorter "
      "one, or compare with a file of totals by --against.",
      countOf(events, "event"), describeCount(kMostEventsOfTopic));
}

// The items of one message have the same place, and differ in their bytes.
std::uint64_t originOf(PartitionId partition, std::int64_t offset, std::string_view bytes) {
  return hash64(bytes, (static_cast<std::uint64_t>(partition) << 48) ^ offset);
}

}  // namespace

void TopicCount::visit(TimeRange eventTime, const Progress& progress, const Visitor<Record>& take) {
  requireFewEnough(db_, eventTime);
  const Pipeline pipeline = currentPipeline(db_).pipeline;
  WindowGrid grid(pipeline.window);
  absl::flat_hash_set<std::uint64_t> held;
  absl::flat_hash_map<HashedId, Time, ById, ById> firstEnds;  // of the window of each first copy
  visitEntryRows(db_, {}, [&](const EntryRow& row) {
    const EntryRecord stored = entryRecord(db_, row.id);
    held.insert(originOf(stored.topicPartition, stored.line, stored.receivedBytes()));
    const std::optional<HashedId> id = row.hashOf(stored.eventId);
    if (id && row.ownsId) firstEnds.emplace(*id, row.window->to);
  });

  Time from = eventTime.from - pipeline.watermark.maxFuture;
  absl::flat_hash_set<HashedId, ById, ById> inRange;
  if (looksBack_) {
    read_(from, progress, [&](const Record& event, const RawRecord& /*raw*/) {
      if (event.id && eventTime.contains(*event.eventTime)) inRange.insert(*event.id);
    });
    from -= pipeline.idsRememberedFor() + grid.longestWindow();
  }
  const auto isFirst = [&](const Record& event) {
    const Time end = grid.windowOf(*event.eventTime).to;
    const auto [first, isNew] = firstEnds.try_emplace(*event.id, end);
    const Time watermark = *event.arrival - pipeline.watermark.outOfOrderness;
    const bool wasForgotten =
        first->second != end && first->second + pipeline.idsRememberedFor() <= watermark;
    if (wasForgotten) first->second = end;
    return isNew || wasForgotten;
  };
  mayLackSome_ = read_(from, progress, [&](const Record& event, const RawRecord& raw) {
    const bool isWanted = eventTime.contains(*event.eventTime);
    if (!isWanted && !(event.id && inRange.contains(*event.id))) return;
    if (held.contains(originOf(raw.partition, raw.offset, raw.bytes))) return;
    if ((!event.id || isFirst(event)) && isWanted) take(event);
  });
}

}  // namespace tidemark

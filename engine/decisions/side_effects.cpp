#include "engine/decisions/side_effects.h"

#include "engine/explain/stored_records.h"
#include "engine/store/catalog.h"
#include "engine/store/journal.h"

namespace tidemark {

namespace {

constexpr std::int64_t kEnoughRecords = 2000;
// These bound the search for counted records behind a flood of others.
constexpr std::int64_t kMostBlocks = 5000;
constexpr std::int64_t kMostRecords = 200'000;

auto meaningOf(const Record& record) {
  return std::tuple(record.kind, std::string(record.eventId), record.eventTime, Key(record.key),
                    record.amount, std::string(record.measures));
}

}  // namespace

SideEffects findSideEffects(Database& db, const Pipeline& wanted) {
  const VersionedPipeline current = currentPipeline(db);
  StoredRecords records(db);
  records.assumePipeline(current.version + 1, wanted);
  SideEffects effects;
  std::int64_t seen = 0;
  for (const BlockId block : latestBlocks(db, kMostBlocks)) {
    std::string cause;
    records.visitBlock(block, [&](const JournalRecord& stored) {
      ++seen;
      if (!stored.counted()) return;
      // What an earlier change has broken already is no effect of this one.
      const auto now = meaningOf(records.decodeUnder(current.version, stored));
      if (std::get<RecordKind>(now) != RecordKind::Event) return;
      const Record then = records.decodeUnder(current.version + 1, stored);
      ++effects.tried;
      if (then.kind == RecordKind::Invalid) {
        ++effects.failing;
        cause = then.cause;
      } else if (then.kind == RecordKind::Filtered) {
        ++effects.filtered;
      } else if (meaningOf(then) != now) {
        ++effects.changed;
      }
    });
    if (effects.cause.empty()) effects.cause = cause;
    if (effects.tried >= kEnoughRecords || seen >= kMostRecords) break;
  }
  return effects;
}

}  // namespace tidemark

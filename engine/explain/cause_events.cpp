#include "engine/explain/cause_events.h"

#include <algorithm>

#include "engine/domain/window_grid.h"
#include "engine/explain/record_search.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/exclusion_table.h"
#include "engine/store/quarantine/entry_block.h"

namespace tidemark {
namespace {

class IdCollector {
 public:
  IdCollector(Database& db, const ResultFilter& filter, std::int64_t most, ChangeCause& cause)
      : db_(db), filter_(filter), most_(most), cause_(cause) {}

  void addLate(const LateRecords& late, const Progress& progress) {
    RecordNumber first = INT64_MAX;
    for (const auto& [windowKey, records] : late) first = std::min(first, records.first + 1);
    RecordSearch search{
        .filter = {.set = EventSet::Late, .eventTime = filter_.windows, .key = filter_.key}};
    search.blocks = blocksFor(db_, search.filter);
    std::erase_if(search.blocks,
                  [from = blockOfRecord(db_, first)](BlockId block) { return block < from; });
    WindowGrid grid(currentPipeline(db_).pipeline.window);
    searchRecords(
        db_, search, progress, [&](const JournalRecord& stored, const ProbedValue& /*value*/) {
          const WindowGrid::Cover cover = grid.coverOf(*stored.record.eventTime);
          for (std::size_t nth = 0; nth < cover.windows; ++nth) {
            const auto found = late.find({grid.windowAt(cover, nth), Key(stored.record.key)});
            if (found != late.end() && stored.number > found->second.first &&
                stored.number <= found->second.second)
              return add(stored.record.eventId, stored.number);
          }
          return true;
        });
  }

  void addDecided(const AuditRecord& decision) {
    const AuditId exclusion =
        decision.action == Action::Undo
            ? db_.first<AuditId>("SELECT undoes FROM audit_log WHERE id = ?", decision.id)
            : decision.id;
    visitExclusionsOf(db_, exclusion, [this](const ExcludedRecord& record) {
      if (!cause_.hasMoreIds && fits(record.event.key, record.event.time))
        add(record.eventId, record.number);
    });
    // A decision that applies entries may also reject some as duplicates, or hold them.
    const bool applies = decision.effect.applied.count > 0;
    EntryCursor rows(db_);
    for (const auto& [first, last] : parseIdRanges(decision.entries)) {
      for (EntryId id = first; id <= last && !cause_.hasMoreIds; ++id) {
        const EntryRow* row = rows.find(id);
        if (row == nullptr || !row->ownsId || !fits(*row->key, *row->eventTime)) continue;
        if (applies && row->decision == decision.id && row->status != EntryStatus::Applied)
          continue;
        const EntryRecord stored = entryRecord(db_, id);
        add(stored.eventId, stored.record);
      }
    }
  }

 private:
  [[nodiscard]] bool fits(const Key& key, Time eventTime) const {
    return filter_.windows.contains(eventTime) && keyMatches(key, filter_.key) &&
           keyContains(key, filter_.keyText);
  }

  // False once there are enough.
  bool add(std::string_view eventId, RecordNumber record) {
    cause_.hasMoreIds = std::ssize(cause_.eventIds) == most_;
    if (!cause_.hasMoreIds)
      cause_.eventIds.push_back(eventId.empty() ? fmt::format("record {}", record)
                                                : std::string(eventId));
    return !cause_.hasMoreIds;
  }

  Database& db_;
  const ResultFilter& filter_;
  std::int64_t most_;
  ChangeCause& cause_;
};

}  // namespace

void findEventIds(Database& db, const ResultFilter& filter, const LateRecords& late,
                  std::int64_t most, ChangeCause& cause, const Progress& progress) {
  IdCollector collector(db, filter, most, cause);
  if (cause.kind == CauseKind::LateEvents) collector.addLate(late, progress);
  if (cause.decision) collector.addDecided(*cause.decision);
}

}  // namespace tidemark

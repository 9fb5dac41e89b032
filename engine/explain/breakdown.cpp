#include "engine/explain/breakdown.h"

#include <algorithm>

#include "engine/base/text_map.h"
#include "engine/explain/events.h"
#include "engine/explain/record_search.h"
#include "engine/explain/stage_progress.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_probe.h"
#include "engine/store/quarantine/entry_search.h"
#include "engine/store/quarantine/entry_statuses.h"

namespace tidemark {
namespace {

constexpr std::int64_t kPayloadsForNames = 500;

class ValueCounter {
 public:
  ValueCounter(Database& db, const BreakdownRequest& request)
      : db_(db),
        request_(request),
        pipeline_(currentPipeline(db).pipeline),
        units_(pipeline_),
        probe_(db, {.field = request.field}) {
    for (const auto& [name, expression] : pipeline_.computed) noteName(name);
  }

  // With no field to count by, only the first payloads are of use.
  [[nodiscard]] bool wantsMore() const {
    return !request_.field.empty() || namesFrom_ < kPayloadsForNames;
  }

  void addEntry(const EntryRow& row) {
    if (!wantsMore()) return;
    ids_.push_back(row.id);
    totals_.push_back(row.totalsIn(units_));
    if (const std::optional<Time> time = row.eventTime ? row.eventTime : row.arrivedAt) {
      // One entry with a wild time must not stretch the time that they are compared with.
      const Time near = std::min(*time, row.arrivedAt.value_or(*time));
      times_ = {std::min(times_.from, near), std::max(times_.to, near + Duration(1))};
    }
    if (std::ssize(ids_) == kEntriesPerBlock) finishEntries();
  }

  void finishEntries() {
    probe_.ask(ids_, [this](std::size_t at, const ProbedValue& value, PayloadProbe& probe) {
      if (namesFrom_++ < kPayloadsForNames) noteNames(probe);
      groupOf(value).totals += totals_[at];
    });
    ids_.clear();
    totals_.clear();
  }

  void addRecord(const JournalRecord& stored, const ProbedValue& value) {
    if (namesFrom_++ < kPayloadsForNames) {
      std::unique_ptr<PayloadProbe>& probe = namers_[stored.source];
      if (!probe)
        probe = std::make_unique<PayloadProbe>(pipeline_, storedDialect(db_, stored.source),
                                               PayloadQuestion());
      TextArena text;
      std::ignore = probe->ask(stored.raw, text);
      noteNames(*probe);
    }
    groupOf(value).totals += {1, stored.record.amount, units_, stored.record.key};
  }

  // An even sample of the journal's blocks is enough for a share.
  void compareWithCounted(const std::vector<KeyMatch>& key, const Progress& progress) {
    constexpr std::size_t kMostBlocks = 48;
    constexpr Duration kShortestTime = std::chrono::minutes(5);
    if (groups_.empty() || times_.to < times_.from || request_.field.empty()) return;
    const Duration margin = std::max(kShortestTime - (times_.to - times_.from), Duration()) / 2;
    RecordSearch search{
        .filter = {.eventTime = {times_.from - margin, times_.to + margin}, .key = key},
        .field = request_.field};
    // Those that hold only late records of that time would cost as much, and give few.
    const std::vector<BlockId> all = blocksFor(db_, search.filter);
    std::vector<BlockId> blocks;
    std::ranges::set_intersection(all, blocksWithOnTimeIn(db_, search.filter.eventTime),
                                  std::back_inserter(blocks));
    if (all.size() <= kMostBlocks || blocks.empty()) blocks = all;
    const std::size_t taken = std::min(blocks.size(), kMostBlocks);
    for (std::size_t nth = 0; nth < taken; ++nth)
      search.blocks.push_back(blocks[nth * blocks.size() / taken]);
    found_.sampled = taken < all.size();
    searchRecords(db_, search, progress,
                  [this](const JournalRecord& /*stored*/, const ProbedValue& value) {
                    ++found_.compared;
                    if (const auto group = groups_.find(nameOfValue(value)); group != groups_.end())
                      ++group->second.usual;
                    return true;
                  });
  }

  Breakdown finish() {
    if (request_.field.empty()) return std::move(found_);
    std::vector<std::pair<std::string_view, const Group*>> sorted;
    for (const auto& [name, group] : groups_) {
      sorted.emplace_back(name, &group);
      found_.count += group.totals.count;
    }
    found_.values = std::ssize(sorted);
    const auto listed =
        sorted.begin() +
        (request_.mostValues < 0 ? found_.values : std::min(found_.values, request_.mostValues));
    std::ranges::partial_sort(sorted, listed, [](const auto& a, const auto& b) {
      return std::tie(b.second->totals.count, a.first) < std::tie(a.second->totals.count, b.first);
    });
    for (const auto& [name, group] : std::span(sorted.begin(), listed))
      found_.groups.push_back(describe(name, *group));
    return std::move(found_);
  }

 private:
  struct Group {
    ProbedValue::Kind kind = ProbedValue::Kind::Unreadable;
    UnitTotals totals;
    std::int64_t usual = 0;
  };

  // 7 and "7" are the same value, as they are in a key.
  std::string_view nameOfValue(const ProbedValue& value) {
    return name_.assign(1, static_cast<char>(std::min(value.kind, ProbedValue::Kind::Text)))
        .append(value.text);
  }

  Group& groupOf(const ProbedValue& value) {
    Group& group = groups_[nameOfValue(value)];
    if (group.totals.count == 0) group.kind = value.kind;
    return group;
  }

  [[nodiscard]] ValueGroup describe(std::string_view name, const Group& group) const {
    const ProbedValue value{group.kind, name.substr(1)};
    ValueGroup described{.condition = value.conditionOn(request_.field),
                         .totals = group.totals,
                         .share = ratioOf(group.totals.count, found_.count)};
    if (value.kind >= ProbedValue::Kind::Text) described.value = value.text;
    if (value.kind == ProbedValue::Kind::Compound) described.value = "(an object or a list)";
    if (found_.compared > 0) described.usualShare = ratioOf(group.usual, found_.compared);
    return described;
  }

  void noteNames(PayloadProbe& probe) {
    for (const std::string& name : probe.names()) noteName(name);
  }
  void noteName(const std::string& name) {
    constexpr std::size_t kMostNames = 500;
    std::vector<std::string>& names = found_.fields;
    if (names.size() < kMostNames && std::ranges::find(names, name) == names.end())
      names.push_back(name);
  }

  Database& db_;
  const BreakdownRequest& request_;
  Pipeline pipeline_;
  Units units_;
  EntryProbe probe_;
  std::map<SourceId, std::unique_ptr<PayloadProbe>> namers_;
  std::vector<EntryId> ids_;  // these two are of the entries that have yet to be probed
  std::vector<UnitTotals> totals_;
  TimeRange times_{kDistantFuture, kDistantPast};
  std::int64_t namesFrom_ = 0;
  std::string name_;
  TextMap<Group> groups_;
  Breakdown found_;
};

}  // namespace

Breakdown breakDown(Database& db, const EntryFilter& filter, const BreakdownRequest& request,
                    const Progress& progress) {
  ValueCounter counter(db, request);
  StageProgress reading(progress, "Reading the entries", lastEntryId(db));
  visitEntryRows(db, filter, [&](const EntryRow& row) {
    reading.step(row.id);
    counter.addEntry(row);
  });
  counter.finishEntries();
  counter.compareWithCounted(filter.key, progress);
  return counter.finish();
}

Breakdown breakDown(Database& db, EventFilter filter, const BreakdownRequest& request,
                    const Progress& progress) {
  keepToRawRecords(db, filter.eventTime);
  ValueCounter counter(db, request);
  const bool goesOn = searchRecords(db, {filter, request.field, blocksFor(db, filter)}, progress,
                                    [&](const JournalRecord& stored, const ProbedValue& value) {
                                      counter.addRecord(stored, value);
                                      return counter.wantsMore();
                                    });
  if (goesOn) visitEntriesAmong(db, filter, [&](const EntryRow& row) { counter.addEntry(row); });
  counter.finishEntries();
  return counter.finish();
}

}  // namespace tidemark

#include "engine/decisions/proposals.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <ranges>
#include <set>

#include "engine/base/hash.h"
#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/decisions/request.h"
#include "engine/explain/snapshot_engine.h"
#include "engine/store/audit_table.h"
#include "engine/store/quarantine/entry_block.h"
#include "engine/store/quarantine/entry_search.h"

namespace tidemark {
namespace {

using Overdue = std::map<WindowKey, std::vector<HeldEvent>>;  // each by entry id

// Entries are read in batches, so that a page of proposals need not hold them all. No proposal has
// entries of two batches.
class ProposalReader {
 public:
  explicit ProposalReader(Database& db) : db_(db), grid_(currentPipeline(db).pipeline.window) {
    const Time cutoff = storedHealth(db).frontiers.cutoff;
    for (const auto& [group, summary] : PendingGroups(db).summaries()) {
      const auto reason = std::get<Reason>(group);
      if (reason != Reason::TooLate && reason != Reason::PastCutoff) continue;
      if (grid_.fateWindowOf(*summary.firstEvent).to > cutoff) continue;
      TimeRange batch = grid_.windowOf(*summary.firstEvent);
      if (grid_.hasSessions()) {
        batch = {grid_.periodOf(*summary.firstEvent).from, grid_.periodOf(*summary.lastEvent).to};
      }
      batches_.try_emplace(batch);
      lastEnd_ = std::max(lastEnd_, summary.window->to);
    }
    if (grid_.hasSessions()) joinNeighbours();
  }

  [[nodiscard]] auto batches() const { return std::views::keys(batches_); }
  [[nodiscard]] TimeRange batchOf(Time eventTime) {
    if (!grid_.hasSessions()) return grid_.windowOf(eventTime);
    const auto next = batches_.upper_bound({eventTime, kDistantFuture});
    return next == batches_.begin() ? TimeRange() : std::prev(next)->first;
  }

  [[nodiscard]] Overdue overdueIn(TimeRange batch) {
    Overdue byWindowKey;
    const auto found = batches_.find(batch);
    if (found == batches_.end()) return byWindowKey;
    if (lastEnd_ != kDistantPast) listEntries();
    const std::unique_ptr<Edit> edit = newEdit();
    std::vector<HeldEvent> events;
    EntryCursor rows(db_);
    for (const EntryId id : found->second) {
      const EntryRow& row = *rows.find(id);
      if (edit->isProposed(*row.key, *row.eventTime)) edit->add(row.asEvent(events.emplace_back()));
    }
    for (HeldEvent& event : events) {
      byWindowKey[{edit->windowOf(event.key, event.time), event.key}].push_back(std::move(event));
    }
    return byWindowKey;
  }

  // The id starts with the first entry's, so that a stale one can still be followed to its window
  // and key.
  [[nodiscard]] Proposal proposalOf(const WindowKey& windowKey,
                                    const std::vector<HeldEvent>& events) {
    const std::unique_ptr<Edit> edit = newEdit();
    TimeRange eventTime{kDistantFuture, kDistantPast};
    Packer seen;
    for (const HeldEvent& event : events) {
      edit->add(event);
      seen.put(event.entry);
      eventTime = {std::min(eventTime.from, event.time),
                   std::max(eventTime.to, event.time + Duration(1))};
    }
    const ResultChange change = edit->outcomeOf(windowKey);
    seen.put(change);
    const auto digest = static_cast<std::uint32_t>(hash64(seen.take()));
    return {fmt::format("{}-{:08x}", events.front().entry, digest), windowKey, change.before,
            change.after, eventTime};
  }

 private:
  // A session can hold entries of two periods that follow each other.
  void joinNeighbours() {
    auto apart = std::exchange(batches_, {});
    for (auto next = apart.begin(); next != apart.end();) {
      TimeRange batch = next->first;
      for (; next != apart.end() && next->first.from <= batch.to; ++next)
        batch.to = std::max(batch.to, next->first.to);
      batches_.try_emplace(batch);
    }
  }

  void listEntries() {
    visitPendingRows(db_, kDistantPast, std::exchange(lastEnd_, kDistantPast),
                     [this](const EntryRow& row) {
                       if (row.reason != Reason::TooLate && row.reason != Reason::PastCutoff)
                         return;
                       const auto batch = batches_.find(batchOf(*row.eventTime));
                       if (batch != batches_.end() && batch->first.contains(*row.eventTime))
                         batch->second.push_back(row.id);
                     });
  }

  std::unique_ptr<Edit> newEdit() {
    if (!snapshot_) snapshot_.emplace(db_);
    return snapshot_->engine.edit();
  }

  Database& db_;
  WindowGrid grid_;
  std::map<TimeRange, std::vector<EntryId>> batches_;
  Time lastEnd_ = kDistantPast;  // that their entries are filed under, until those are listed
  std::optional<SnapshotEngine> snapshot_;  // not worth loading while nothing is overdue
};

}  // namespace

std::int64_t countProposals(Database& db) {
  ProposalReader reader(db);
  std::int64_t count = 0;
  for (const TimeRange batch : reader.batches()) count += std::ssize(reader.overdueIn(batch));
  return count;
}

void visitProposals(Database& db, Page page, const Visitor<Proposal>& visit) {
  ProposalReader reader(db);
  for (const TimeRange batch : reader.batches()) {
    for (const auto& [windowKey, events] : reader.overdueIn(batch)) {
      if (page.offset-- > 0) continue;
      if (page.limit-- == 0) return;
      visit(reader.proposalOf(windowKey, events));
    }
  }
}

std::vector<EntryId> entriesOfProposals(Database& db, const std::vector<std::string>& ids) {
  ProposalReader reader(db);
  std::map<TimeRange, Overdue> byBatch;
  absl::flat_hash_map<EntryId, const Overdue::value_type*> proposalOfEntry;
  std::vector<EntryId> entries;
  for (const std::string& id : ids) {
    EntryId first = 0;
    std::from_chars(id.data(), id.data() + id.size(), first);
    const std::optional<EntryRow> row = findEntryRow(db, first);
    if (row && row->status != EntryStatus::Pending) {
      throw Refusal("Proposal {} is no longer pending. {}", printable(id),
                    describeConflictingDecision(auditById(db, *row->decision)));
    }
    if (row && row->eventTime && !byBatch.contains(reader.batchOf(*row->eventTime))) {
      const TimeRange batch = reader.batchOf(*row->eventTime);
      for (const auto& overdue : byBatch[batch] = reader.overdueIn(batch)) {
        for (const HeldEvent& event : overdue.second) proposalOfEntry[event.entry] = &overdue;
      }
    }
    if (!proposalOfEntry.contains(first)) {
      throw Refusal("There is no proposal {}. `tidemark cutoff list` shows them.", printable(id));
    }
    const auto& [windowKey, events] = *proposalOfEntry[first];
    const Proposal now = reader.proposalOf(windowKey, events);
    if (now.id != id) {
      const Units units(currentPipeline(db).pipeline);
      throw Refusal(
          "Proposal {} is stale. Its window and key now have proposal {}, of {}, from {} to {}. "
          "Look at that one before you decide it.",
          printable(id), now.id, countOf(std::ssize(events), "entry", "entries"),
          units.describe(now.before.sum, windowKey.key),
          units.describe(now.after.sum, windowKey.key));
    }
    for (const HeldEvent& event : events) entries.push_back(event.entry);
  }
  return entries;
}

}  // namespace tidemark

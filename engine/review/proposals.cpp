#include "engine/review/proposals.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "engine/model/hash.h"
#include "engine/model/packing.h"
#include "engine/model/text.h"
#include "engine/review/request.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/pending_groups.h"
#include "engine/store/revision_table.h"

namespace tidemark {
namespace {

struct Overdue {
  std::vector<EntryId> entries;  // ascending
  Totals totals;
};

std::set<Window> overdueWindows(Database& db) {
  const Time cutoff = storedHealth(db).frontiers.cutoff;
  std::set<Window> windows;
  for (const auto& [group, summary] : PendingGroups(db).summaries()) {
    const auto reason = std::get<Reason>(group);
    const bool late = reason == Reason::TooLate || reason == Reason::PastCutoff;
    if (late && summary.window->to <= cutoff) windows.insert(*summary.window);
  }
  return windows;
}

std::map<Key, Overdue> overdueIn(Database& db, Window window) {
  std::map<Key, Overdue> byKey;
  for (const Reason reason : {Reason::TooLate, Reason::PastCutoff}) {
    visitPendingRows(db, reason, window.to, [&](const EntryRow& row) {
      Overdue& overdue = byKey[row.key.value_or(Key())];
      overdue.entries.push_back(row.id);
      overdue.totals += row.totals();
    });
  }
  for (auto& [key, overdue] : byKey) std::ranges::sort(overdue.entries);
  return byKey;
}

// The id starts with the first entry's, so that a stale one can still be followed to its pane.
Proposal proposalOf(Database& db, const Pane& pane, const Overdue& overdue) {
  const RevisionId latest = latestRevisionId(db, pane);
  const Totals before = latest == 0 ? Totals() : revisionById(db, latest).totals;
  const auto digest =
      static_cast<std::uint32_t>(hash64(pack(overdue.entries) + pack(overdue.totals), latest));
  return {fmt::format("{}-{:08x}", overdue.entries.front(), digest), pane, before,
          before + overdue.totals};
}

}  // namespace

std::int64_t countProposals(Database& db) {
  std::int64_t count = 0;
  for (const Window window : overdueWindows(db)) count += std::ssize(overdueIn(db, window));
  return count;
}

void visitProposals(Database& db, Page page, const Visitor<Proposal>& visit) {
  for (const Window window : overdueWindows(db)) {
    for (const auto& [key, overdue] : overdueIn(db, window)) {
      if (page.offset-- > 0) continue;
      if (page.limit-- == 0) return;
      visit(proposalOf(db, {window, key}, overdue));
    }
  }
}

std::vector<EntryId> entriesOfProposals(Database& db, const std::vector<std::string>& ids) {
  const Time cutoff = storedHealth(db).frontiers.cutoff;
  std::map<Window, std::map<Key, Overdue>> byWindow;
  std::vector<EntryId> entries;
  for (const std::string& id : ids) {
    EntryId first = 0;
    std::from_chars(id.data(), id.data() + id.size(), first);
    const std::optional<EntryRow> row = findEntryRow(db, first);
    if (row && row->status != EntryStatus::Pending) {
      throw Refusal("Proposal {} is no longer pending. {}", printable(id),
                    describeRival(auditById(db, *row->decision)));
    }
    const Overdue* overdue = nullptr;
    if (row && row->window && row->key && row->window->to <= cutoff) {
      if (!byWindow.contains(*row->window)) byWindow[*row->window] = overdueIn(db, *row->window);
      overdue = &byWindow[*row->window][*row->key];
    }
    if (overdue == nullptr || overdue->entries.empty()) {
      throw Refusal("There is no proposal {}. `tidemark cutoff list` shows them.", printable(id));
    }
    const Proposal now = proposalOf(db, {*row->window, *row->key}, *overdue);
    if (now.id != id) {
      throw Refusal(
          "Proposal {} is stale. Its window and key now have proposal {}, of {}, from {} to {}. "
          "Look at that one before you decide it.",
          printable(id), now.id, countOf(overdue->totals.count, "entry", "entries"),
          describeAmount(now.before.sum), describeAmount(now.after.sum));
    }
    entries.insert(entries.end(), overdue->entries.begin(), overdue->entries.end());
  }
  return entries;
}

}  // namespace tidemark

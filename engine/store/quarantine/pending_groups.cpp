#include "engine/store/quarantine/pending_groups.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/store/blobs.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_search.h"

namespace tidemark {
namespace {

using Summary = PendingGroups::Summary;

std::optional<Time> earlier(std::optional<Time> a, std::optional<Time> b) {
  return a && b ? std::min(a, b) : std::max(a, b);
}

void addToSummaries(PendingGroups::Summaries& summaries, const EntryRow& row, const Units& units) {
  summaries[{row.reason, row.filedEnd(), row.cause}] +=
      {row.window, row.totalsIn(units), row.eventTime, row.eventTime, row.arrivedAt, units.field()};
}

Summary unpackSummary(const Database& db, std::string_view stored) {
  return unpackChecked<Summary>(db, stored, "a group of entries");
}

std::string describeGroup(Reason reason, std::string_view cause, const Pipeline& pipeline) {
  switch (reason) {
    case Reason::TooLate: return "Arrived after their window closed";
    case Reason::PastCutoff: return "Need a named approval";
    case Reason::Future:
      return fmt::format("Event time more than {} ahead of the clock",
                         describeDuration(pipeline.watermark.maxFuture));
    case Reason::Conflict: return "A known id with another key or amount";
    case Reason::Expired: return "Their window has expired";
    case Reason::Invalid: break;
  }
  std::string text = printable(cause);
  if (!text.empty()) text[0] = absl::ascii_toupper(text[0]);
  return text;
}

}  // namespace

Summary& Summary::operator+=(const Summary& other) {
  if (!window || (other.window && other.window < window)) window = other.window;
  totals += other.totals;
  unitField = other.unitField;
  firstEvent = earlier(firstEvent, other.firstEvent);
  lastEvent = std::max(lastEvent, other.lastEvent);
  firstArrival = earlier(firstArrival, other.firstArrival);
  return *this;
}

void PendingGroups::add(const EntryRow& row) {
  addToSummaries(added_, row, units());
}

const Units& PendingGroups::units() {
  if (!units_) units_.emplace(currentPipeline(db_).pipeline);
  return *units_;
}

void PendingGroups::useUnits(const Units& units) {
  mayHaveOtherUnits_ = true;
  units_ = units;
}

void PendingGroups::markThoseOfOtherUnits() {
  if (!std::exchange(mayHaveOtherUnits_, false)) return;
  for (Statement row = db_.query("SELECT reason, window_end, summary FROM pending_groups");
       row.next();) {
    std::pair<Reason, Time> group;
    row.read(group.first, group.second);
    if (unpackSummary(db_, row.take<std::string_view>()).unitField != units().field())
      changed_.insert(group);
  }
}

Summary PendingGroups::current(const Summaries::key_type& group, std::string_view stored) {
  Summary summary = unpackSummary(db_, stored);
  if (summary.unitField == units().field()) return summary;
  const Time end = std::get<Time>(group);
  Summaries counted;
  visitPendingRows(db_, end, end,
                   [&](const EntryRow& row) { addToSummaries(counted, row, units()); });
  return counted[group];
}

// A first and a last time cannot be subtracted from, so changed groups are counted again.
void PendingGroups::flush() {
  std::erase_if(added_, [&](const auto& group) {
    return changed_.contains({std::get<Reason>(group.first), std::get<Time>(group.first)});
  });
  TimeRange ends{kDistantFuture, kDistantPast};
  for (const auto& [reason, end] : changed_) {
    db_.run("DELETE FROM pending_groups WHERE reason = ? AND window_end = ?", reason, end);
    ends = {std::min(ends.from, end), std::max(ends.to, end)};
  }
  if (!changed_.empty()) {
    visitPendingRows(db_, ends.from, ends.to, [this](const EntryRow& row) {
      if (changed_.contains({row.reason, row.filedEnd()})) add(row);
    });
  }
  changed_.clear();
  for (auto& [group, summary] : std::exchange(added_, {})) {
    const auto& [reason, end, cause] = group;
    const auto stored = db_.first<std::optional<std::string>>(
        "SELECT summary FROM pending_groups WHERE reason = ? AND window_end = ? AND cause = ?",
        reason, end, cause);
    // If that has other units, so has the sum, and it will be counted again.
    if (stored) summary += unpackSummary(db_, *stored);
    db_.run("INSERT OR REPLACE INTO pending_groups VALUES (?, ?, ?, ?)", reason, end, cause,
            Blob{packChecked(summary)});
  }
}

PendingGroups::Summaries PendingGroups::summaries() {
  flush();
  Summaries all;
  Statement row = db_.query("SELECT reason, window_end, cause, summary FROM pending_groups");
  while (row.next()) {
    Summaries::key_type group;
    std::apply([&](auto&... columns) { row.read(columns...); }, group);
    all.emplace_hint(all.end(), group, current(group, row.take<std::string_view>()));
  }
  return all;
}

std::vector<Summary> PendingGroups::endingBetween(Reason reason, Time after, Time before) {
  flush();
  std::vector<Summary> found;
  Statement row = db_.query(
      "SELECT summary FROM pending_groups WHERE reason = ? AND window_end > ? AND window_end < ?",
      reason, after, before);
  while (row.next()) found.push_back(unpackSummary(db_, row.take<std::string_view>()));
  return found;
}

std::map<Window, Backlog> PendingGroups::backlog() {
  std::map<Window, Backlog> byWindow;
  for (const auto& [group, summary] : summaries()) {
    if (std::get<Reason>(group) != Reason::TooLate) continue;
    byWindow[*summary.window] += {summary.totals, summary.firstArrival};
  }
  return byWindow;
}

std::vector<EntryGroup> PendingGroups::groups(const Health& health, const Pipeline& pipeline) {
  return merge(summaries(), health, pipeline);
}

std::vector<EntryGroup> PendingGroups::groupsOf(EntryFilter filter, const Health& health,
                                                const Pipeline& pipeline) {
  filter.status = EntryStatus::Pending;
  Summaries matching;
  visitEntryRows(db_, filter, [&](const EntryRow& row) { addToSummaries(matching, row, units()); });
  return merge(matching, health, pipeline);
}

std::vector<EntryGroup> PendingGroups::merge(const Summaries& summaries, const Health& health,
                                             const Pipeline& pipeline) {
  struct Merged {
    Summary summary;
    std::set<Time> windowEnds;
  };
  std::map<std::pair<Reason, std::string>, Merged> byCause;
  for (const auto& [group, summary] : summaries) {
    const auto& [reason, end, cause] = group;
    Merged& merged = byCause[{groupedReason(reason, end, health.frontiers.cutoff), cause}];
    merged.summary += summary;
    if (summary.window) merged.windowEnds.insert(end);
  }
  std::vector<EntryGroup> groups;
  for (const auto& [name, merged] : byCause) {
    const Summary& summary = merged.summary;
    groups.push_back({name.first, name.second, describeGroup(name.first, name.second, pipeline),
                      summary.totals, std::ssize(merged.windowEnds), summary.firstEvent,
                      summary.lastEvent, summary.firstArrival});
    if (summary.window && health.watermark) {
      const Duration left = summary.window->to + pipeline.lateness.cutoff - *health.watermark;
      const bool passed = summary.window->to <= health.frontiers.cutoff;
      groups.back().untilCutoff = passed ? std::min(left, Duration::zero()) : left;
      if (const std::optional<Duration> every = pipeline.schedule();
          every && name.first == Reason::TooLate) {
        groups.back().appliesAt = std::min(alignDown(*health.clock, *every) + *every,
                                           *health.clock + std::max(left, Duration()));
      }
    }
  }
  std::ranges::sort(groups, [](const EntryGroup& a, const EntryGroup& b) {
    return std::tie(a.reason, b.totals.count, a.cause) <
           std::tie(b.reason, a.totals.count, b.cause);
  });
  return groups;
}

bool PendingGroups::agreeWithEntries() {
  Summaries counted;
  visitEntryRows(db_, {}, [&](const EntryRow& row) {
    if (row.status == EntryStatus::Pending) addToSummaries(counted, row, units());
  });
  return counted == summaries();
}

}  // namespace tidemark

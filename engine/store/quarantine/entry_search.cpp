#include "engine/store/quarantine/entry_search.h"

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <algorithm>
#include <limits>
#include <span>

#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_block.h"
#include "engine/store/quarantine/entry_probe.h"
#include "engine/store/quarantine/pending_groups.h"

namespace tidemark {
namespace {

bool isWithin(Time time, TimeRange range) {
  return range == TimeRange() || (time != kDistantPast && range.contains(time));
}

using Slim = EntryBlock::Slim;

// Picks the rows of a block that match a filter.
class Sieve {
 public:
  Sieve(Database& db, const EntryFilter& filter) : db_(db), filter_(filter) {
    if (filter.reasonsAsGrouped) cutoff_ = storedHealth(db).frontiers.cutoff;
    if (!filter.text.empty()) withText_ = entriesMentioning(db, filter.text);
    if (!filter.where.empty()) probe_.emplace(db, PayloadQuestion{filter.where});
  }

  [[nodiscard]] bool mayMatchIn(std::int64_t block) const {
    if (!filter_.text.empty() && withTextIn(block).empty()) return false;
    return filter_.status != EntryStatus::Pending ||
           mayHoldPending(db_, block, kDistantPast, kDistantFuture);
  }

  // They last until the next call.
  std::span<const Slim* const> sift(std::int64_t number, const EntryBlock& block) {
    const EntryId first = firstEntryOf(number);
    std::vector<bool> hasText(kEntriesPerBlock, filter_.text.empty());
    for (const EntryId id : withTextIn(number)) hasText[id - first] = true;
    std::vector<bool> keyFits;
    keyFits.reserve(block.texts().size());
    for (const std::string& text : block.texts()) keyFits.push_back(fitsKey(text));

    matches_.clear();
    for (const Slim& entry : block.rows()) {
      if (entry.id > filter_.after && hasText[entry.id - first] && keyFits.at(entry.key) &&
          fits(entry) && (!filter_.cause || block.texts().at(entry.cause) == *filter_.cause)) {
        matches_.push_back(&entry);
      }
    }
    if (probe_) keepThoseWhereTrue();
    return matches_;
  }

 private:
  void keepThoseWhereTrue() {
    std::vector<EntryId> ids(matches_.size());
    std::ranges::transform(matches_, ids.begin(), &Slim::id);
    std::size_t kept = 0;
    probe_->ask(ids, [&](std::size_t at, const ProbedValue& /*value*/, PayloadProbe& /*probe*/) {
      matches_[kept++] = matches_[at];
    });
    matches_.resize(kept);
  }

  [[nodiscard]] std::span<const EntryId> withTextIn(std::int64_t block) const {
    return {std::ranges::lower_bound(withText_, firstEntryOf(block)),
            std::ranges::lower_bound(withText_, firstEntryOf(block + 1))};
  }

  bool fitsKey(const Key& key) {
    if (filter_.key.empty()) return true;
    const auto [known, isNew] = keysTried_.try_emplace(key);
    if (isNew) known->second = !key.empty() && keyMatches(key, filter_.key);
    return known->second;
  }

  [[nodiscard]] bool fits(const Slim& entry) const {
    const Reason reason = cutoff_ && entry.status == EntryStatus::Pending
                              ? groupedReason(entry.reason, entry.window.to, *cutoff_)
                              : entry.reason;
    return filter_.status.value_or(entry.status) == entry.status &&
           (filter_.reasons.empty() || std::ranges::count(filter_.reasons, reason) > 0) &&
           filter_.decision.value_or(entry.decision) == entry.decision &&
           isWithin(entry.eventTime, filter_.eventTime) &&
           isWithin(entry.arrivedAt, filter_.arrival);
  }

  Database& db_;
  const EntryFilter& filter_;
  std::optional<Time> cutoff_;
  std::vector<EntryId> withText_;
  std::optional<EntryProbe> probe_;
  TextMap<bool> keysTried_;
  std::vector<const Slim*> matches_;
};

using Matches = std::span<const Slim* const>;

// Gives each block that has matches, until `visit` returns false.
void visitSifted(Database& db, const EntryFilter& filter, bool backwards,
                 absl::FunctionRef<bool(const EntryBlock&, Matches)> visit) {
  Sieve sieve(db, filter);
  const std::int64_t first = blockOfEntry(std::max<EntryId>(filter.after, 1));
  const std::int64_t last = blockOfEntry(lastEntryId(db));
  for (std::int64_t step = 0; step <= last - first; ++step) {
    const std::int64_t number = backwards ? last - step : first + step;
    if (!sieve.mayMatchIn(number)) continue;
    const EntryBlock block = EntryBlock::read(db, number);
    const Matches matches = sieve.sift(number, block);
    if (!matches.empty() && !visit(block, matches)) return;
  }
}

// Keeps the entries of one page, of many that come in any order, in memory that grows only with
// the page's end. Ties go by id.
template <class Value>
class PageSorter {
 public:
  PageSorter(Page page, bool descending)
      : offset_(page.offset),
        wanted_(page.limit < 0 ? std::numeric_limits<std::size_t>::max() / 4
                               : static_cast<std::size_t>(page.offset) + page.limit),
        descending_(descending) {}

  template <class View>
  void offer(View value, EntryId id) {
    if (firstLeftOut_ && !comesBefore<View>({value, id}, *firstLeftOut_)) return;
    rows_.emplace_back(value, id);
    constexpr std::size_t kWorthCutting = 1024;
    if (rows_.size() >= 2 * wanted_ + kWorthCutting) cutDown();
  }

  [[nodiscard]] std::vector<EntryId> page() {
    cutDown();
    const auto start = rows_.begin() + std::min(offset_, std::ssize(rows_));
    std::nth_element(rows_.begin(), start, rows_.end(), order());
    std::sort(start, rows_.end(), order());
    std::vector<EntryId> ids(rows_.end() - start);
    std::transform(start, rows_.end(), ids.begin(), [](const Row& row) { return row.second; });
    return ids;
  }

 private:
  using Row = std::pair<Value, EntryId>;

  template <class View>
  [[nodiscard]] bool comesBefore(const std::pair<View, EntryId>& a,
                                 const std::pair<View, EntryId>& b) const {
    return descending_ ? b < a : a < b;
  }
  [[nodiscard]] auto order() const {
    return [this](const Row& a, const Row& b) { return comesBefore(a, b); };
  }
  void cutDown() {
    if (rows_.size() <= wanted_) return;
    const auto end = rows_.begin() + static_cast<std::ptrdiff_t>(wanted_);
    std::nth_element(rows_.begin(), end, rows_.end(), order());
    firstLeftOut_ = *end;
    rows_.resize(wanted_);
  }

  std::ptrdiff_t offset_;
  std::size_t wanted_;
  bool descending_;
  std::vector<Row> rows_;
  std::optional<Row> firstLeftOut_;
};

double numberToSortBy(const Slim& entry, EntryColumn column) {
  const auto millis = [](Time time) { return static_cast<double>(toMillis(time)); };
  switch (column) {
    case EntryColumn::ByEventTime: return millis(entry.eventTime);
    case EntryColumn::ByArrival: return millis(entry.arrivedAt);
    case EntryColumn::ByAmount:
      return entry.amount ? entry.amount->approximate() : std::numeric_limits<double>::lowest();
    case EntryColumn::ByReason: return static_cast<double>(entry.reason);
    case EntryColumn::ByStatus: return static_cast<double>(entry.status);
    default: break;
  }
  const bool timed = entry.eventTime != kDistantPast && entry.arrivedAt != kDistantPast;
  return timed ? millis(entry.arrivedAt) - millis(entry.eventTime) : millis(kDistantPast);
}

std::vector<EntryId> pageByNumber(Database& db, const EntryFilter& filter, Order<EntryColumn> order,
                                  Page page) {
  PageSorter<double> sorter(page, order.descending);
  // Times mostly rise with ids, so going this way finds the page early.
  visitSifted(db, filter, order.descending, [&](const EntryBlock& /*block*/, Matches matches) {
    for (const Slim* entry : matches) sorter.offer(numberToSortBy(*entry, order.column), entry->id);
    return true;
  });
  return sorter.page();
}

// Blocks have no event ids, as those would treble their size.
void offerEventIds(Database& db, Matches matches, PageSorter<std::string>& sorter) {
  auto next = matches.begin();
  visitEventIds(db, matches.front()->id, matches.back()->id,
                [&](EntryId id, std::string_view eventId) {
                  if (id != (*next)->id) return;
                  sorter.offer(eventId, id);
                  ++next;
                });
}

std::vector<EntryId> pageByText(Database& db, const EntryFilter& filter, Order<EntryColumn> order,
                                Page page) {
  PageSorter<std::string> sorter(page, order.descending);
  visitSifted(db, filter, order.descending, [&](const EntryBlock& block, Matches matches) {
    if (order.column == EntryColumn::ByEventId) {
      offerEventIds(db, matches, sorter);
      return true;
    }
    for (const Slim* entry : matches)
      sorter.offer(std::string_view(block.texts()[entry->key]), entry->id);
    return true;
  });
  return sorter.page();
}

// If the filter takes whole groups of pending entries, their summaries know how many.
std::optional<std::int64_t> countByGroups(Database& db, const EntryFilter& filter) {
  const EntryFilter wholeGroups{filter.reasons, filter.reasonsAsGrouped, filter.cause,
                                EntryStatus::Pending};
  if (filter != wholeGroups) return std::nullopt;
  const Time cutoff = storedHealth(db).frontiers.cutoff;
  std::int64_t count = 0;
  for (const auto& [group, summary] : PendingGroups(db).summaries()) {
    auto [reason, windowEnd, cause] = group;
    if (filter.reasonsAsGrouped) reason = groupedReason(reason, windowEnd, cutoff);
    const bool wanted = filter.reasons.empty() || std::ranges::count(filter.reasons, reason) > 0;
    if (wanted && filter.cause.value_or(cause) == cause) count += summary.totals.count;
  }
  return count;
}

}  // namespace

std::int64_t countEntries(Database& db, const EntryFilter& filter) {
  if (const std::optional<std::int64_t> count = countByGroups(db, filter)) return *count;
  std::int64_t count = 0;
  visitSifted(db, filter, false, [&](const EntryBlock& /*block*/, Matches matches) {
    count += std::ssize(matches);
    return true;
  });
  return count;
}

void visitEntries(Database& db, const EntryFilter& filter, Order<EntryColumn> order, Page page,
                  const Visitor<Entry>& visit) {
  if (order.column != EntryColumn::ById) {
    const bool byText =
        order.column == EntryColumn::ByKey || order.column == EntryColumn::ByEventId;
    visitEntriesById(db, (byText ? pageByText : pageByNumber)(db, filter, order, page), visit);
    return;
  }
  visitSifted(db, filter, order.descending, [&](const EntryBlock& /*block*/, Matches matches) {
    std::vector<EntryId> ids(matches.size());
    std::ranges::transform(matches, ids.begin(), &Slim::id);
    if (order.descending) std::ranges::reverse(ids);
    const std::int64_t passed = std::min<std::int64_t>(page.offset, std::ssize(ids));
    page.offset -= passed;
    std::span<const EntryId> shown = std::span(ids).subspan(passed);
    if (page.limit >= 0) {
      shown = shown.first(std::min<std::size_t>(shown.size(), page.limit));
      page.limit -= std::ssize(shown);
    }
    if (!shown.empty()) visitEntriesById(db, shown, visit);
    return page.limit != 0;
  });
}

void visitEntryRows(Database& db, const EntryFilter& filter, const Visitor<EntryRow>& visit) {
  EntryRow row;
  visitSifted(db, filter, false, [&](const EntryBlock& block, Matches matches) {
    for (const Slim* entry : matches) visit(block.expand(*entry, row));
    return true;
  });
}

void visitPendingRows(Database& db, Time firstEnd, Time lastEnd, const Visitor<EntryRow>& visit) {
  EntryRow row;
  for (std::int64_t number = 0, last = blockOfEntry(lastEntryId(db));
       number <= last && firstEnd <= lastEnd; ++number) {
    if (!mayHoldPending(db, number, firstEnd, lastEnd)) continue;
    const EntryBlock block = EntryBlock::read(db, number);
    for (const Slim& entry : block.rows()) {
      if (entry.status == EntryStatus::Pending && firstEnd <= entry.filedEnd() &&
          entry.filedEnd() <= lastEnd)
        visit(block.expand(entry, row));
    }
  }
}

}  // namespace tidemark

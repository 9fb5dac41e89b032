#include "engine/store/quarantine/entry_search.h"

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <algorithm>
#include <limits>
#include <span>

#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_index.h"
#include "engine/store/quarantine/pending_groups.h"

namespace tidemark {
namespace {

bool isWithin(Time time, TimeRange range) {
  return range == TimeRange() || (time != kDistantPast && range.contains(time));
}

// Takes the index rows that do not match a filter off a block.
class Sieve {
 public:
  Sieve(Database& db, const EntryFilter& filter) : filter_(filter) {
    if (filter.reasonsAsGrouped) cutoff_ = storedHealth(db).frontiers.cutoff;
    if (filter.text.empty()) return;
    withText_ = entriesContaining(db, filter.text);
    Statement row =
        db.query("SELECT id FROM entries WHERE id_outside_payload AND event_id = ?", filter.text);
    while (row.next()) withText_.push_back(row.take<EntryId>());
    if (!std::ranges::is_sorted(withText_)) std::ranges::sort(withText_);
  }

  [[nodiscard]] bool mayMatchOn(std::int64_t block) const {
    return filter_.text.empty() || !withTextOn(block).empty();
  }

  void sift(std::int64_t number, IndexBlock& block) {
    const EntryId first = firstInIndexBlock(number);
    std::vector<bool> hasText(kEntriesPerIndexBlock, filter_.text.empty());
    for (const EntryId id : withTextOn(number)) hasText[id - first] = true;
    std::vector<bool> keyFits;
    keyFits.reserve(block.keys.size());
    for (const Key& key : block.keys) keyFits.push_back(fitsKey(key));
    std::erase_if(block.indexRows, [&](const IndexRow& entry) {
      const bool matches = first + entry.place > filter_.after && hasText.at(entry.place) &&
                           keyFits.at(entry.key) && fits(entry) &&
                           (!filter_.cause || block.causes.at(entry.cause) == *filter_.cause);
      return !matches;
    });
  }

 private:
  [[nodiscard]] std::span<const EntryId> withTextOn(std::int64_t block) const {
    return {std::ranges::lower_bound(withText_, firstInIndexBlock(block)),
            std::ranges::lower_bound(withText_, firstInIndexBlock(block + 1))};
  }

  bool fitsKey(const Key& key) {
    if (filter_.key.empty()) return true;
    const auto [known, isNew] = keysTried_.try_emplace(key);
    if (isNew) known->second = !key.empty() && keyMatches(key, filter_.key);
    return known->second;
  }

  [[nodiscard]] bool fits(const IndexRow& entry) const {
    const Reason reason = cutoff_ && entry.status == EntryStatus::Pending
                              ? groupedReason(entry.reason, entry.windowEnd, *cutoff_)
                              : entry.reason;
    return filter_.status.value_or(entry.status) == entry.status &&
           (filter_.reasons.empty() || std::ranges::count(filter_.reasons, reason) > 0) &&
           filter_.decision.value_or(entry.decision) == entry.decision &&
           isWithin(entry.eventTime, filter_.eventTime) &&
           isWithin(entry.arrivedAt, filter_.arrival);
  }

  const EntryFilter& filter_;
  std::optional<Time> cutoff_;
  std::vector<EntryId> withText_;
  absl::flat_hash_map<Key, bool> keysTried_;
};

// Gives each block's first id and its matches, until `visit` returns false.
void visitSifted(Database& db, const EntryFilter& filter, bool backwards,
                 absl::FunctionRef<bool(EntryId, const IndexBlock&)> visit) {
  Sieve sieve(db, filter);
  const std::int64_t first = indexBlockOf(std::max<EntryId>(filter.after, 1));
  const std::int64_t last = indexBlockOf(lastEntryId(db));
  for (std::int64_t step = 0; step <= last - first; ++step) {
    const std::int64_t number = backwards ? last - step : first + step;
    if (!sieve.mayMatchOn(number)) continue;
    IndexBlock block = readIndexBlock(db, number);
    sieve.sift(number, block);
    if (!block.indexRows.empty() && !visit(firstInIndexBlock(number), block)) return;
  }
}

std::vector<EntryId> idsOn(EntryId first, const IndexBlock& block) {
  std::vector<EntryId> ids;
  ids.reserve(block.indexRows.size());
  for (const IndexRow& indexRow : block.indexRows) ids.push_back(first + indexRow.place);
  return ids;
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

double numberToSortBy(const IndexRow& entry, EntryColumn column) {
  const auto millis = [](Time time) { return static_cast<double>(toMillis(time)); };
  switch (column) {
    case EntryColumn::ByEventTime: return millis(entry.eventTime);
    case EntryColumn::ByArrival: return millis(entry.arrivedAt);
    case EntryColumn::ByAmount: return entry.amount;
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
  visitSifted(db, filter, order.descending, [&](EntryId first, const IndexBlock& block) {
    for (const IndexRow& entry : block.indexRows) {
      sorter.offer(numberToSortBy(entry, order.column), first + entry.place);
    }
    return true;
  });
  return sorter.page();
}

// Index rows have no event ids, as those would treble their size.
void offerEventIds(Database& db, EntryId first, const IndexBlock& block,
                   PageSorter<std::string>& sorter) {
  const std::vector<EntryId> ids = idsOn(first, block);
  Statement row = db.query("SELECT id, event_id FROM entries WHERE id BETWEEN ? AND ? ORDER BY id",
                           ids.front(), ids.back());
  for (auto next = ids.begin(); next != ids.end() && row.next();) {
    if (row.take<EntryId>() == *next) sorter.offer(row.take<std::string_view>(), *next++);
  }
}

std::vector<EntryId> pageByText(Database& db, const EntryFilter& filter, Order<EntryColumn> order,
                                Page page) {
  PageSorter<std::string> sorter(page, order.descending);
  visitSifted(db, filter, order.descending, [&](EntryId first, const IndexBlock& block) {
    if (order.column == EntryColumn::ByEventId) {
      offerEventIds(db, first, block, sorter);
      return true;
    }
    for (const IndexRow& entry : block.indexRows) {
      sorter.offer(std::string_view(block.keys[entry.key]), first + entry.place);
    }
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
  visitSifted(db, filter, false, [&](EntryId /*first*/, const IndexBlock& block) {
    count += std::ssize(block.indexRows);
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
  visitSifted(db, filter, order.descending, [&](EntryId first, const IndexBlock& block) {
    std::vector<EntryId> ids = idsOn(first, block);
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
  // So that `verify` sees the entries themselves.
  if (filter == EntryFilter()) return visitEntryRowsIn(db, 0, lastEntryId(db), visit);
  visitSifted(db, filter, false, [&](EntryId first, const IndexBlock& block) {
    const std::vector<EntryId> ids = idsOn(first, block);
    for (std::size_t from = 0, to = 0; from < ids.size(); from = ++to) {
      while (to + 1 < ids.size() && ids[to + 1] == ids[to] + 1) ++to;
      visitEntryRowsIn(db, ids[from], ids[to], visit);
    }
    return true;
  });
}

}  // namespace tidemark

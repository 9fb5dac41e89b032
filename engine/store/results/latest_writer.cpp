#include "engine/store/results/latest_writer.h"

#include <algorithm>

#include "engine/domain/key_order.h"
#include "engine/store/sqlite/bulk_insert.h"

namespace tidemark {

void LatestWriter::add(const Revision& revision) {
  constexpr std::size_t kMostUnwritten = std::size_t{1} << 18;  // which bounds the memory
  if (unwritten_.size() == kMostUnwritten) flush();
  if (placeOf_.empty()) first_ = revision.id;
  if (revision.previous >= first_) {
    placeOf_.push_back(placeOf_[revision.previous - first_]);
  } else {
    placeOf_.push_back(static_cast<std::uint32_t>(unwritten_.size()));
    unwritten_.push_back({.window = revision.windowKey.window,
                          .key = keys_.keep(revision.windowKey.key),
                          .replacesOne = revision.previous != 0});
  }
  Latest& latest = unwritten_[placeOf_.back()];
  latest.id = revision.id;
  latest.kind = revision.kind;
}

void LatestWriter::flush() {
  if (unwritten_.empty()) return;
  std::vector<KeyOrder> sorted;
  sorted.reserve(unwritten_.size());
  for (std::uint32_t at = 0; at < unwritten_.size(); ++at) {
    const Latest& latest = unwritten_[at];
    if (latest.kind == RevisionKind::Retraction) {
      retract(latest);
    } else {
      sorted.emplace_back(latest.window.from, latest.key, at);
    }
  }
  // In the table's order, which touches each of its pages once.
  sortByTimeAndKey(sorted, [this](std::uint32_t at) { return unwritten_[at].key; });
  static const BulkInsert insert("INSERT OR REPLACE INTO latest", 5);
  insert.run(db_, sorted, [&](Statement& to, const KeyOrder& next) {
    constexpr std::ptrdiff_t kLookAhead = 8;
    if (&sorted.back() - &next >= kLookAhead)
      __builtin_prefetch(&unwritten_[(&next + kLookAhead)->index]);
    const Latest& latest = unwritten_[next.index];
    __builtin_prefetch(latest.key.data());
    to.bindAll(latest.window.from, LastingText{latest.key}, latest.window.to, latest.id,
               isFinal(latest.kind));
  });
  unwritten_.clear();
  placeOf_.clear();
  keys_.clear();
}

void LatestWriter::retract(const Latest& latest) {
  const auto [start, end] = latest.window;
  if (latest.replacesOne) {
    db_.run("DELETE FROM latest WHERE window_start = ? AND key = ? AND window_end = ?", start,
            LastingText{latest.key}, end);
  }
  db_.run("INSERT OR REPLACE INTO retracted VALUES (?, ?, ?, ?)", end, LastingText{latest.key},
          start, latest.id);
}

}  // namespace tidemark

#include "engine/store/quarantine/applied_events.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/store/blobs.h"

namespace tidemark {

namespace {

constexpr Duration kAppliedSlice = std::chrono::minutes(5);

// A row's id is its stage times this, plus its place in the stage.
constexpr std::int64_t kIdsPerStage = std::int64_t{1} << 32;

// With a condition on rows.
std::string selectAccepted(std::string_view condition) {
  return fmt::format(
      "SELECT events FROM applied_events a WHERE {0} AND (id < {1} OR (SELECT accepted FROM "
      "entry_stages s WHERE s.id = a.id / {1})) AND NOT EXISTS (SELECT 1 FROM applied_events b "
      "WHERE b.replaces AND (b.key, b.slice) = (a.key, a.slice) AND b.id > a.id AND (SELECT "
      "accepted FROM entry_stages s WHERE s.id = b.id / {1}))",
      condition, kIdsPerStage);
}

void visitAppliedIn(const Database& db, Statement rows, const auto& visit) {
  while (rows.next()) {
    Unpacker events(checked(db, rows.take<std::string_view>(), "some applied entries"));
    while (!events.atEnd()) visit(events.get<HeldEvent>());
  }
}

}  // namespace

AppliedEventWriter::AppliedEventWriter(Database& db, std::int64_t stage)
    : db_(db), lastId_(stage * kIdsPerStage) {}

AppliedEventWriter::Changes& AppliedEventWriter::changesAround(const HeldEvent& event) {
  sought_.window.from = alignDown(event.time, kAppliedSlice);
  sought_.key = event.key;
  return bySlice_[sought_];
}

void AppliedEventWriter::add(const HeldEvent& event) {
  changesAround(event).added.put(event);
}

void AppliedEventWriter::remove(const HeldEvent& event) {
  changesAround(event).removed.push_back(event.entry);
}

void AppliedEventWriter::flush(const std::function<void()>& pause) {
  static const std::string earlier = selectAccepted("key = ? AND slice = ? AND id <= ?");
  std::vector<decltype(bySlice_)::value_type*> rows;
  rows.reserve(bySlice_.size());
  for (auto& row : bySlice_) rows.push_back(&row);
  // In the order of the index, which touches each of its pages once.
  std::ranges::sort(
      rows, {}, [](const auto* row) { return std::tie(row->first.key, row->first.window.from); });
  for (auto* row : rows) {
    auto& [place, changes] = *row;
    const Time slice = place.window.from;
    std::vector<EntryId>& removed = changes.removed;
    if (!removed.empty()) {
      std::ranges::sort(removed);
      visitAppliedIn(db_, db_.query(earlier, place.key, slice, lastId_),
                     [&, &kept = changes.added](const HeldEvent& event) {
                       if (!std::ranges::binary_search(removed, event.entry)) kept.put(event);
                     });
    }
    db_.run("INSERT OR FAIL INTO applied_events VALUES (?, ?, ?, ?, ?)", ++lastId_, place.key,
            slice, !removed.empty(), Blob{withChecksum(changes.added.take())});
    if (pause) pause();
  }
  bySlice_.clear();
}

std::vector<HeldEvent> appliedEvents(Database& db, const Key& key, TimeRange eventTime) {
  static const std::string sql = selectAccepted("key = ? AND slice > ? AND slice < ?");
  std::vector<HeldEvent> found;
  visitAppliedIn(db, db.query(sql, key, eventTime.from - kAppliedSlice, eventTime.to),
                 [&](HeldEvent event) {
                   if (eventTime.contains(event.time))
                     found.emplace_back(std::move(event)).key = key;
                 });
  return found;
}

std::int64_t countAppliedEvents(Database& db) {
  std::int64_t count = 0;
  visitAppliedIn(db, db.query(selectAccepted("true")),
                 [&](const HeldEvent& /*event*/) { ++count; });
  return count;
}

void deleteUnacceptedEvents(Database& db, const std::function<void()>& pause) {
  constexpr std::int64_t kRowsAtOnce = 1024;
  std::vector<std::int64_t> stages;
  for (Statement row = db.query("SELECT id FROM entry_stages WHERE NOT accepted"); row.next();)
    stages.push_back(row.take<std::int64_t>());
  for (const std::int64_t stage : stages) {
    const std::int64_t end = (stage + 1) * kIdsPerStage;
    while (const auto first =
               db.first<std::int64_t>("SELECT id FROM applied_events WHERE id > ? AND id < ?",
                                      stage * kIdsPerStage, end)) {
      db.run("DELETE FROM applied_events WHERE id >= ? AND id < ?", first,
             std::min(first + kRowsAtOnce, end));
      pause();
    }
  }
}

}  // namespace tidemark

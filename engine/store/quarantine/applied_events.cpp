#include "engine/store/quarantine/applied_events.h"

#include <algorithm>

#include "engine/store/blobs.h"

namespace tidemark {

namespace {

constexpr Duration kAppliedSlice = std::chrono::minutes(5);

void visitAppliedIn(const Database& db, Statement rows, const auto& visit) {
  while (rows.next()) {
    Unpacker events(checked(db, rows.take<std::string_view>(), "some applied entries"));
    while (!events.atEnd()) visit(events.get<HeldEvent>());
  }
}

}  // namespace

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

void AppliedEventWriter::flush() {
  for (auto& [place, changes] : bySlice_) {
    const Time slice = place.window.from;
    if (std::vector<EntryId>& removed = changes.removed; !removed.empty()) {
      std::ranges::sort(removed);
      visitAppliedIn(db_,
                     db_.query("SELECT events FROM applied_events WHERE key = ? AND slice = ?",
                               place.key, slice),
                     [&, &kept = changes.added](const HeldEvent& event) {
                       if (!std::ranges::binary_search(removed, event.entry)) kept.put(event);
                     });
      db_.run("DELETE FROM applied_events WHERE key = ? AND slice = ?", place.key, slice);
    }
    if (std::string events = changes.added.take(); !events.empty()) {
      db_.run("INSERT OR FAIL INTO applied_events VALUES (NULL, ?, ?, ?)", place.key, slice,
              Blob{withChecksum(std::move(events))});
    }
  }
  bySlice_.clear();
}

std::vector<HeldEvent> appliedEvents(Database& db, const Key& key, TimeRange eventTime) {
  std::vector<HeldEvent> found;
  visitAppliedIn(
      db,
      db.query("SELECT events FROM applied_events WHERE key = ? AND slice > ? AND slice < ?", key,
               eventTime.from - kAppliedSlice, eventTime.to),
      [&](HeldEvent event) {
        if (eventTime.contains(event.time)) found.emplace_back(std::move(event)).key = key;
      });
  return found;
}

std::int64_t countAppliedEvents(Database& db) {
  std::int64_t count = 0;
  visitAppliedIn(db, db.query("SELECT events FROM applied_events"),
                 [&](const HeldEvent& /*event*/) { ++count; });
  return count;
}

}  // namespace tidemark

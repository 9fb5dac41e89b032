#pragma once

#include "ui/core/paged_table.h"
#include "ui/core/session.h"

namespace tidemark::ui {

// The quarantine entries that match a filter. Its columns are in the order of EntryTable::Place.
class EntryTable : public PagedTable<Entry> {
 public:
  enum Place : std::uint8_t {
    EventId,
    EventTime,
    Arrived,
    LateBy,
    KeyParts,
    Amount,
    Why,
    Standing
  };

  EntryTable(Session& session, QObject* parent);
  void load(const EntryFilter& filter);

 private:
  Session& session_;
};

// The reason of the group that the entry is in: too_late becomes past_cutoff as time goes on.
[[nodiscard]] Reason groupedReason(const Entry& entry, const Status& status);
// Whether approve, reject or retry is meant for pending entries of this reason.
[[nodiscard]] bool suits(Action action, Reason reason);

}  // namespace tidemark::ui

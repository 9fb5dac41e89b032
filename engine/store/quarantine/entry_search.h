#pragma once

#include "engine/store/quarantine/entry_table.h"

// The entries that a filter matches.

namespace tidemark {

[[nodiscard]] std::int64_t countEntries(Database& db, const EntryFilter& filter);
void visitEntries(Database& db, const EntryFilter& filter, Order<EntryColumn> order, Page page,
                  const Visitor<Entry>& visit);
// By id.
void visitEntryRows(Database& db, const EntryFilter& filter, const Visitor<EntryRow>& visit);
// The pending entries that are filed under windows with these ends, by id. An entry with no window
// counts as ending at kDistantFuture.
void visitPendingRows(Database& db, Time firstEnd, Time lastEnd, const Visitor<EntryRow>& visit);

}  // namespace tidemark

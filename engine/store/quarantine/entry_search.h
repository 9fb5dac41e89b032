#pragma once

#include "engine/store/quarantine/entry_table.h"

// The entries that a filter matches.

namespace tidemark {

[[nodiscard]] std::int64_t countEntries(Database& db, const EntryFilter& filter);
void visitEntries(Database& db, const EntryFilter& filter, Order<EntryColumn> order, Page page,
                  const Visitor<Entry>& visit);
// By id.
void visitEntryRows(Database& db, const EntryFilter& filter, const Visitor<EntryRow>& visit);

}  // namespace tidemark

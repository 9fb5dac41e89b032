#pragma once

#include "engine/explain/stored_records.h"
#include "engine/format/payload_probe.h"

// Finds counted records in the journal, on all cores.

namespace tidemark {

struct RecordSearch {
  EventFilter filter;
  std::string field;  // whose value is wanted
  std::vector<BlockId> blocks;
};

// Is called on the searching thread, in the journal's order, until it returns false.
using RecordVisitor = std::function<bool(const JournalRecord&, const ProbedValue&)>;

// Those that may have a record that matches.
[[nodiscard]] std::vector<BlockId> blocksFor(Database& db, const EventFilter& filter);
// False if the visitor ended it.
bool searchRecords(Database& db, const RecordSearch& search, const Progress& progress,
                   const RecordVisitor& visit);

// Narrows the range to the events whose raw records are still there, and then returns where those
// begin. Throws Refusal if that leaves nothing.
std::optional<Time> keepToRawRecords(Database& db, TimeRange& eventTime);

}  // namespace tidemark

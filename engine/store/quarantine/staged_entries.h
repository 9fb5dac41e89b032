#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/base/packed_list.h"
#include "engine/store/quarantine/applied_events.h"
#include "engine/store/quarantine/entry_block.h"
#include "engine/store/quarantine/entry_columns.h"

namespace tidemark {

// An entry as it was read again. An empty text stays as it was.
struct NewReading {
  EntryRow row;
  std::optional<std::string> eventId;  // only if that is read anew; empty if it now has none
  std::string detail;

  static auto packed(auto& self) { return std::tie(self.row, self.eventId, self.detail); }
};

// What a decision makes of one entry.
struct EntryChange {
  EntryId id = 0;
  EntryStatus status = EntryStatus::Pending;
  bool hasReading = false;  // so more than its status changes
};

// Where the readings of a retry or an amendment come from.
struct ReadUnder {
  std::optional<std::int64_t> pipelineVersion;
  std::optional<std::string> amended;
};

// Changes entries in two steps. All that costs by the entry comes first: it shows to no reader, and
// may take many commits. Accepting it then costs by the block, in the decision's own transaction.
class StagedEntries {
 public:
  // `changes` are by id, and `readings` has one for each of them that has one. `pause` is called
  // after each block, and may commit and add entries.
  StagedEntries(Database& db, TextTable& texts, const Pipeline& pipeline,
                std::span<const EntryChange> changes, const PackedList<NewReading>& readings,
                const std::function<void()>& pause);

  // The same changes again.
  void accept(std::span<const EntryChange> changes, AuditId decision, const ReadUnder& under);

 private:
  void stageBlock(std::span<const EntryChange> changes, PackedList<NewReading>::Reader& readings);
  void writeReadings(std::span<const NewReading> readings);

  Database& db_;
  EntryColumns columns_;
  std::int64_t stage_ = 0;  // none if only statuses change
  std::vector<EntryBlock::Packed> blocks_;
  std::optional<std::int64_t> unfilledBlock_;  // which may be full by the time of accepting
  std::optional<AppliedEventWriter> applied_;
  std::vector<std::pair<EntryId, std::string>> eventIdsToMend_;  // for the views
};

}  // namespace tidemark

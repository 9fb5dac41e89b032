#pragma once

#include <set>
#include <span>
#include <vector>

#include "engine/domain/ledger.h"
#include "engine/domain/query.h"
#include "engine/store/journal.h"

// Counted records that a decision has taken out of the results. Its rows are never changed: they
// hold until the audit log has its undo. An applied entry that is excluded is simply rejected.

namespace tidemark {

struct ExcludedRecord {
  BlockId block = 0;
  RecordNumber number = 0;
  std::string eventId;
  HeldEvent event;

  static auto packed(auto& self) {
    return std::tie(self.block, self.number, self.eventId, self.event, self.event.key);
  }
};

// They are in order.
void insertExclusions(Database& db, AuditId decision, std::span<const ExcludedRecord> records);
// In order, whether or not it has been undone.
void visitExclusionsOf(Database& db, AuditId decision, const Visitor<ExcludedRecord>& visit);

// Those of one block that are excluded now.
class BlockExclusions {
 public:
  BlockExclusions() = default;
  BlockExclusions(Database& db, BlockId block);

  // 0 if it is not excluded.
  [[nodiscard]] AuditId decisionOn(RecordNumber record) const;

 private:
  std::vector<std::pair<RecordNumber, AuditId>> records_;  // ascending
};

[[nodiscard]] std::vector<BlockId> blocksWithExclusions(Database& db);
// Undone ones too.
[[nodiscard]] std::set<AuditId> excludingDecisions(Database& db);
// The latest decision that excluded events, or undid that. 0 if there is none.
[[nodiscard]] AuditId lastChangeOfExclusions(Database& db);

}  // namespace tidemark

#include "engine/store/exclusion_table.h"

#include <algorithm>

#include "engine/domain/decision.h"
#include "engine/store/blobs.h"

namespace tidemark {
namespace {

void visitPacked(const Database& db, Statement& row, const Visitor<ExcludedRecord>& visit) {
  Unpacker records(checked(db, row.take<std::string_view>(), "some excluded records"));
  while (!records.atEnd()) visit(records.get<ExcludedRecord>());
}

}  // namespace

void insertExclusions(Database& db, AuditId decision, std::span<const ExcludedRecord> records) {
  Packer packed;
  for (std::size_t at = 0; at < records.size(); ++at) {
    packed.put(records[at]);
    if (at + 1 < records.size() && records[at + 1].block == records[at].block) continue;
    db.run("INSERT INTO exclusions VALUES (?, ?, ?)", records[at].block, decision,
           Blob{withChecksum(packed.take())});
  }
}

void visitExclusionsOf(Database& db, AuditId decision, const Visitor<ExcludedRecord>& visit) {
  Statement row =
      db.query("SELECT records FROM exclusions WHERE decision = ? ORDER BY block", decision);
  while (row.next()) visitPacked(db, row, visit);
}

BlockExclusions::BlockExclusions(Database& db, BlockId block) {
  Statement row = db.query(
      "SELECT decision, records FROM exclusions WHERE block = ? AND NOT EXISTS "
      "(SELECT 1 FROM audit_log WHERE undoes = decision)",
      block);
  while (row.next()) {
    const auto decision = row.take<AuditId>();
    visitPacked(db, row,
                [&](const ExcludedRecord& one) { records_.emplace_back(one.number, decision); });
  }
  std::ranges::sort(records_);
}

AuditId BlockExclusions::decisionOn(RecordNumber record) const {
  const auto found = std::ranges::lower_bound(records_, std::pair(record, AuditId{0}));
  return found != records_.end() && found->first == record ? found->second : 0;
}

std::vector<BlockId> blocksWithExclusions(Database& db) {
  std::vector<BlockId> blocks;
  for (Statement row = db.query("SELECT DISTINCT block FROM exclusions ORDER BY block");
       row.next();)
    blocks.push_back(row.take<BlockId>());
  return blocks;
}

std::set<AuditId> excludingDecisions(Database& db) {
  std::set<AuditId> decisions;
  for (Statement row = db.query("SELECT id FROM audit_log WHERE action = ?", Action::Exclude);
       row.next();)
    decisions.insert(row.take<AuditId>());
  return decisions;
}

AuditId lastChangeOfExclusions(Database& db) {
  return db.first<AuditId>(
      "SELECT max(coalesce((SELECT id FROM audit_log u WHERE u.undoes = a.id), a.id)) "
      "FROM audit_log a WHERE action = ?",
      Action::Exclude);
}

}  // namespace tidemark

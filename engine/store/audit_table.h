#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/api/status.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// What the log keeps beside an AuditRecord.
struct AuditLinks {
  RevisionId firstRevision = 0;  // of the Effect's revisions, which follow one another
  std::vector<ResultChange> openChanges;
  std::optional<AuditId> undoes;
  std::optional<std::string> request;  // so that the same request is never applied twice
};

// Stamps it with the wall clock, and gives it the id after lastAuditId().
AuditId appendAudit(Database& db, const AuditRecord& record, const AuditLinks& links = {});
[[nodiscard]] AuditId lastAuditId(Database& db);

// 1-190020,190025
[[nodiscard]] std::string describeIdRanges(std::vector<EntryId> ids);
// From the first id to the last of each range in such a text.
[[nodiscard]] std::vector<std::pair<EntryId, EntryId>> parseIdRanges(std::string_view text);

[[nodiscard]] AuditRecord auditById(Database& db, AuditId id);
// The last revision that was written before it. What it applied is in every later one.
[[nodiscard]] RevisionId lastRevisionBeforeAudit(Database& db, AuditId id);
[[nodiscard]] std::optional<AuditId> auditOfRequest(Database& db, std::string_view request);
[[nodiscard]] std::int64_t countAudit(Database& db, AuditFilter filter);
void visitAudit(Database& db, AuditFilter filter, Page page, const Visitor<AuditRecord>& visit);
[[nodiscard]] std::vector<ResultChange> changesOfAudit(Database& db, AuditId id);
// Each decision and run of the schedule that changed a result, oldest first.
void visitAuditLinks(
    Database& db,
    const std::function<void(AuditId, const AuditLinks&, std::int64_t revisions)>& visit);
[[nodiscard]] std::vector<Mark> marksIn(Database& db, TimeRange clock);

}  // namespace tidemark

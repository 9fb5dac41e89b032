#include "engine/store/audit_table.h"

#include <algorithm>
#include <charconv>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/store/blobs.h"
#include "engine/store/catalog.h"
#include "engine/store/results/revision_table.h"
#include "engine/store/sqlite/conditions.h"

namespace tidemark {
namespace {

const std::string kSelectAudit =
    "SELECT id, at, clock, actor, action, why, note, entries, "
    "(SELECT id FROM audit_log undo WHERE undo.undoes = audit_log.id), "
    "(SELECT answered_by FROM requests WHERE answer = audit_log.id AND status = 1), "
    "effect FROM audit_log";
static_assert(static_cast<int>(RequestStatus::Approved) == 1, "as in the view `audit`");

AuditRecord takeAudit(const Database& db, Statement& row, const Units& units) {
  AuditRecord record;
  row.read(record.id, record.at, record.clock, record.by, record.action, record.why, record.note,
           record.entries, record.undoneBy, record.approvedBy);
  record.effect = unpackChecked<Effect>(db, row.take<std::string_view>(), "an audit record");
  if (!units.field()) return record;
  Effect& effect = record.effect;
  for (UnitTotals* totals :
       {&effect.applied, &effect.rejected, &effect.duplicates, &effect.reopened})
    totals->forgetSumWithoutUnits();
  return record;
}

Conditions auditConditions(AuditFilter filter) {
  Conditions where;
  if (!filter.withScheduled) where.add("action != ?", Action::ScheduledRecompute);
  return where;
}

}  // namespace

AuditId appendAudit(Database& db, const AuditRecord& record, const AuditLinks& links) {
  db.run("INSERT INTO audit_log VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
         wallClockNow(), record.clock, asValidUtf8(record.by), record.action,
         asValidUtf8(record.why), record.note, asValidUtf8(describeAudit(record)),
         Blob{packChecked(record.effect)}, links.firstRevision, links.undoes, links.request,
         record.entries, Blob{packChecked(links.openChanges)});
  return db.lastInsertedId();
}

AuditId lastAuditId(Database& db) {
  return db.first<AuditId>("SELECT max(id) FROM audit_log");
}

std::string describeIdRanges(std::vector<EntryId> ids) {
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  std::string text;
  for (std::size_t first = 0, last = 0; first < ids.size(); first = ++last) {
    while (last + 1 < ids.size() && ids[last + 1] == ids[last] + 1) ++last;
    text += (first == 0 ? "" : ",") + std::to_string(ids[first]);
    if (last > first) text += "-" + std::to_string(ids[last]);
  }
  return text;
}

std::vector<std::pair<EntryId, EntryId>> parseIdRanges(std::string_view text) {
  std::vector<std::pair<EntryId, EntryId>> ranges;
  for (const char* at = text.begin(); at < text.end(); ++at) {
    auto& [first, last] = ranges.emplace_back();
    at = std::from_chars(at, text.end(), first).ptr;
    last = first;
    if (at == text.end()) break;
    if (*at == '-') at = std::from_chars(at + 1, text.end(), last).ptr;
    if (at == text.end()) break;
  }
  return ranges;
}

AuditRecord auditById(Database& db, AuditId id) {
  Statement row = db.query(kSelectAudit + " WHERE id = ?", id);
  if (!row.next()) throw NotFound("There is no decision {}. `tidemark audit` lists them.", id);
  return takeAudit(db, row, Units(currentPipeline(db).pipeline));
}

RevisionId lastRevisionBeforeAudit(Database& db, AuditId id) {
  return db.first<RevisionId>("SELECT first_revision - 1 FROM audit_log WHERE id = ?", id);
}

std::optional<AuditId> auditOfRequest(Database& db, std::string_view request) {
  return db.first<std::optional<AuditId>>("SELECT id FROM audit_log WHERE request = ?", request);
}

std::int64_t countAudit(Database& db, AuditFilter filter) {
  return auditConditions(filter).count(db, "audit_log");
}

void visitAudit(Database& db, AuditFilter filter, Page page, const Visitor<AuditRecord>& visit) {
  Statement row =
      auditConditions(filter).query(db, kSelectAudit, orderBy({"id"}, filter.newestFirst), page);
  const Units units(currentPipeline(db).pipeline);
  while (row.next()) visit(takeAudit(db, row, units));
}

std::vector<ResultChange> changesOfAudit(Database& db, AuditId id) {
  const std::int64_t revisions = auditById(db, id).effect.revisions;
  Statement row = db.query("SELECT first_revision, open_changes FROM audit_log WHERE id = ?", id);
  row.next();
  const auto first = row.take<RevisionId>();
  auto changes =
      unpackChecked<std::vector<ResultChange>>(db, row.take<std::string_view>(), "an audit record");
  visitRevisionsFrom(db, first, revisions, [&](const Revision& revision) {
    const Totals before =
        revision.previous == 0 ? Totals() : revisionById(db, revision.previous).totals;
    changes.push_back({revision.windowKey, before, revision.totals, false, revision.kind});
  });
  std::ranges::sort(changes, {}, &ResultChange::windowKey);
  return changes;
}

void visitAuditLinks(
    Database& db,
    const std::function<void(AuditId, const AuditLinks&, std::int64_t revisions)>& visit) {
  Statement row =
      db.query("SELECT id, first_revision, open_changes, effect FROM audit_log ORDER BY id");
  while (row.next()) {
    AuditId id = 0;
    AuditLinks links;
    row.read(id, links.firstRevision);
    links.openChanges = unpackChecked<std::vector<ResultChange>>(db, row.take<std::string_view>(),
                                                                 "an audit record");
    const auto effect = unpackChecked<Effect>(db, row.take<std::string_view>(), "an audit record");
    if (effect.revisions > 0 || !links.openChanges.empty()) visit(id, links, effect.revisions);
  }
}

std::vector<Mark> marksIn(Database& db, TimeRange clock) {
  std::vector<Mark> marks;
  Statement row =
      db.query("SELECT clock, action, id FROM audit_log WHERE clock >= ? AND clock < ? ORDER BY id",
               clock.from, clock.to);
  while (row.next()) {
    Mark& mark = marks.emplace_back();
    row.read(mark.clock, mark.action, mark.audit);
  }
  return marks;
}

}  // namespace tidemark

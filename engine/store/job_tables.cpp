#include "engine/store/job_tables.h"

#include "engine/base/compression.h"
#include "engine/store/blobs.h"

namespace tidemark {
namespace {

enum class JobRow : std::uint8_t { Position, Shares };

template <class T>
T readJobRow(Database& db, JobRow row) {
  const auto stored =
      db.first<std::optional<std::string>>("SELECT state FROM job_state WHERE id = ?", row);
  return stored ? unpackChecked<T>(db, *stored, "the state of the job") : T();
}

void writeJobRow(Database& db, JobRow row, const auto& value) {
  db.run("INSERT OR REPLACE INTO job_state VALUES (?, ?)", row, Blob{packChecked(value)});
}

}  // namespace

JobPosition storedJobPosition(Database& db) {
  return readJobRow<JobPosition>(db, JobRow::Position);
}

void storeJobPosition(Database& db, const JobPosition& position) {
  writeJobRow(db, JobRow::Position, position);
}

std::vector<JobShare> storedJobShares(Database& db) {
  return readJobRow<std::vector<JobShare>>(db, JobRow::Shares);
}

void storeJobShares(Database& db, const std::vector<JobShare>& shares) {
  writeJobRow(db, JobRow::Shares, shares);
}

void insertJobRequest(Database& db, AuditId decision, const std::string& id,
                      const std::string& request, std::span<const IdCheck> checks) {
  db.run("INSERT INTO job_requests VALUES (?, ?, ?, ?, NULL)", decision, id, checks.size(),
         Blob{compress(request)});
  for (const IdCheck& check : checks) {
    db.run("INSERT INTO job_checks VALUES (?, ?, NULL, ?)", decision, check.entry,
           Blob{pack(check)});
  }
}

void noteJobAnswer(Database& db, const JobAnswer& answer) {
  const auto decision = db.first<AuditId>(
      "SELECT decision FROM job_requests JOIN job_checks USING (decision) "
      "WHERE id = ? AND entry = ? AND answer IS NULL",
      answer.request, answer.entry);
  if (decision == 0) return;
  db.run("UPDATE job_checks SET answer = ? WHERE decision = ? AND entry = ?", answer.answer,
         decision, answer.entry);
  db.run("UPDATE job_requests SET unanswered = unanswered - 1 WHERE decision = ?", decision);
}

std::vector<IdCheck> unansweredChecks(Database& db, CheckCursor& cursor) {
  std::vector<IdCheck> checks;
  Statement row = db.query(
      "SELECT decision, entry, question FROM job_checks "
      "WHERE (decision, entry) > (?, ?) AND answer IS NULL ORDER BY decision, entry LIMIT 10000",
      cursor.decision, cursor.entry);
  while (row.next()) {
    row.read(cursor.decision, cursor.entry);
    checks.push_back(unpack<IdCheck>(row.take<std::string_view>()));
  }
  return checks;
}

absl::flat_hash_set<EntryId> entriesSentToJob(Database& db) {
  absl::flat_hash_set<EntryId> entries;
  for (Statement row = db.query("SELECT entry FROM job_checks"); row.next();)
    entries.insert(row.take<EntryId>());
  return entries;
}

void reportUnansweredChecks(Database& db, JobReport& report) {
  Statement row = db.query(
      "SELECT coalesce(sum(unanswered), 0), min(at) FROM job_requests "
      "JOIN audit_log ON audit_log.id = decision WHERE outcome IS NULL");
  if (row.next()) row.read(report.unanswered, report.askedAt);
}

std::optional<AnsweredRequest> nextAnsweredRequest(Database& db) {
  Statement found = db.query(
      "SELECT decision, request FROM job_requests WHERE outcome IS NULL AND unanswered = 0 "
      "ORDER BY decision");
  if (!found.next()) return std::nullopt;
  AnsweredRequest answered{found.take<AuditId>()};
  if (!decompress(found.take<std::string_view>(), answered.request))
    db.failDamaged(fmt::format("decision {} cannot be read", answered.decision));
  Statement row =
      db.query("SELECT entry, answer FROM job_checks WHERE decision = ?", answered.decision);
  while (row.next()) {
    const auto entry = row.take<EntryId>();
    answered.answers[entry] = row.take<IdAnswer>();
  }
  return answered;
}

void finishJobRequest(Database& db, AuditId decision, AuditId outcome) {
  db.run("UPDATE job_requests SET request = NULL, outcome = ? WHERE decision = ?", outcome,
         decision);
  db.run("DELETE FROM job_checks WHERE decision = ?", decision);
}

std::optional<AuditId> outcomeOfJobRequest(Database& db, AuditId decision) {
  return db.first<std::optional<AuditId>>("SELECT outcome FROM job_requests WHERE decision = ?",
                                          decision);
}

}  // namespace tidemark

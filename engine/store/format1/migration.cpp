#include "engine/store/format1/migration.h"

#include <filesystem>

#include "engine/base/log.h"
#include "engine/base/text.h"
#include "engine/store/catalog.h"
#include "engine/store/format1/reading.h"
#include "engine/store/quarantine/applied_events.h"
#include "engine/store/quarantine/entry_table.h"
#include "engine/store/quarantine/entry_writer.h"
#include "engine/store/results/revision_table.h"
#include "engine/store/results/revision_writer.h"
#include "engine/store/sqlite/page_checksums.h"
#include "engine/store/tables.h"
#include "engine/store/views.h"

namespace tidemark {

namespace {

// Format 1 keeps the tables' first pages together. To make or close a gap among them, SQLite may
// move a page that it has only just added, and then read its old place. That lies past the end of
// the file, which has `pagesInFile`, so it has no checksum; and it gets one only if it is wiped.
void changeTables(Database& db, const std::string& sql, std::int64_t pagesInFile) {
  TolerantReading reading;
  db.execute("PRAGMA secure_delete = ON;" + sql + "PRAGMA secure_delete = OFF");
  if (reading.brokenPages.empty() || *reading.brokenPages.begin() > pagesInFile) return;
  db.failDamaged(fmt::format("page {} has a wrong checksum", *reading.brokenPages.begin()));
}

// The new rows are written before the old ones are dropped: to the log, and then to the store.
void requireRoom(Database& db) {
  constexpr std::int64_t kBytesOfRevision = 50;
  constexpr std::int64_t kBytesOfEntry = 160;
  constexpr std::int64_t kPrefixBytesOfBucket = 900;
  constexpr std::int64_t kBytesOfTheRest = 4 << 20;
  const auto newBytes = db.first<std::int64_t>(
      "SELECT ? * coalesce((SELECT max(id) FROM revision_log), 0) + ? * coalesce((SELECT max(id) "
      "FROM entries), 0) + "
      "? * (SELECT count(*) FROM id_buckets WHERE window_end > (SELECT cutoff FROM engine_state)) "
      "+ "
      "(SELECT total(length(panes)) FROM open_panes) / 2",
      kBytesOfRevision, kBytesOfEntry, kPrefixBytesOfBucket);
  const std::int64_t needed = 2 * (newBytes + kBytesOfTheRest);
  std::error_code unknown;
  const auto available =
      static_cast<std::int64_t>(std::filesystem::space(db.path(), unknown).available);
  if (unknown || available >= needed) return;
  throw Error(
      "The store {} has format 1, and migrating it needs up to {} of free disk, of which there is "
      "{}. "
      "Nothing was changed, and it can still be read. Make room, and run the same command again.",
      db.path().string(), describeBytes(needed), describeBytes(available));
}

class RowCopier {
 public:
  RowCopier(Database& db, const Progress& progress)
      : db_(db),
        progress_(progress),
        texts_(db),
        rows_(newestRevisionId(db) + kCostOfEntry * lastEntryId(db)) {}

  void copyRevisions() {
    RevisionWriter writer(db_);
    visitRevisions(db_, {}, [&](const Revision& revision) {
      writer.add(revision, texts_.numberOf(revision.windowKey.key), {});
      step(1);
    });
    writer.flush();
  }

  void copyEntries() {
    EntryWriter writer(db_, texts_);
    AppliedEventWriter applied(db_);
    const bool listsApplied = needsAppliedEvents(currentPipeline(db_).pipeline);
    HeldEvent event;
    for (std::int64_t block = 0; firstEntryOf(block) <= lastEntryId(db_); ++block) {
      EntryStatuses statuses(db_, block);
      bool anyDecided = false;

      visitOwnRows(db_, firstEntryOf(block), firstEntryOf(block + 1) - 1, [&](const EntryRow& row) {
        const EntryRecord record = entryRecord(db_, row.id);
        writer.add(row, record, record.payload,
                   db_.first<std::int64_t>("SELECT start FROM entry_records WHERE id = ?", row.id));
        statuses.set(row.id - firstEntryOf(block), row.status, row.decision.value_or(0));
        anyDecided |= row.decision.has_value();
        if (listsApplied && row.status == EntryStatus::Applied) applied.add(row.asEvent(event));
        step(kCostOfEntry);
      });
      if (anyDecided) statuses.write(db_);
      applied.flush();
    }
    writer.flush();
  }

 private:
  static constexpr std::int64_t kCostOfEntry = 4;  // in revisions

  void step(std::int64_t cost) {
    constexpr std::int64_t kReportEvery = 50'000;
    if (progress_ && done_ % kReportEvery < cost)
      progress_("Migrating the store", ratioOf(done_, rows_));
    done_ += cost;
  }

  Database& db_;
  const Progress& progress_;
  TextTable texts_;
  std::int64_t rows_;
  std::int64_t done_ = 0;
};

void copyTheRest(Database& db) {
  db.execute(
      "UPDATE engine_state SET health = (SELECT health FROM old_engine_state);"
      "INSERT INTO saved_windows SELECT * FROM old_saved_windows");
  db.run("INSERT INTO id_prefixes SELECT NULL, * FROM old_id_prefixes WHERE window_end > ?",
         storedHealth(db).frontiers.forgotten);
  for (Statement row = db.query("SELECT id, actor, why, summary FROM audit_log"); row.next();) {
    const auto id = row.take<AuditId>();
    for (const ViewColumn column : {ViewColumn::Actor, ViewColumn::Why, ViewColumn::Summary}) {
      keepViewTextValid(db, column, id, row.take<std::string_view>());
    }
  }
}

// The tables are emptied first, so that dropping them wipes only their first pages.
constexpr const char* kEmptyFormat1 = R"sql(
DROP VIEW temp.plain_revisions; DROP VIEW temp.plain_entries; DROP VIEW temp.old_applied_events;
DROP VIEW temp.old_saved_windows; DROP VIEW temp.old_id_prefixes; DROP VIEW temp.old_engine_state;
DROP VIEW temp.old_entry_event_ids;
DROP VIEW results; DROP VIEW revisions; DROP VIEW quarantine; DROP VIEW audit;
DROP TRIGGER revisions_are_never_changed; DROP TRIGGER revisions_are_never_removed;
DELETE FROM revision_log; DELETE FROM entries; DELETE FROM entry_records;
DELETE FROM entry_outlines; DELETE FROM open_panes;
ALTER TABLE id_log DROP COLUMN window_start;
)sql";

constexpr const char* kDropFormat1 = R"sql(
DROP TABLE revision_log; DROP TABLE entries; DROP TABLE entry_records; DROP TABLE entry_outlines;
DROP TABLE open_panes;
)sql";

}  // namespace

void migrateToFormat2(Database& db, const Progress& progress) {
  requireRoom(db);
  writeLog(LogLevel::Info, "Migrating {} from format 1 to format 2.", db.path().string());
  db.execute("BEGIN IMMEDIATE; PRAGMA user_version = 2");
  const auto pagesInFile = db.first<std::int64_t>("PRAGMA page_count");
  changeTables(db, tablesOfFormat2("main"), pagesInFile);
  fillSettingTables(db);
  createViewsOfFormat1(db, "old_");
  RowCopier copier(db, progress);
  copier.copyRevisions();
  copier.copyEntries();
  copyTheRest(db);
  db.execute(kEmptyFormat1);
  changeTables(db, kDropFormat1, pagesInFile);
  db.execute(std::string(kGuardsOfFormat2));
  createViews(db, currentPipeline(db).pipeline);
  db.execute("COMMIT");
}

}  // namespace tidemark

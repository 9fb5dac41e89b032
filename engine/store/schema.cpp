#include "engine/store/schema.h"

#include <system_error>

#include "engine/base/error.h"
#include "engine/store/catalog.h"
#include "engine/store/migration.h"
#include "engine/store/sqlite/file_access.h"
#include "engine/store/sqlite/page_checksums.h"
#include "engine/store/views.h"

namespace tidemark {
namespace {

constexpr std::int64_t kApplicationId = 0x54444D4B;  // "TDMK"
constexpr std::int64_t kFormatVersion = 2;

// Times are milliseconds since the epoch, amounts are decimal text, keys are JSON arrays, and
// kinds, reasons and statuses are the numbers of their enums. docs/store.md describes each table.
// migration.cpp has the tables that format 2 added.
constexpr const char* kTables = R"sql(
CREATE TABLE pipelines (
  version INTEGER PRIMARY KEY, toml TEXT NOT NULL, metric TEXT, key_names TEXT, has_amounts INTEGER,
  has_distinct INTEGER, has_sessions INTEGER);

CREATE TABLE sources (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, dialect BLOB NOT NULL, position BLOB NOT NULL);

CREATE TABLE journal (
  id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, records_before INTEGER NOT NULL,
  records INTEGER NOT NULL, pipeline INTEGER NOT NULL, source INTEGER NOT NULL,
  audit INTEGER NOT NULL, checksum INTEGER NOT NULL, id_filter BLOB NOT NULL);
CREATE TABLE journal_blocks (id INTEGER PRIMARY KEY, layout BLOB NOT NULL, bytes BLOB NOT NULL);
CREATE TABLE journal_times (
  slice INTEGER NOT NULL, block INTEGER NOT NULL, counted INTEGER NOT NULL,
  PRIMARY KEY (slice, block)) WITHOUT ROWID;

CREATE TABLE revision_log (
  id INTEGER PRIMARY KEY, previous INTEGER NOT NULL, window_start INTEGER NOT NULL,
  window_end INTEGER NOT NULL, key TEXT NOT NULL, revision INTEGER NOT NULL, kind INTEGER NOT NULL,
  count INTEGER NOT NULL, sum TEXT NOT NULL, count_delta INTEGER NOT NULL, sum_delta TEXT NOT NULL,
  distinct_count INTEGER NOT NULL, distinct_delta INTEGER NOT NULL,
  emitted_at INTEGER NOT NULL, records_read INTEGER NOT NULL, decision INTEGER);
CREATE TABLE latest (
  window_start INTEGER NOT NULL, key TEXT NOT NULL, window_end INTEGER NOT NULL,
  revision_id INTEGER NOT NULL, is_final INTEGER NOT NULL,
  PRIMARY KEY (window_start, key, window_end)) WITHOUT ROWID;
CREATE TABLE retracted (
  window_end INTEGER NOT NULL, key TEXT NOT NULL, window_start INTEGER NOT NULL,
  revision_id INTEGER NOT NULL, PRIMARY KEY (window_end, key, window_start)) WITHOUT ROWID;
CREATE TABLE counted_sessions (
  shelf INTEGER NOT NULL, key TEXT NOT NULL, window_start INTEGER NOT NULL,
  window_end INTEGER NOT NULL, count INTEGER NOT NULL, sum TEXT NOT NULL,
  PRIMARY KEY (shelf, key, window_start)) WITHOUT ROWID;
CREATE TABLE sightings (
  id INTEGER PRIMARY KEY, shelf INTEGER NOT NULL, key TEXT NOT NULL, sightings BLOB NOT NULL);
CREATE INDEX sightings_by_shelf ON sightings (shelf, key);

CREATE TABLE entries (
  id INTEGER PRIMARY KEY, status INTEGER NOT NULL, reason INTEGER NOT NULL, window_start INTEGER,
  window_end INTEGER, event_time INTEGER, arrived_at INTEGER, key TEXT, amount TEXT,
  cause TEXT NOT NULL, event_id TEXT, owns_id INTEGER NOT NULL, decision INTEGER,
  decided_after_revision INTEGER, distinct_value TEXT, id_outside_payload INTEGER NOT NULL);
CREATE INDEX applied_entries ON entries (key, event_time) WHERE status = 1;
CREATE INDEX pending_entries ON entries (reason, window_end) WHERE status = 0;
CREATE INDEX ids_outside_payloads ON entries (event_id) WHERE id_outside_payload;
CREATE TABLE entry_records (
  id INTEGER PRIMARY KEY, record INTEGER NOT NULL UNIQUE, source INTEGER NOT NULL,
  line INTEGER NOT NULL, defect INTEGER NOT NULL, partition TEXT, pipeline INTEGER NOT NULL,
  detail TEXT NOT NULL, amended BLOB, topic_partition INTEGER NOT NULL, bundle INTEGER NOT NULL,
  start INTEGER NOT NULL, size INTEGER NOT NULL);
CREATE TABLE payloads (id INTEGER PRIMARY KEY, sizes BLOB NOT NULL, bytes BLOB NOT NULL);
CREATE TABLE entry_outlines (id INTEGER PRIMARY KEY, sheet BLOB NOT NULL);
CREATE TABLE pending_groups (
  reason INTEGER NOT NULL, window_end INTEGER NOT NULL, cause TEXT NOT NULL, summary BLOB NOT NULL,
  PRIMARY KEY (reason, window_end, cause)) WITHOUT ROWID;

CREATE TABLE audit_log (
  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, clock INTEGER, actor TEXT NOT NULL,
  action INTEGER NOT NULL, why TEXT NOT NULL, note TEXT NOT NULL, summary TEXT NOT NULL,
  effect BLOB NOT NULL, first_revision INTEGER NOT NULL, undoes INTEGER UNIQUE, request TEXT UNIQUE,
  entries TEXT NOT NULL, open_changes BLOB NOT NULL);

CREATE TABLE health_samples (
  span INTEGER NOT NULL, start INTEGER NOT NULL, sample BLOB NOT NULL,
  PRIMARY KEY (span, start)) WITHOUT ROWID;

CREATE TABLE alerts (
  id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, fired_at INTEGER NOT NULL, fired_clock INTEGER,
  cleared_at INTEGER, cleared_clock INTEGER, threshold INTEGER NOT NULL, worst INTEGER NOT NULL,
  subject TEXT NOT NULL);
CREATE TABLE alert_watch (id INTEGER PRIMARY KEY CHECK (id = 1), state BLOB NOT NULL);

CREATE TABLE engine_state (
  id INTEGER PRIMARY KEY CHECK (id = 1), commits INTEGER NOT NULL, health BLOB, report BLOB,
  cutoff INTEGER);
INSERT INTO engine_state (id, commits) VALUES (1, 0);
CREATE TABLE open_panes (id INTEGER PRIMARY KEY, panes BLOB NOT NULL);
CREATE TABLE id_log (
  id INTEGER PRIMARY KEY, window_start INTEGER NOT NULL, window_end INTEGER NOT NULL,
  closed INTEGER NOT NULL, ids BLOB NOT NULL);
CREATE INDEX id_log_by_window ON id_log (window_end);
CREATE TABLE id_buckets (
  id INTEGER PRIMARY KEY, window_end INTEGER NOT NULL, last_prefix INTEGER NOT NULL,
  ids BLOB NOT NULL, UNIQUE (window_end, last_prefix));

CREATE TRIGGER revisions_are_never_changed BEFORE UPDATE ON revision_log
  BEGIN SELECT raise(ABORT, 'revisions are never changed'); END;
CREATE TRIGGER revisions_are_never_removed BEFORE DELETE ON revision_log
  BEGIN SELECT raise(ABORT, 'revisions are never removed'); END;
CREATE TRIGGER audit_is_never_changed BEFORE UPDATE ON audit_log
  BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
CREATE TRIGGER audit_is_never_removed BEFORE DELETE ON audit_log
  BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
)sql";

FileKind kindOf(Database& db) {
  try {
    const auto id = db.first<std::int64_t>("PRAGMA application_id");
    if (id == kApplicationId) return FileKind::Store;
    const bool empty = id == 0 && !db.first<bool>("SELECT 1 FROM sqlite_schema");
    return empty ? FileKind::Nothing : FileKind::Other;
  } catch (const Error&) {
    if (db.foundNoDatabase()) return FileKind::Other;
    throw;
  }
}

std::int64_t formatOf(Database& db) {
  return db.first<std::int64_t>("PRAGMA user_version");
}

void checkFormat(Database& db) {
  const std::int64_t version = formatOf(db);
  if (version > kFormatVersion) {
    throw Error("The store {} has format {}, and this Tidemark reads up to {}. Use a newer one.",
                db.path().string(), version, kFormatVersion);
  }
  const bool checksummed =
      db.reservedBytes() == kChecksumBytes && db.first<int>("PRAGMA page_size") == kPageBytes;
  if (version < 1 || !checksummed) db.failDamaged("its header is not that of any format");
}

[[noreturn]] void refuseOtherFile(const std::filesystem::path& path) {
  throw Error("{} is not a Tidemark store, and was left as it is. Name another with --store.",
              path.string());
}

// Until the file is known to be ours, a log that was left beside it stays as it is too.
std::unique_ptr<Database> openUntouched(const std::filesystem::path& path) {
  std::error_code missing;
  const bool hasLog = file_size(besideStore(path, "-wal"), missing) > 0 && !missing;
  auto db = std::make_unique<Database>(path);
  db->checkpointOnClose(!hasLog);
  return db;
}

std::unique_ptr<Database> openStore(const std::filesystem::path& path) {
  std::unique_ptr<Database> db = openUntouched(path);
  checkFormat(*db);
  db->checkpointOnClose(true);
  return db;
}

// SQLite's own files take the mode of this one.
std::unique_ptr<Database> openNewStore(const std::filesystem::path& path) {
  createPrivateFile(path);
  auto db = std::make_unique<Database>(path);
  // All three must come before WAL mode.
  db->execute(fmt::format("PRAGMA page_size = {}", kPageBytes));
  db->reservedBytes(kChecksumBytes);
  db->execute("PRAGMA auto_vacuum = INCREMENTAL");
  if (db->first<int>("PRAGMA page_size") != kPageBytes) refuseOtherFile(path);  // an empty database
  return db;
}

}  // namespace

FileKind inspectFile(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (status.type() == std::filesystem::file_type::not_found) return FileKind::Nothing;
  if (!error && !is_regular_file(status)) return FileKind::Other;
  if (file_size(path, error) == 1) return FileKind::Other;  // which SQLite would take for empty
  return kindOf(*openUntouched(path));
}

std::unique_ptr<Database> openForReading(const std::filesystem::path& path) {
  const FileKind kind = inspectFile(path);
  if (kind == FileKind::Other) refuseOtherFile(path);
  if (kind == FileKind::Nothing) {
    throw NotFound("There is no store at {}. `tidemark run FILE` makes one; --store names another.",
                   path.string());
  }
  std::unique_ptr<Database> db = openStore(path);
  if (formatOf(*db) < kFormatVersion) viewAsFormat2(*db);
  // Before 3.51.3, a checkpoint beside another connection's commit can corrupt the file.
  db->execute("PRAGMA query_only = ON; PRAGMA wal_autocheckpoint = 0; PRAGMA cache_size = -8192");
  return db;
}

bool wasMigratedSince(Database& reader) {
  return formatOf(reader) == kFormatVersion &&
         reader.first<bool>("SELECT 1 FROM sqlite_temp_schema");
}

std::unique_ptr<Database> openForWriting(const std::filesystem::path& path, const Pipeline& first) {
  const FileKind kind = inspectFile(path);
  if (kind == FileKind::Other) refuseOtherFile(path);
  std::unique_ptr<Database> db = kind == FileKind::Nothing ? openNewStore(path) : openStore(path);
  db->execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF;"
      "PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 134217728;"
      "PRAGMA wal_autocheckpoint = 2500");
  if (kind == FileKind::Nothing) {
    db->execute(
        fmt::format("BEGIN IMMEDIATE; PRAGMA application_id = {}; PRAGMA user_version = {};",
                    kApplicationId, kFormatVersion) +
        kTables + tablesOfFormat2("main"));
    addPipeline(*db, first);
    createViews(*db, first);
  } else if (formatOf(*db) < kFormatVersion) {
    db->execute(fmt::format("BEGIN IMMEDIATE; PRAGMA user_version = {};", kFormatVersion));
    migrateToFormat2(*db);
    db->execute("COMMIT");
  }
  return db;
}

std::int64_t storeBytes(const std::filesystem::path& path) {
  std::int64_t total = 0;
  for (const char* suffix : {"", "-wal"}) {
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(besideStore(path, suffix), missing);
    if (!missing) total += static_cast<std::int64_t>(size);
  }
  return total;
}

}  // namespace tidemark

#include "engine/store/migration.h"

#include <vector>

#include "engine/config/pipeline_file.h"
#include "engine/config/secrets.h"
#include "engine/domain/decision.h"
#include "engine/store/catalog.h"
#include "engine/store/sqlite/page_checksums.h"
#include "engine/store/views.h"

namespace tidemark {
namespace {

constexpr const char* kAddedTables = R"sql(
CREATE TABLE {0}.pipeline_rules (version INTEGER PRIMARY KEY, rules INTEGER NOT NULL);
CREATE TABLE {0}.setting_history (
  key TEXT PRIMARY KEY, in_file TEXT, in_option TEXT, decided INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE {0}.metrics (first_revision INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE {0}.volume_watch (id INTEGER PRIMARY KEY CHECK (id = 1), state BLOB NOT NULL);
CREATE TABLE {0}.entry_contexts (id INTEGER PRIMARY KEY, context BLOB NOT NULL);
CREATE TABLE {0}.entry_measures (id INTEGER PRIMARY KEY, inputs BLOB NOT NULL);
CREATE TABLE {0}.revision_measures (id INTEGER PRIMARY KEY, state BLOB NOT NULL, json TEXT NOT NULL);
CREATE TABLE {0}.session_measures (
  shelf INTEGER NOT NULL, key TEXT NOT NULL, window_start INTEGER NOT NULL, state BLOB NOT NULL,
  PRIMARY KEY (shelf, key, window_start)) WITHOUT ROWID;
CREATE TABLE {0}.view_texts (
  field INTEGER NOT NULL, id INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (field, id));
)sql";

// Each pipeline after the first has its line in the audit log, and only a decision's has a reason.
// What the runs gave was not kept, so it is taken to be the value that the decision replaced.
SettingHistory historyFromAudit(Database& db) {
  SettingHistory history;
  std::int64_t version = 1;
  std::map<std::string, std::string> before = spelledSettings(pipelineOfVersion(db, version));
  Statement row = db.query("SELECT why != '' FROM audit_log WHERE action = ? ORDER BY id",
                           Action::PipelineChange);
  while (row.next()) {
    const bool decided = row.take<bool>();
    std::map<std::string, std::string> after = spelledSettings(pipelineOfVersion(db, ++version));
    for (const auto& [key, value] : after) {
      if (value == before[key] || isSecretProperty(key)) continue;
      if (decided) {
        history.try_emplace(key, SettingOrigin{before[key], before[key], true});
      } else {
        history.erase(key);
      }
    }
    before = std::move(after);
  }
  return history;
}

// To make room for a table's first page, SQLite may move a page that it has only just added, and
// then read its old place. That lies past the end of the file, so it has no checksum.
void createTablesInFile(Database& db) {
  const auto pages = db.first<std::int64_t>("PRAGMA page_count");
  TolerantReading reading;
  db.execute(tablesOfFormat2("main"));
  if (reading.brokenPages.empty() || *reading.brokenPages.begin() > pages) return;
  db.failDamaged(fmt::format("page {} has a wrong checksum", *reading.brokenPages.begin()));
}

void fillTables(Database& db) {
  db.run("INSERT INTO pipeline_rules SELECT version, ? FROM pipelines", ReadingRules::Format1);
  // Format 1 showed every revision under the latest name.
  db.run("INSERT INTO metrics VALUES (1, ?)", currentPipeline(db).pipeline.name);
  storeSettingHistory(db, historyFromAudit(db));
}

// `sql` gives an id, and then the bytes of each of the columns.
void keepValid(Database& db, std::string_view sql, const std::vector<ViewColumn>& columns) {
  for (Statement row = db.query(sql); row.next();) {
    const auto id = row.take<std::int64_t>();
    for (const ViewColumn column : columns)
      keepViewTextValid(db, column, id, row.take<std::string_view>());
  }
}

}  // namespace

std::string tablesOfFormat2(std::string_view schema) {
  return fmt::format(fmt::runtime(kAddedTables), schema);
}

void viewAsFormat2(Database& db) {
  db.execute("PRAGMA temp_store = MEMORY");
  db.execute(tablesOfFormat2("temp"));
  fillTables(db);
}

void migrateToFormat2(Database& db) {
  using enum ViewColumn;
  createTablesInFile(db);
  fillTables(db);
  keepValid(db, "SELECT id, payload, amended_payload, event_id, partition FROM quarantine",
            {Payload, AmendedPayload, EventId, Partition});
  keepValid(db, "SELECT id, actor, why, summary FROM audit_log", {Actor, Why, Summary});
  db.execute("DROP VIEW results; DROP VIEW revisions; DROP VIEW quarantine; DROP VIEW audit");
  createViews(db, currentPipeline(db).pipeline);
}

}  // namespace tidemark

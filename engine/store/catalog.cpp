#include "engine/store/catalog.h"

#include <map>

#include "engine/base/error.h"
#include "engine/base/mutex.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/topic_list.h"
#include "engine/domain/key.h"
#include "engine/store/blobs.h"

namespace tidemark {
namespace {

void addStoredSchemas(Database& db, Statement row, SchemaSet& schemas) {
  while (row.next()) {
    if (!schemas.exists()) schemas = SchemaSet::make();
    schemas.add(unpackChecked<SchemaText>(db, row.take<std::string_view>(), "a schema"));
  }
}

SourceInfo takeSourceInfo(const Database& db, Statement& row) {
  SourceInfo info;
  row.read(info.id, info.name);
  info.dialect = unpackChecked<Dialect>(db, row.take<std::string_view>(), "a source");
  return info;
}

ReadingRules rulesOfVersion(Database& db, std::int64_t version) {
  return db.first<ReadingRules>("SELECT rules FROM pipeline_rules WHERE version = ?", version);
}

// Nearly every query and commit needs the pipeline, and parsing it takes longer than most of them.
Pipeline parseOnce(const std::string& toml) {
  constexpr std::size_t kMostKept = 16;
  static Mutex mutex;
  static std::map<std::string, Pipeline> parsed;
  const MutexLock lock(mutex);
  if (const auto known = parsed.find(toml); known != parsed.end()) return known->second;
  if (parsed.size() == kMostKept) parsed.clear();
  return parsed.emplace(toml, parseStoredPipeline(toml)).first->second;
}

template <class T>
T engineState(Database& db, std::string_view sql) {
  const auto stored = db.first<std::optional<std::string>>(sql);
  return stored ? unpackChecked<T>(db, *stored, "the engine's state") : T();
}

}  // namespace

VersionedPipeline currentPipeline(Database& db) {
  const auto version = db.first<std::int64_t>("SELECT max(version) FROM pipelines");
  return {version, pipelineOfVersion(db, version)};
}

Pipeline pipelineOfVersion(Database& db, std::int64_t version) {
  const auto toml = db.first<std::string>("SELECT toml FROM pipelines WHERE version = ?", version);
  if (toml.empty()) db.failDamaged(fmt::format("its pipeline number {} is missing", version));
  try {
    Pipeline pipeline = parseOnce(toml);
    pipeline.rules = rulesOfVersion(db, version);
    pipeline.window.cutsAtEveryMultiple = rulesOfVersion(db, 1) == ReadingRules::Format1;
    return pipeline;
  } catch (const UsageError& error) {
    throw Error("Cannot read the store {}: {}", db.path().string(), error.what());
  }
}

std::int64_t addPipeline(Database& db, const Pipeline& pipeline) {
  // The other columns are for the views, which cannot read TOML.
  db.run("INSERT INTO pipelines VALUES (NULL, ?, ?, ?, ?, ?, ?)", formatPipeline(pipeline),
         pipeline.name, makeKey(pipeline.fields.keys), pipeline.hasAmounts(),
         pipeline.hasDistinct(), pipeline.window.type == WindowType::Session);
  const std::int64_t version = db.lastInsertedId();
  db.run("INSERT INTO pipeline_rules VALUES (?, ?)", version, pipeline.rules);
  return version;
}

SettingHistory storedSettingHistory(Database& db) {
  SettingHistory history;
  Statement row = db.query("SELECT key, in_file, in_option, decided FROM setting_history");
  while (row.next()) {
    SettingOrigin& origin = history[row.take<std::string>()];
    row.read(origin.inFile, origin.inOption, origin.decided);
  }
  return history;
}

void storeSettingHistory(Database& db, const SettingHistory& history) {
  for (const auto& [key, origin] : history) {
    db.run("INSERT OR REPLACE INTO setting_history VALUES (?, ?, ?, ?)", key, origin.inFile,
           origin.inOption, origin.decided);
  }
}

std::vector<StoredSource> storedSources(Database& db) {
  std::vector<StoredSource> sources;
  Statement row = db.query("SELECT id, name, dialect, position FROM sources ORDER BY id");
  while (row.next()) {
    StoredSource& source = sources.emplace_back(StoredSource{takeSourceInfo(db, row)});
    source.position = checked(db, row.take<std::string_view>(), "a source's position");
    addStoredSchemas(
        db,
        db.query("SELECT schema FROM schemas WHERE source = ? AND length(id) = 0", source.info.id),
        source.info.dialect.schemas);
  }
  return sources;
}

SourceInfo sourceInfo(Database& db, SourceId id) {
  Statement row = db.query("SELECT id, name, dialect FROM sources WHERE id = ?", id);
  if (!row.next()) db.failDamaged(fmt::format("its source number {} is missing", id));
  return takeSourceInfo(db, row);
}

Dialect storedDialect(Database& db, SourceId id) {
  Dialect dialect = sourceInfo(db, id).dialect;
  addStoredSchemas(db, db.query("SELECT schema FROM schemas WHERE source = ?", id),
                   dialect.schemas);
  return dialect;
}

void addSchemasOfLaterSources(Database& db, SourceId id, SchemaSet& schemas) {
  addStoredSchemas(
      db,
      db.query("SELECT schema FROM schemas WHERE source > ? AND length(id) > 0 ORDER BY source",
               id),
      schemas);
}

void saveSource(Database& db, const SourceInfo& info, std::string_view position) {
  // Schemas have rows of their own, as that of the source is written in every commit.
  Dialect dialect = info.dialect;
  const std::vector<const SchemaText*> schemas = std::exchange(dialect.schemas, {}).all();
  if (!schemas.empty() && db.first<std::size_t>("SELECT count(*) FROM schemas WHERE source = ?",
                                                info.id) < schemas.size()) {
    for (const SchemaText* schema : schemas)
      db.run("INSERT OR IGNORE INTO schemas VALUES (?, ?, ?)", info.id, Blob{schema->id},
             Blob{packChecked(*schema)});
  }
  db.run(
      "INSERT INTO sources VALUES (?, ?, ?, ?) "
      "ON CONFLICT (id) DO UPDATE SET position = excluded.position",
      info.id, info.name, Blob{packChecked(dialect)}, Blob{withChecksum(std::string(position))});
}

std::string describeOrigin(const SourceInfo& source, std::int64_t place, PartitionId partition) {
  if (partition == kNoPartition) return fmt::format("{}, line {}", printable(source.name), place);
  return fmt::format("{}, partition {}, offset {}", printable(source.name),
                     printable(TopicList(source.dialect.topics).nameOf(partition)), place);
}

Health storedHealth(Database& db) {
  return engineState<Health>(db, "SELECT health FROM engine_state");
}

void storeHealth(Database& db, const Health& health) {
  db.run("UPDATE engine_state SET commits = commits + 1, health = ?, cutoff = ?",
         Blob{packChecked(health)}, health.frontiers.cutoff);
}

std::int64_t commitCount(Database& db) {
  return db.first<std::int64_t>("SELECT commits FROM engine_state");
}

RunReport storedReport(Database& db) {
  return engineState<RunReport>(db, "SELECT report FROM engine_state");
}

void storeReport(Database& db, const RunReport& report) {
  db.run("UPDATE engine_state SET report = ?", Blob{packChecked(report)});
}

}  // namespace tidemark

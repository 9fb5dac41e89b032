#include "engine/store/format1/reading.h"

#include <charconv>
#include <map>

#include "engine/base/compression.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/secrets.h"
#include "engine/domain/decision.h"
#include "engine/domain/ledger.h"
#include "engine/store/blobs.h"
#include "engine/store/catalog.h"
#include "engine/store/ids/id_buckets.h"
#include "engine/store/quarantine/entry_row.h"
#include "engine/store/tables.h"

namespace tidemark {

namespace {

constexpr const char* kViewsOfFormat1 = R"sql(
CREATE TEMP VIEW plain_revisions AS SELECT *, NULL AS measures FROM main.revision_log;

CREATE TEMP VIEW plain_entries AS
SELECT e.id, status, decision, reason, owns_id, event_time, window_start, window_end, key, amount,
  cause, entry_inputs(distinct_value) AS inputs, detail, event_id, 0 AS event_id_at,
  0 AS event_id_size, start, size, arrived_at, record, source, line,
  entry_message(topic_partition, defect) AS message, "partition", pipeline, amended
FROM main.entries e LEFT JOIN main.entry_records r ON r.id = e.id;

CREATE TEMP VIEW {0}entry_event_ids AS SELECT id, event_id FROM main.entries;

CREATE TEMP VIEW {0}applied_events AS
SELECT id, key, event_time AS slice, 0 AS replaces,
  applied_event(id, event_time, amount, distinct_value) AS events
FROM main.entries WHERE status = 1;

CREATE TEMP VIEW {0}saved_windows AS SELECT id, compressed(panes) AS states FROM main.open_panes;

CREATE TEMP VIEW {0}id_prefixes AS SELECT window_end, prefixes_in(ids) AS prefixes FROM main.id_buckets;

CREATE TEMP VIEW {0}engine_state AS
SELECT commits, upgraded_health(health) AS health, report, cutoff FROM main.engine_state;
)sql";

using Arguments = std::span<const std::string_view>;

std::int64_t numberIn(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

void defineConversions(Database& db) {
  db.defineFunction("applied_event", [](Arguments of) {
    return packChecked(
        HeldEvent{.entry = numberIn(of[0]),
                  .time = fromMillis(numberIn(of[1])),
                  .amount = Decimal::parse(of[2]).value_or(Decimal()),
                  .value = of[3].empty() ? std::nullopt : std::optional(hash128(of[3]))});
  });
  db.defineFunction("entry_inputs",
                    [](Arguments of) { return pack(EntryInputs{std::string(of[0])}); });
  db.defineFunction("entry_message", [](Arguments of) {
    return pack(EntryMessage{static_cast<PartitionId>(numberIn(of[0])),
                             static_cast<std::uint8_t>(numberIn(of[1]))});
  });
  db.defineFunction("compressed", [&db](Arguments of) {
    return withChecksum(compress(checked(db, of[0], "the open windows")));
  });
  db.defineFunction("prefixes_in", [&db](Arguments of) {
    std::vector<HashedId> ids;
    appendBucket(checked(db, of[0], "some ids"), ids);
    return withChecksum(packPrefixes(ids));
  });
  // Format 1 has every id until its window expires, so those before the cutoff become known.
  const WindowSettings windows = currentPipeline(db).pipeline.window;
  db.defineFunction("upgraded_health", [&db, windows](Arguments of) {
    Health health =
        of[0].empty() ? Health() : unpackChecked<Health>(db, of[0], "the engine's state");
    if (windows.gap) health.longestSession = windows.maxLength;
    Frontiers& frontiers = health.frontiers;
    frontiers.forgotten = std::min(
        std::max(frontiers.cutoff - health.longestSession, frontiers.expired), frontiers.archived);
    return packChecked(health);
  });
}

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

}  // namespace

void fillSettingTables(Database& db) {
  db.run("INSERT INTO pipeline_rules SELECT version, ? FROM pipelines", ReadingRules::Format1);
  // Format 1 showed every revision under the latest name.
  db.run("INSERT INTO metrics VALUES (1, ?)", currentPipeline(db).pipeline.name);
  storeSettingHistory(db, historyFromAudit(db));
}

void createViewsOfFormat1(Database& db, std::string_view prefix) {
  defineConversions(db);
  db.execute(fmt::format(fmt::runtime(kViewsOfFormat1), prefix));
}

void viewAsFormat2(Database& db) {
  db.execute("PRAGMA temp_store = MEMORY");
  db.execute(tablesOfFormat2("temp"));
  db.execute(
      "DROP TABLE temp.applied_events; DROP TABLE temp.saved_windows; DROP TABLE temp.id_prefixes");
  fillSettingTables(db);
  createViewsOfFormat1(db, "");
}

}  // namespace tidemark

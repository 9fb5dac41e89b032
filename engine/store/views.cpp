#include "engine/store/views.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/domain/decision.h"
#include "engine/store/quarantine/entry_statuses.h"
#include "engine/store/results/metric_table.h"
#include "engine/store/results/revision_writer.h"

namespace tidemark {
namespace {

// Only SQLite's core functions may be used. Other programs may have no more, and under
// trusted_schema=OFF a view may not call those for JSON.
constexpr const char* kViews = R"sql(
CREATE VIEW plain_revisions AS
SELECT r.id, CASE WHEN r.since_previous THEN r.id - r.since_previous ELSE 0 END AS previous,
  b.window_start + r.window_start AS window_start,
  b.window_end + r.window_start + r.window_length AS window_end,
  (SELECT t.text FROM texts t WHERE t.id = r.key) AS key, r.number_and_kind / {kinds} AS revision,
  r.number_and_kind % {kinds} AS kind, r.count, r.sum, r.count_delta, r.sum_delta,
  coalesce(x.distinct_count, 0) AS distinct_count, coalesce(x.distinct_delta, 0) AS distinct_delta,
  b.emitted_at + r.emitted_at AS emitted_at, b.records_read + r.records_read AS records_read,
  x.decision, x.measures, x.measures_json
FROM revision_rows r LEFT JOIN revision_bases b ON b.id = r.id / {revisionsPerBase}
  LEFT JOIN revision_extras x ON x.id = r.id;

CREATE VIEW accepted_readings AS
SELECT n.*, s.pipeline, s.amended
FROM entry_readings n CROSS JOIN entry_stages s ON s.id = n.stage WHERE s.accepted;

CREATE VIEW entry_event_ids AS
SELECT id, event_id FROM entry_rows UNION ALL SELECT id, event_id FROM entry_readings;

CREATE VIEW plain_entries AS
SELECT r.id, coalesce({outcome} % {statuses}, 0) AS status,
  nullif({outcome} / {statuses}, 0) AS decision, {readReason} AS reason, {readOwnsId} AS owns_id,
  w.window_start, w.window_end, w.window_start + {readEventTime} AS event_time,
  coalesce(w.window_start + {readEventTime}, 0) + {readArrivedAt} AS arrived_at,
  (SELECT t.text FROM texts t WHERE t.id = {readKey}) AS key, {readAmount} AS amount,
  (SELECT t.text FROM texts t WHERE t.id = {readCause}) AS cause, {readInputs} AS inputs,
  coalesce({newDetail}, CASE typeof(r.detail) WHEN 'integer'
    THEN (SELECT t.text FROM texts t WHERE t.id = r.detail) ELSE r.detail END) AS detail,
  nullif(coalesce({newEventId}, r.event_id), '') AS event_id, r.event_id_at,
  CASE WHEN {newEventId} IS NULL THEN r.event_id_size ELSE 0 END AS event_id_size,
  r.start, r.size, r.record, r.source, r.record + r.line AS line, r.message,
  (SELECT t.text FROM texts t WHERE t.id = r."partition") AS "partition",
  coalesce({newPipeline}, r.pipeline) AS pipeline, coalesce({newAmended}, r.amended) AS amended
FROM entry_rows r
  LEFT JOIN entry_readings n ON n.id = r.id AND n.stage = {newStage}
  LEFT JOIN entry_windows w ON w.id = {readWindow};

CREATE VIEW revisions AS
SELECT r.id, {metric} AS metric, {windowStart} AS window_start, {windowEnd} AS window_end,
  {key} AS key, CAST(r.revision AS INTEGER) AS revision, {kind} AS kind, r.kind >= {final} AS is_final, r.count,
  CASE WHEN p.has_amounts THEN {sum} END AS sum,
  CASE WHEN p.has_distinct THEN r.distinct_count END AS distinct_count, r.count_delta,
  CASE WHEN p.has_amounts THEN {sumDelta} END AS sum_delta,
  CASE WHEN p.has_distinct THEN r.distinct_delta END AS distinct_delta,
  {emittedAt} AS emitted_at, r.decision,
  r.measures_json AS measures,
  CASE WHEN p.has_amounts THEN {sumNumber} END AS sum_number,
  CASE WHEN p.has_amounts THEN {sumDeltaNumber} END AS sum_delta_number
FROM {pipeline} CROSS JOIN plain_revisions r;

CREATE VIEW results AS
SELECT v.metric, v.window_start, v.window_end, v.key, v.count, v.sum, v.distinct_count,
  CASE WHEN NOT l.is_final THEN 'provisional'
       WHEN l.window_end > (SELECT cutoff FROM engine_state) THEN 'final'
       ELSE 'settled' END AS state,
  v.revision, v.kind, v.is_final, v.emitted_at, v.decision, l.revision_id,
  l.window_start AS window_start_ms, l.window_end AS window_end_ms, v.measures, v.sum_number
FROM latest l CROSS JOIN revisions v ON v.id = l.revision_id;

CREATE VIEW quarantine AS
SELECT r.id, {reason} AS reason, {status} AS status, r.cause, CAST(r.detail AS TEXT) AS detail,
  coalesce({validEventId}, r.event_id, nullif(CAST({eventIdInPayload} AS TEXT), '')) AS event_id,
  {eventTime} AS event_time, {arrivedAt} AS arrived_at,
  CASE WHEN NOT p.has_sessions THEN {windowStart} END AS window_start,
  CASE WHEN NOT p.has_sessions THEN {windowEnd} END AS window_end,
  CASE WHEN r.key IS NOT NULL THEN {key} END AS key, CAST({amount} AS TEXT) AS amount,
  coalesce({validPartition}, r."partition") AS "partition",
  coalesce({validPayload}, CAST({payload} AS TEXT), '') AS payload,
  coalesce({validAmended}, CAST(r.amended AS TEXT)) AS amended_payload,
  CAST(r.decision AS INTEGER) AS decision, {payload} AS payload_bytes,
  {amountNumber} AS amount_number
FROM {pipeline} CROSS JOIN plain_entries r;

CREATE VIEW audit AS SELECT
  r.id, {at} AS "at", {clock} AS clock, coalesce({validActor}, r.actor) AS actor,
  {action} AS action, coalesce({validWhy}, r.why) AS why,
  coalesce({validSummary}, r.summary) AS summary, r.entries,
  r.undoes, (SELECT u.id FROM audit_log u WHERE u.undoes = r.id) AS undone_by,
  (SELECT q.answered_by FROM requests q WHERE q.answer = r.id AND q.status = 1) AS approved_by
FROM audit_log r;
)sql";

std::string asSqlText(const std::string& text) {
  return "'" + absl::StrReplaceAll(text, {{"'", "''"}}) + "'";
}

// Turns ["a","b"] into the pattern {%s:"a",%s:"b"}, and prints the names into that. Escaped quotes
// are put aside meanwhile, so that only the end of a value can look like one.
std::string keyAsObject(const std::vector<std::string>& names) {
  constexpr std::size_t kMostArguments = 126;  // that SQLite gives a function
  if (names.empty()) return "'{}'";
  if (names.size() > kMostArguments) return "r.key";
  std::string sql = "substr(r.key, 2, length(r.key) - 2)";
  for (const char* change :
       {R"('\\', char(1))", R"('\"', char(2))", "'%', '%%'", R"('","', '",%s:"')",
        R"('\u0008', '\b')", R"('\u0009', '\t')", R"('\u000a', '\n')", R"('\u000c', '\f')",
        R"('\u000d', '\r')", R"(char(2), '\"')", R"(char(1), '\\')"}) {
    sql = fmt::format("replace({}, {})", sql, change);
  }
  sql = "printf('{%s:' || " + sql + " || '}'";
  for (const std::string& name : names) {
    std::string quoted;
    appendJsonString(quoted, name);
    sql += ", " + asSqlText(quoted);
  }
  return sql + ")";
}

std::string validTextOf(ViewColumn column) {
  return fmt::format("(SELECT t.text FROM view_texts t WHERE t.field = {} AND t.id = r.id)",
                     static_cast<int>(column));
}

std::string isoTimeOf(std::string_view column) {
  return fmt::format("strftime('%Y-%m-%dT%H:%M:%fZ', r.{} / 1000.0, 'unixepoch')", column);
}

// Of a CompactDecimal, as Decimal::toString would write it.
std::string decimalTextOf(std::string_view column) {
  return fmt::format(
      "CASE typeof(r.{0}) WHEN 'integer' THEN printf('%s%d.%02d', substr('-', 1, r.{0} < 0), "
      "abs(r.{0}) / 100, abs(r.{0}) % 100) ELSE r.{0} END",
      column);
}

std::string decimalNumberOf(std::string_view column) {
  return fmt::format(
      "CASE typeof(r.{0}) WHEN 'integer' THEN r.{0} / 100.0 ELSE CAST(r.{0} AS REAL) END", column);
}

// A column of an entry as it was last read.
std::string asLastRead(std::string_view column) {
  return fmt::format("CASE WHEN n.id IS NULL THEN r.{0} ELSE n.{0} END", column);
}

// The last value that a decision gave to a column, or NULL.
std::string lastGiven(std::string_view column) {
  return fmt::format(
      "(SELECT a.{0} FROM accepted_readings a WHERE a.id = r.id AND a.{0} IS NOT NULL ORDER BY "
      "a.stage DESC LIMIT 1)",
      column);
}

std::string payloadPartAt(std::string_view start, std::string_view size) {
  return fmt::format(
      "(SELECT substr(b.bytes, {}, {}) FROM payloads b WHERE b.id <= r.id ORDER BY b.id DESC LIMIT "
      "1)",
      start, size);
}

template <class Enum>
std::string enumNameOf(std::string_view column) {
  std::string sql = fmt::format("CASE r.{}", column);
  for (std::size_t number = 0; number < kNames<Enum>.size(); ++number) {
    sql += fmt::format(" WHEN {} THEN '{}'", number, kNames<Enum>[number]);
  }
  return sql + " END";
}

}  // namespace

void createViews(Database& db, const Pipeline& pipeline) {
  using fmt::arg;
  using enum ViewColumn;
  db.execute(fmt::format(
      fmt::runtime(kViews),
      arg("pipeline",
          "(SELECT * FROM pipelines WHERE version = (SELECT max(version) FROM pipelines)) p"),
      arg("key", keyAsObject(pipeline.fields.keys)), arg("metric", kMetricOfRevision),
      arg("revisionsPerBase", kRevisionsPerBase), arg("kinds", kRevisionKinds),
      arg("statuses", EntryStatuses::kStatuses),
      arg("outcome",
          fmt::format(
              "(SELECT CAST(substr(s.digits, (r.id - 1) % {0} * s.width + 1, s.width) AS INTEGER) "
              "FROM entry_statuses s WHERE s.id = (r.id - 1) / {0})",
              kEntriesPerBlock)),
      arg("readReason", asLastRead("reason")), arg("readOwnsId", asLastRead("owns_id")),
      arg("readEventTime", asLastRead("event_time")),
      arg("readArrivedAt", asLastRead("arrived_at")), arg("readKey", asLastRead("key")),
      arg("readAmount", asLastRead("amount")), arg("readCause", asLastRead("cause")),
      arg("readInputs", asLastRead("inputs")), arg("readWindow", asLastRead("filed_under")),
      arg("newDetail", lastGiven("detail")), arg("newEventId", lastGiven("event_id")),
      arg("newPipeline", lastGiven("pipeline")), arg("newAmended", lastGiven("amended")),
      arg("newStage", lastGiven("stage")), arg("sum", decimalTextOf("sum")),
      arg("sumDelta", decimalTextOf("sum_delta")), arg("amount", decimalTextOf("amount")),
      arg("sumNumber", decimalNumberOf("sum")), arg("sumDeltaNumber", decimalNumberOf("sum_delta")),
      arg("amountNumber", decimalNumberOf("amount")),
      arg("payload", payloadPartAt("r.start", "r.size")),
      arg("eventIdInPayload", payloadPartAt("r.start + r.event_id_at", "r.event_id_size")),
      arg("validPayload", validTextOf(Payload)), arg("validAmended", validTextOf(AmendedPayload)),
      arg("validEventId", validTextOf(EventId)), arg("validPartition", validTextOf(Partition)),
      arg("validActor", validTextOf(Actor)), arg("validWhy", validTextOf(Why)),
      arg("validSummary", validTextOf(Summary)),
      arg("final", static_cast<int>(RevisionKind::Final)),
      arg("kind", enumNameOf<RevisionKind>("kind")), arg("reason", enumNameOf<Reason>("reason")),
      arg("status", enumNameOf<EntryStatus>("status")), arg("action", enumNameOf<Action>("action")),
      arg("windowStart", isoTimeOf("window_start")), arg("windowEnd", isoTimeOf("window_end")),
      arg("emittedAt", isoTimeOf("emitted_at")), arg("eventTime", isoTimeOf("event_time")),
      arg("arrivedAt", isoTimeOf("arrived_at")), arg("at", isoTimeOf("at")),
      arg("clock", isoTimeOf("clock"))));
}

void keepViewTextValid(Database& db, ViewColumn column, std::int64_t id, std::string_view bytes) {
  if (isUtf8(bytes)) return;
  db.run("INSERT OR REPLACE INTO view_texts VALUES (?, ?, ?)", column, id, asValidUtf8(bytes));
}

void replaceViewText(Database& db, ViewColumn column, std::int64_t id, std::string_view bytes) {
  db.run("DELETE FROM view_texts WHERE field = ? AND id = ?", column, id);
  keepViewTextValid(db, column, id, bytes);
}

bool hasViewText(Database& db, ViewColumn column, std::int64_t id) {
  return db.first<bool>("SELECT 1 FROM view_texts WHERE field = ? AND id = ?", column, id);
}

}  // namespace tidemark

#include "engine/store/views.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/domain/decision.h"
#include "engine/store/metric_table.h"

namespace tidemark {
namespace {

// Only SQLite's core functions may be used. Other programs may have no more, and under
// trusted_schema=OFF a view may not call those for JSON.
constexpr const char* kViews = R"sql(
CREATE VIEW revisions AS SELECT
  r.id, {metric} AS metric, {windowStart} AS window_start, {windowEnd} AS window_end, {key} AS key,
  r.revision, {kind} AS kind, r.kind >= {final} AS is_final, r.count,
  CASE WHEN p.has_amounts THEN r.sum END AS sum,
  CASE WHEN p.has_distinct THEN r.distinct_count END AS distinct_count, r.count_delta,
  CASE WHEN p.has_amounts THEN r.sum_delta END AS sum_delta,
  CASE WHEN p.has_distinct THEN r.distinct_delta END AS distinct_delta,
  {emittedAt} AS emitted_at, r.decision,
  (SELECT m.json FROM revision_measures m WHERE m.id = r.id) AS measures
FROM {pipeline} CROSS JOIN revision_log r;

CREATE VIEW results AS SELECT
  v.metric, v.window_start, v.window_end, v.key, v.count, v.sum, v.distinct_count,
  CASE WHEN NOT l.is_final THEN 'provisional'
    WHEN l.window_end > (SELECT cutoff FROM engine_state) THEN 'final' ELSE 'settled' END AS state,
  v.revision, v.kind, v.is_final, v.emitted_at, v.decision, l.revision_id,
  l.window_start AS window_start_ms, l.window_end AS window_end_ms, v.measures
FROM latest l CROSS JOIN revisions v ON v.id = l.revision_id;

CREATE VIEW quarantine AS SELECT
  r.id, {reason} AS reason, {status} AS status, nullif(r.cause, '') AS cause, d.detail,
  coalesce({validEventId}, r.event_id) AS event_id,
  {eventTime} AS event_time, {arrivedAt} AS arrived_at,
  CASE WHEN NOT p.has_sessions THEN {windowStart} END AS window_start,
  CASE WHEN NOT p.has_sessions THEN {windowEnd} END AS window_end,
  CASE WHEN r.key IS NOT NULL THEN {key} END AS key, r.amount,
  coalesce({validPartition}, d."partition") AS "partition",
  coalesce({validPayload}, CAST({payload} AS TEXT), '') AS payload,
  coalesce({validAmended}, CAST(d.amended AS TEXT)) AS amended_payload, r.decision,
  {payload} AS payload_bytes
FROM {pipeline} CROSS JOIN entries r CROSS JOIN entry_records d ON d.id = r.id;

CREATE VIEW audit AS SELECT
  r.id, {at} AS "at", {clock} AS clock, coalesce({validActor}, r.actor) AS actor,
  {action} AS action, coalesce({validWhy}, r.why) AS why,
  coalesce({validSummary}, r.summary) AS summary, r.entries,
  r.undoes, (SELECT u.id FROM audit_log u WHERE u.undoes = r.id) AS undone_by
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
      arg("payload",
          "(SELECT substr(b.bytes, d.start, d.size) FROM payloads b WHERE b.id = d.bundle)"),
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

void forgetViewText(Database& db, ViewColumn column, std::int64_t id) {
  db.run("DELETE FROM view_texts WHERE field = ? AND id = ?", column, id);
}

}  // namespace tidemark

#include "engine/store/views.h"

#include <fmt/core.h>

#include "engine/model/decision.h"

namespace tidemark {
namespace {

// Only SQLite's built-in functions may be used, as other programs have no more.
constexpr const char* kViews = R"sql(
CREATE VIEW revisions AS SELECT
  r.id, p.metric, {windowStart} AS window_start, {windowEnd} AS window_end, {key} AS key,
  r.revision, {kind} AS kind, r.kind >= {final} AS is_final, r.count,
  CASE WHEN p.has_amounts THEN r.sum END AS sum,
  CASE WHEN p.has_distinct THEN r.distinct_count END AS distinct_count, r.count_delta,
  CASE WHEN p.has_amounts THEN r.sum_delta END AS sum_delta,
  CASE WHEN p.has_distinct THEN r.distinct_delta END AS distinct_delta,
  {emittedAt} AS emitted_at, r.decision
FROM {pipeline} CROSS JOIN revision_log r;

CREATE VIEW results AS SELECT
  v.metric, v.window_start, v.window_end, v.key, v.count, v.sum, v.distinct_count,
  CASE WHEN NOT l.is_final THEN 'provisional'
    WHEN l.window_end > (SELECT cutoff FROM engine_state) THEN 'final' ELSE 'settled' END AS state,
  v.revision, v.kind, v.is_final, v.emitted_at, v.decision, l.revision_id,
  l.window_start AS window_start_ms, l.window_end AS window_end_ms
FROM latest l CROSS JOIN revisions v ON v.id = l.revision_id;

CREATE VIEW quarantine AS SELECT
  r.id, {reason} AS reason, {status} AS status, nullif(r.cause, '') AS cause, d.detail, r.event_id,
  {eventTime} AS event_time, {arrivedAt} AS arrived_at,
  CASE WHEN NOT p.has_sessions THEN {windowStart} END AS window_start,
  CASE WHEN NOT p.has_sessions THEN {windowEnd} END AS window_end,
  CASE WHEN r.key IS NOT NULL THEN {key} END AS key, r.amount, d.partition,
  (SELECT coalesce(CAST(substr(b.bytes, d.start, d.size) AS TEXT), '') FROM payloads b
    WHERE b.id = d.bundle) AS payload,
  CAST(d.amended AS TEXT) AS amended_payload, r.decision
FROM {pipeline} CROSS JOIN entries r CROSS JOIN entry_records d ON d.id = r.id;

CREATE VIEW audit AS SELECT
  r.id, {at} AS at, {clock} AS clock, r.actor, {action} AS action, r.why, r.summary, r.entries,
  r.undoes, (SELECT u.id FROM audit_log u WHERE u.undoes = r.id) AS undone_by
FROM audit_log r;
)sql";

constexpr const char* kKeyAsObject =
    "(SELECT json_group_object(n.value, json_extract(r.key, '$[' || n.key || ']')) "
    "FROM json_each(p.key_names) n)";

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

std::string viewsSql() {
  using fmt::arg;
  return fmt::format(
      fmt::runtime(kViews),
      arg("pipeline",
          "(SELECT * FROM pipelines WHERE version = (SELECT max(version) FROM pipelines)) p"),
      arg("key", kKeyAsObject), arg("final", static_cast<int>(RevisionKind::Final)),
      arg("kind", enumNameOf<RevisionKind>("kind")), arg("reason", enumNameOf<Reason>("reason")),
      arg("status", enumNameOf<EntryStatus>("status")), arg("action", enumNameOf<Action>("action")),
      arg("windowStart", isoTimeOf("window_start")), arg("windowEnd", isoTimeOf("window_end")),
      arg("emittedAt", isoTimeOf("emitted_at")), arg("eventTime", isoTimeOf("event_time")),
      arg("arrivedAt", isoTimeOf("arrived_at")), arg("at", isoTimeOf("at")),
      arg("clock", isoTimeOf("clock")));
}

}  // namespace tidemark

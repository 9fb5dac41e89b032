#include "engine/store/tables.h"

#include <fmt/format.h>

namespace tidemark {

const std::string_view kTablesOfBothFormats = R"sql(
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

CREATE TABLE payloads (id INTEGER PRIMARY KEY, sizes BLOB NOT NULL, bytes BLOB NOT NULL);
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
CREATE TABLE id_log (
  id INTEGER PRIMARY KEY, window_end INTEGER NOT NULL, closed INTEGER NOT NULL, ids BLOB NOT NULL);
CREATE INDEX id_log_by_window ON id_log (window_end);
CREATE TABLE id_buckets (
  id INTEGER PRIMARY KEY, window_end INTEGER NOT NULL, last_prefix INTEGER NOT NULL,
  ids BLOB NOT NULL, UNIQUE (window_end, last_prefix));

CREATE TRIGGER audit_is_never_changed BEFORE UPDATE ON audit_log
  BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
CREATE TRIGGER audit_is_never_removed BEFORE DELETE ON audit_log
  BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
)sql";

std::string tablesOfFormat2(std::string_view schema) {
  return fmt::format(R"sql(
CREATE TABLE {0}.pipeline_rules (version INTEGER PRIMARY KEY, rules INTEGER NOT NULL);
CREATE TABLE {0}.setting_history (
  key TEXT PRIMARY KEY, in_file TEXT, in_option TEXT, decided INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE {0}.schemas (
  source INTEGER NOT NULL, id BLOB NOT NULL, schema BLOB NOT NULL, UNIQUE (source, id));
CREATE TABLE {0}.texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);
CREATE TABLE {0}.view_texts (
  field INTEGER NOT NULL, id INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (field, id));

CREATE TABLE {0}.revision_rows (
  id INTEGER PRIMARY KEY, since_previous INTEGER, window_start INTEGER, window_length INTEGER,
  key INTEGER, number_and_kind INTEGER, count INTEGER, sum, count_delta INTEGER, sum_delta,
  emitted_at INTEGER, records_read INTEGER);
CREATE TABLE {0}.revision_bases (
  id INTEGER PRIMARY KEY, window_start INTEGER NOT NULL, window_end INTEGER NOT NULL,
  emitted_at INTEGER NOT NULL, records_read INTEGER NOT NULL);
CREATE TABLE {0}.revision_extras (
  id INTEGER PRIMARY KEY, distinct_count INTEGER, distinct_delta INTEGER, decision INTEGER,
  measures BLOB, measures_json TEXT);
CREATE TABLE {0}.metrics (first_revision INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE {0}.session_measures (
  shelf INTEGER NOT NULL, key TEXT NOT NULL, window_start INTEGER NOT NULL, state BLOB NOT NULL,
  PRIMARY KEY (shelf, key, window_start)) WITHOUT ROWID;

CREATE TABLE {0}.entry_rows (
  id INTEGER PRIMARY KEY, start INTEGER, size INTEGER, event_id TEXT, event_id_at INTEGER,
  event_id_size INTEGER, reason INTEGER, owns_id INTEGER, filed_under INTEGER, event_time INTEGER,
  arrived_at INTEGER, key INTEGER, amount, cause INTEGER, inputs BLOB, detail, record INTEGER,
  source INTEGER, line INTEGER, message BLOB, "partition" INTEGER, pipeline INTEGER, amended BLOB);
CREATE TABLE {0}.entry_stages (
  id INTEGER PRIMARY KEY, accepted INTEGER NOT NULL, pipeline INTEGER, amended BLOB);
CREATE TABLE {0}.entry_readings (
  id INTEGER NOT NULL, stage INTEGER NOT NULL, reason INTEGER, owns_id INTEGER, filed_under INTEGER,
  event_time INTEGER, arrived_at INTEGER, key INTEGER, amount, cause INTEGER, inputs BLOB,
  detail TEXT, event_id TEXT, PRIMARY KEY (id, stage)) WITHOUT ROWID;
CREATE INDEX {0}.readings_by_event_id ON entry_readings (event_id) WHERE event_id IS NOT NULL;
CREATE TABLE {0}.entry_windows (
  id INTEGER PRIMARY KEY, window_start INTEGER NOT NULL, window_end INTEGER NOT NULL,
  UNIQUE (window_end, window_start));
CREATE INDEX {0}.entries_by_event_id ON entry_rows (event_id) WHERE event_id IS NOT NULL;
CREATE TABLE {0}.entry_blocks (
  id INTEGER PRIMARY KEY, first_end INTEGER NOT NULL, last_end INTEGER NOT NULL,
  rows BLOB NOT NULL);
CREATE TABLE {0}.entry_statuses (
  id INTEGER PRIMARY KEY, pending INTEGER NOT NULL, width INTEGER NOT NULL, digits BLOB NOT NULL);
CREATE TABLE {0}.applied_events (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL, slice INTEGER NOT NULL, replaces INTEGER NOT NULL,
  events BLOB NOT NULL);
CREATE INDEX {0}.applied_events_by_key ON applied_events (key, slice);

CREATE TABLE {0}.exclusions (
  block INTEGER NOT NULL, decision INTEGER NOT NULL, records BLOB NOT NULL, UNIQUE (block, decision));
CREATE TABLE {0}.requests (
  id INTEGER PRIMARY KEY, decision BLOB NOT NULL, status INTEGER NOT NULL, answer INTEGER UNIQUE,
  answered_by TEXT NOT NULL, answer_why TEXT NOT NULL);
CREATE TABLE {0}.silences (kind INTEGER NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL);

CREATE TABLE {0}.saved_windows (id INTEGER PRIMARY KEY, states BLOB NOT NULL);
CREATE TABLE {0}.id_prefixes (
  id INTEGER PRIMARY KEY, window_end INTEGER NOT NULL, prefixes BLOB NOT NULL);
CREATE INDEX {0}.id_prefixes_by_window ON id_prefixes (window_end);
CREATE TABLE {0}.job_state (id INTEGER PRIMARY KEY, state BLOB NOT NULL);
CREATE TABLE {0}.job_requests (
  decision INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, unanswered INTEGER NOT NULL,
  request BLOB, outcome INTEGER);
CREATE INDEX {0}.open_job_requests ON job_requests (decision) WHERE outcome IS NULL;
CREATE TABLE {0}.job_checks (
  decision INTEGER NOT NULL, entry INTEGER NOT NULL, answer INTEGER, question BLOB NOT NULL,
  PRIMARY KEY (decision, entry)) WITHOUT ROWID;
CREATE TABLE {0}.volume_watch (id INTEGER PRIMARY KEY CHECK (id = 1), state BLOB NOT NULL);
)sql",
                     schema);
}

const std::string_view kGuardsOfFormat2 = R"sql(
CREATE TRIGGER revisions_are_never_changed BEFORE UPDATE ON revision_rows
  BEGIN SELECT raise(ABORT, 'revisions are never changed'); END;
CREATE TRIGGER revisions_are_never_removed BEFORE DELETE ON revision_rows
  BEGIN SELECT raise(ABORT, 'revisions are never removed'); END;
)sql";

}  // namespace tidemark

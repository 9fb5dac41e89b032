#include "engine/store/tables.h"

#include <fmt/format.h>

namespace tidemark {

const std::string_view kTablesOfBothFormats = R"sql(
-- One version of the pipeline, as TOML with every default written out.
CREATE TABLE pipelines (
  version INTEGER PRIMARY KEY, toml TEXT NOT NULL, metric TEXT, key_names TEXT, has_amounts INTEGER,
  has_distinct INTEGER, has_sessions INTEGER);

-- A stretch of input: its name, its form, and how far it has been read.
CREATE TABLE sources (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, dialect BLOB NOT NULL, position BLOB NOT NULL);

-- One block of the engine's input, in order: records, the end of input, a pipeline change or a
-- decision. An index on random ids would cost more than all the rest of ingestion, so `trace` reads
-- each block's Bloom filter instead. At 9 bits an id, it decodes two or three blocks in a hundred.
CREATE TABLE journal (
  id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, records_before INTEGER NOT NULL,
  records INTEGER NOT NULL, pipeline INTEGER NOT NULL, source INTEGER NOT NULL,
  audit INTEGER NOT NULL, checksum INTEGER NOT NULL, id_filter BLOB NOT NULL);
-- A block's raw bytes, about a megabyte, in zstd, and each record's line, arrival and fate.
-- Retention deletes whole blocks from the front, so a record can outlast its window.
CREATE TABLE journal_blocks (id INTEGER PRIMARY KEY, layout BLOB NOT NULL, bytes BLOB NOT NULL);
-- Says that a block has events in a five-minute slice of event time, and whether any was counted on
-- time, or only late.
CREATE TABLE journal_times (
  slice INTEGER NOT NULL, block INTEGER NOT NULL, counted INTEGER NOT NULL,
  PRIMARY KEY (slice, block)) WITHOUT ROWID;

-- Points from a window and key to its latest revision.
CREATE TABLE latest (
  window_start INTEGER NOT NULL, key TEXT NOT NULL, window_end INTEGER NOT NULL,
  revision_id INTEGER NOT NULL, is_final INTEGER NOT NULL,
  PRIMARY KEY (window_start, key, window_end)) WITHOUT ROWID;
-- The same, for the bounds that a session no longer has.
CREATE TABLE retracted (
  window_end INTEGER NOT NULL, key TEXT NOT NULL, window_start INTEGER NOT NULL,
  revision_id INTEGER NOT NULL, PRIMARY KEY (window_end, key, window_start)) WITHOUT ROWID;
-- A closed session, as its counted records alone make it, in two rows if it crosses a multiple of
-- max_length. Applying or undoing an entry rebuilds from these. `shelf` is a time bucket.
CREATE TABLE counted_sessions (
  shelf INTEGER NOT NULL, key TEXT NOT NULL, window_start INTEGER NOT NULL,
  window_end INTEGER NOT NULL, count INTEGER NOT NULL, sum TEXT NOT NULL,
  PRIMARY KEY (shelf, key, window_start)) WITHOUT ROWID;
-- Hashes and times of a key's distinct values, as a little-endian array.
CREATE TABLE sightings (
  id INTEGER PRIMARY KEY, shelf INTEGER NOT NULL, key TEXT NOT NULL, sightings BLOB NOT NULL);
CREATE INDEX sightings_by_shelf ON sightings (shelf, key);

-- The original bytes of neighbouring entries, about 16 kB of them, so that a search reads few rows.
-- They are not compressed, since the SQL views show them to programs that have no zstd.
CREATE TABLE payloads (id INTEGER PRIMARY KEY, sizes BLOB NOT NULL, bytes BLOB NOT NULL);
-- The totals of the pending entries of one reason, window and cause, so that the summary reads no
-- entries.
CREATE TABLE pending_groups (
  reason INTEGER NOT NULL, window_end INTEGER NOT NULL, cause TEXT NOT NULL, summary BLOB NOT NULL,
  PRIMARY KEY (reason, window_end, cause)) WITHOUT ROWID;

-- A decision, a scheduled recompute, a pipeline change, or input or output that was given up.
CREATE TABLE audit_log (
  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, clock INTEGER, actor TEXT NOT NULL,
  action INTEGER NOT NULL, why TEXT NOT NULL, note TEXT NOT NULL, summary TEXT NOT NULL,
  effect BLOB NOT NULL, first_revision INTEGER NOT NULL, undoes INTEGER UNIQUE, request TEXT UNIQUE,
  entries TEXT NOT NULL, open_changes BLOB NOT NULL);

-- Health during 10 seconds of the clock, or those rolled up to 5 minutes, an hour or a day.
CREATE TABLE health_samples (
  span INTEGER NOT NULL, start INTEGER NOT NULL, sample BLOB NOT NULL,
  PRIMARY KEY (span, start)) WITHOUT ROWID;

-- One spell of an alert, and what judging the next needs.
CREATE TABLE alerts (
  id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, fired_at INTEGER NOT NULL, fired_clock INTEGER,
  cleared_at INTEGER, cleared_clock INTEGER, threshold INTEGER NOT NULL, worst INTEGER NOT NULL,
  subject TEXT NOT NULL);
CREATE TABLE alert_watch (id INTEGER PRIMARY KEY CHECK (id = 1), state BLOB NOT NULL);

-- The only row: the clock, the watermark, the partitions, the totals of health, and what the last
-- run said of itself.
CREATE TABLE engine_state (
  id INTEGER PRIMARY KEY CHECK (id = 1), commits INTEGER NOT NULL, health BLOB, report BLOB,
  cutoff INTEGER);
INSERT INTO engine_state (id, commits) VALUES (1, 0);
-- Ids of an open window, or ids that came after their window closed, as a little-endian array.
CREATE TABLE id_log (
  id INTEGER PRIMARY KEY, window_end INTEGER NOT NULL, closed INTEGER NOT NULL, ids BLOB NOT NULL);
CREATE INDEX id_log_by_window ON id_log (window_end);
-- About 4 kB of a closed window's ids, sorted by hash. See ids/id_buckets.h.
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
-- The version of the reading rules for one version of the pipeline.
CREATE TABLE {0}.pipeline_rules (version INTEGER PRIMARY KEY, rules INTEGER NOT NULL);
-- What the pipeline file and --set last gave a setting, and whether a decision has changed it
-- since.
CREATE TABLE {0}.setting_history (
  key TEXT PRIMARY KEY, in_file TEXT, in_option TEXT, decided INTEGER NOT NULL) WITHOUT ROWID;
-- An Avro or Protobuf schema that a source's records use, with those that it refers to.
CREATE TABLE {0}.schemas (
  source INTEGER NOT NULL, id BLOB NOT NULL, schema BLOB NOT NULL, UNIQUE (source, id));
-- A key, a cause or another text that many rows name by its number.
CREATE TABLE {0}.texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);
-- For the SQL views: a valid copy of a text that is not UTF-8.
CREATE TABLE {0}.view_texts (
  field INTEGER NOT NULL, id INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (field, id));

-- A revision. The view plain_revisions undoes its compact form. An amount is a whole number of
-- hundredths if it is one, and otherwise decimal text, since SQLite's floats would round it.
CREATE TABLE {0}.revision_rows (
  id INTEGER PRIMARY KEY, since_previous INTEGER, window_start INTEGER, window_length INTEGER,
  key INTEGER, number_and_kind INTEGER, count INTEGER, sum, count_delta INTEGER, sum_delta,
  emitted_at INTEGER, records_read INTEGER);
-- The times that 256 revisions are stored as differences from.
CREATE TABLE {0}.revision_bases (
  id INTEGER PRIMARY KEY, window_start INTEGER NOT NULL, window_end INTEGER NOT NULL,
  emitted_at INTEGER NOT NULL, records_read INTEGER NOT NULL);
-- What only some revisions have: a decision, a distinct count, or measures.
CREATE TABLE {0}.revision_extras (
  id INTEGER PRIMARY KEY, distinct_count INTEGER, distinct_delta INTEGER, decision INTEGER,
  measures BLOB, measures_json TEXT);
-- The metric of the revisions from one id up to the next row's.
CREATE TABLE {0}.metrics (first_revision INTEGER PRIMARY KEY, name TEXT NOT NULL);
-- The measures of a row of counted_sessions.
CREATE TABLE {0}.session_measures (
  shelf INTEGER NOT NULL, key TEXT NOT NULL, window_start INTEGER NOT NULL, state BLOB NOT NULL,
  PRIMARY KEY (shelf, key, window_start)) WITHOUT ROWID;

-- A quarantine entry as it was first read. It never changes. The view plain_entries gives it as it
-- is now.
CREATE TABLE {0}.entry_rows (
  id INTEGER PRIMARY KEY, start INTEGER, size INTEGER, event_id TEXT, event_id_at INTEGER,
  event_id_size INTEGER, reason INTEGER, owns_id INTEGER, filed_under INTEGER, event_time INTEGER,
  arrived_at INTEGER, key INTEGER, amount, cause INTEGER, inputs BLOB, detail, record INTEGER,
  source INTEGER, line INTEGER, message BLOB, "partition" INTEGER, pipeline INTEGER, amended BLOB);
-- The readings and applied events of one decision. They count only once it is marked as accepted.
CREATE TABLE {0}.entry_stages (
  id INTEGER PRIMARY KEY, accepted INTEGER NOT NULL, pipeline INTEGER, amended BLOB);
-- What a decision, such as a retry, has read from an entry anew.
CREATE TABLE {0}.entry_readings (
  id INTEGER NOT NULL, stage INTEGER NOT NULL, reason INTEGER, owns_id INTEGER, filed_under INTEGER,
  event_time INTEGER, arrived_at INTEGER, key INTEGER, amount, cause INTEGER, inputs BLOB,
  detail TEXT, event_id TEXT, PRIMARY KEY (id, stage)) WITHOUT ROWID;
CREATE INDEX {0}.readings_by_event_id ON entry_readings (event_id) WHERE event_id IS NOT NULL;
-- A window that entries are filed under.
CREATE TABLE {0}.entry_windows (
  id INTEGER PRIMARY KEY, window_start INTEGER NOT NULL, window_end INTEGER NOT NULL,
  UNIQUE (window_end, window_start));
CREATE INDEX {0}.entries_by_event_id ON entry_rows (event_id) WHERE event_id IS NOT NULL;
-- What filters and decisions read of 1,024 entries, compressed, since an index on entry_rows would
-- slow a flood of them. The newest entries have none until there are that many.
CREATE TABLE {0}.entry_blocks (
  id INTEGER PRIMARY KEY, first_end INTEGER NOT NULL, last_end INTEGER NOT NULL,
  rows BLOB NOT NULL);
-- The status and the latest decision of 1,024 entries, as decimal digits.
CREATE TABLE {0}.entry_statuses (
  id INTEGER PRIMARY KEY, pending INTEGER NOT NULL, width INTEGER NOT NULL, digits BLOB NOT NULL);
-- Applied entries of one key and five minutes. Only sessions, distinct counts, minima and maxima
-- need them.
CREATE TABLE {0}.applied_events (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL, slice INTEGER NOT NULL, replaces INTEGER NOT NULL,
  events BLOB NOT NULL);
CREATE INDEX {0}.applied_events_by_key ON applied_events (key, slice);

-- The records of one journal block that one decision has excluded. They count again once it is
-- undone.
CREATE TABLE {0}.exclusions (
  block INTEGER NOT NULL, decision INTEGER NOT NULL, records BLOB NOT NULL, UNIQUE (block, decision));
-- A decision that waits for a second person, under the id of its line in the audit log, and then
-- its answer.
CREATE TABLE {0}.requests (
  id INTEGER PRIMARY KEY, decision BLOB NOT NULL, status INTEGER NOT NULL, answer INTEGER UNIQUE,
  answered_by TEXT NOT NULL, answer_why TEXT NOT NULL);
-- A time during which one alert is not sent.
CREATE TABLE {0}.silences (kind INTEGER NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL);

-- Open results that one commit changed, compressed. A later copy of one replaces an earlier one,
-- and once there are two for each, one copy replaces them all.
CREATE TABLE {0}.saved_windows (id INTEGER PRIMARY KEY, states BLOB NOT NULL);
-- The first 40 bits of a closed window's ids, until it is forgotten. A restart builds IdIndex from
-- these, since saving that as it lies would rewrite all of it for each window.
CREATE TABLE {0}.id_prefixes (
  id INTEGER PRIMARY KEY, window_end INTEGER NOT NULL, prefixes BLOB NOT NULL);
CREATE INDEX {0}.id_prefixes_by_window ON id_prefixes (window_end);
-- What following a Flink job needs after a restart.
CREATE TABLE {0}.job_state (id INTEGER PRIMARY KEY, state BLOB NOT NULL);
-- A decision that waits for a Flink job's duplicate check, and then the audit line of its outcome.
CREATE TABLE {0}.job_requests (
  decision INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, unanswered INTEGER NOT NULL,
  request BLOB, outcome INTEGER);
CREATE INDEX {0}.open_job_requests ON job_requests (decision) WHERE outcome IS NULL;
-- One entry of such a decision, and the job's answer.
CREATE TABLE {0}.job_checks (
  decision INTEGER NOT NULL, entry INTEGER NOT NULL, answer INTEGER, question BLOB NOT NULL,
  PRIMARY KEY (decision, entry)) WITHOUT ROWID;
-- The last 70 minutes of events for each busy value of a key field, for the alert volume_drop.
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

#include "engine/sink/table_statements.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/base/time_text.h"

namespace tidemark {

namespace {

std::string arrayOf(const std::vector<std::string>& metrics) {
  PostgresArray array;
  for (const std::string& metric : metrics) array.add(asPostgresText(metric));
  return array.text();
}

std::string timeParameter(Time time) {
  if (time <= kDistantPast) return "-infinity";
  return time >= kDistantFuture ? "infinity" : formatIso(time);
}

// "unnest($1::text[], $2::timestamptz[])"
std::string unnestOf(std::span<const TableLayout::Column> columns) {
  std::vector<std::string> arrays;
  for (const TableLayout::Column& column : columns)
    arrays.push_back(fmt::format("${}::{}[]", arrays.size() + 1, column.type));
  return "unnest(" + absl::StrJoin(arrays, ", ") + ')';
}

constexpr std::string_view kPrimaryKey = "metric, window_start, window_end, key_hash";

}  // namespace

TableStatements::TableStatements(const PostgresAddress& address, const std::string& table,
                                 const TableLayout& layout, std::function<void()> whileWaiting)
    : server_(address, std::move(whileWaiting)),
      layout_(layout),
      name_(table.substr(table.find('.') + 1)),
      schema_(name_ == table ? "" : table.substr(0, table.find('.'))) {
  const std::string prefix = schema_.empty() ? "" : server_.quoteName(schema_) + '.';
  table_ = prefix + server_.quoteName(name_);
  positions_ = prefix + "tidemark_positions";
}

bool TableStatements::exists(const std::string& quoted) {
  return server_.run("SELECT to_regclass($1)", {quoted})[0][0].has_value();
}

std::vector<std::string> TableStatements::columnNames() {
  std::vector<std::string> names;
  for (const auto& row : server_.run(
           "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass($1) AND NOT attisdropped",
           {table_}))
    names.push_back(row[0].value_or(""));
  return names;
}

bool TableStatements::findTable() {
  const std::vector<std::string> names = columnNames();
  if (names.empty()) return false;
  for (const TableLayout::Column& column : layout_.columns()) {
    if (!column.isOfEveryPipeline || std::ranges::count(names, column.name) > 0) continue;
    throw Error(
        "The table {} has no column {}, so it is not one that Tidemark made. Name a new table in "
        "sink.postgres.table.",
        printable(name_), column.name);
  }
  return true;
}

// A user who may not create or alter anything can still write to tables that are complete.
void TableStatements::prepare() {
  if (!exists(positions_)) {
    server_.run(
        fmt::format("CREATE TABLE IF NOT EXISTS {} (table_name text, metric text, generation "
                    "bigint NOT NULL, revision_id bigint NOT NULL, "
                    "fingerprint bigint NOT NULL, has_rows boolean NOT NULL, settled_up_to_ms "
                    "bigint NOT NULL, PRIMARY KEY (table_name, metric))",
                    positions_));
  }
  const std::vector<std::string> names = columnNames();
  std::vector<std::string> missing;
  for (const TableLayout::Column& column : layout_.columns()) {
    if (std::ranges::count(names, column.name) == 0)
      missing.push_back(fmt::format("{} {}", server_.quoteName(column.name), column.type));
  }
  if (names.empty()) {
    server_.run(fmt::format("CREATE TABLE {} ({}, PRIMARY KEY ({}))", table_,
                            absl::StrJoin(missing, ", "), kPrimaryKey));
  } else if (!missing.empty()) {
    server_.run(fmt::format("ALTER TABLE {} ADD {}", table_, absl::StrJoin(missing, ", ADD ")));
  }
}

std::string TableStatements::findMissingRight() {
  const auto holds = [&](const std::string& question, const std::string& name) {
    return server_.run("SELECT " + question, {name})[0][0] == "t";
  };
  if (!schema_.empty() && !holds("EXISTS (SELECT FROM pg_namespace WHERE nspname = $1)", schema_))
    return fmt::format("The database has no schema {}.", printable(schema_));
  for (const std::string& table : {table_, positions_}) {
    if (!exists(table)) {
      if (holds("has_schema_privilege(coalesce(nullif($1, ''), current_schema), 'CREATE')",
                schema_))
        continue;
      return fmt::format("This user may not create the table {}.", printable(table));
    }
    for (const char* right : {"SELECT", "INSERT", "UPDATE", "DELETE"}) {
      if (!holds(fmt::format("has_table_privilege($1, '{}')", right), table))
        return fmt::format("This user lacks the right {} on the table {}.", right,
                           printable(table));
    }
  }
  return {};
}

std::map<std::string, TablePosition> TableStatements::positions() {
  std::map<std::string, TablePosition> positions;
  if (!exists(positions_)) return positions;
  for (const auto& row :
       server_.run(fmt::format("SELECT metric, generation, revision_id, fingerprint, has_rows, "
                               "settled_up_to_ms FROM {} WHERE table_name = $1",
                               positions_),
                   {name_})) {
    const auto number = [&](std::size_t column) { return std::stoll(row[column].value_or("0")); };
    positions[row[0].value_or("")] = {number(1), number(2), number(3), row[4] == "t",
                                      fromMillis(number(5))};
  }
  return positions;
}

// The order makes it use the index, however many rows other metrics have.
bool TableStatements::hasRows(const std::vector<std::string>& metrics) {
  return std::ranges::any_of(metrics, [&](const std::string& metric) {
    return !server_
                .run(fmt::format("SELECT 1 FROM {} WHERE metric = $1 ORDER BY window_start LIMIT 1",
                                 table_),
                     {asPostgresText(metric)})
                .empty();
  });
}

Generation TableStatements::highestGeneration(const std::string& metric) {
  return std::stoll(
      server_
          .run(fmt::format("SELECT max(generation) FROM {} WHERE metric = $1", table_),
               {asPostgresText(metric)})[0][0]
          .value_or("0"));
}

void TableStatements::begin() {
  server_.run("BEGIN ISOLATION LEVEL READ COMMITTED");
  // The locks of an engine that is suspended must not keep another from taking over.
  server_.run("SET LOCAL idle_in_transaction_session_timeout = '30s'");
  // Every statement is about a few rows, even if the statistics of a fast-growing table are stale.
  server_.run("SET LOCAL enable_seqscan = off");
  server_.run("SET LOCAL jit = off");
}

void TableStatements::commit() {
  server_.run("COMMIT");
}

bool TableStatements::movePosition(const std::string& metric,
                                   const std::optional<TablePosition>& before,
                                   const TablePosition& after) {
  const TablePosition expected = before.value_or(TablePosition{.generation = -1});
  // An engine that is being taken over may still be moving its own revision on.
  return !server_
              .run(fmt::format("INSERT INTO {} AS p VALUES ($1, $2, $3, $4, $5, $6, $7) ON "
                               "CONFLICT (table_name, metric) DO UPDATE SET "
                               "generation = $3, revision_id = $4, fingerprint = $5, has_rows = "
                               "$6, settled_up_to_ms = $7 "
                               "WHERE p.generation = $8 AND (p.generation < $3 OR p.revision_id = "
                               "$9) RETURNING 1",
                               positions_),
                   {name_, asPostgresText(metric), std::to_string(after.generation),
                    std::to_string(after.revision), std::to_string(after.fingerprint),
                    after.hasRows ? "t" : "f", std::to_string(toMillis(after.settledUpTo)),
                    std::to_string(expected.generation), std::to_string(expected.revision)})
              .empty();
}

void TableStatements::write(std::span<const Result> results, Generation generation,
                            bool replacesRows) {
  std::vector<Result> retracted;
  std::vector<Result> present;
  for (const Result& result : results)
    (result.latest.kind == RevisionKind::Retraction ? retracted : present).push_back(result);
  server_.run("SAVEPOINT results");
  try {
    remove(retracted, generation, false);
    if (replacesRows) remove(present, generation, true);
    upsert(present, generation);
  } catch (const ValueRefused&) {
    server_.run("ROLLBACK TO results");
    server_.run("RELEASE results");
    throw;
  }
  server_.run("RELEASE results");
}

void TableStatements::remove(std::span<const Result> results, Generation generation,
                             bool onlyEarlier) {
  if (results.empty()) return;
  std::vector<std::string> parameters = layout_.arraysOf(results, generation);
  parameters.resize(TableLayout::kKeyColumns);
  parameters.push_back(std::to_string(onlyEarlier ? generation - 1 : generation));
  server_.run(fmt::format("DELETE FROM {} WHERE generation <= $5 AND ({}) IN (SELECT * FROM {})",
                          table_, kPrimaryKey,
                          unnestOf(std::span(layout_.columns()).first(TableLayout::kKeyColumns))),
              parameters);
}

void TableStatements::upsert(std::span<const Result> results, Generation generation) {
  if (results.empty()) return;
  std::vector<std::string> names;
  std::vector<std::string> assignments;
  for (const TableLayout::Column& column : layout_.columns()) {
    names.push_back(server_.quoteName(column.name));
    if (names.size() > TableLayout::kKeyColumns)
      assignments.push_back(fmt::format("{0} = excluded.{0}", names.back()));
  }
  server_.run(
      fmt::format("INSERT INTO {} AS t ({}) SELECT * FROM {} ON CONFLICT ({}) DO UPDATE SET {} "
                  "WHERE (t.generation, t.revision) <= (excluded.generation, excluded.revision)",
                  table_, absl::StrJoin(names, ", "), unnestOf(layout_.columns()), kPrimaryKey,
                  absl::StrJoin(assignments, ", ")),
      layout_.arraysOf(results, generation));
}

void TableStatements::settle(const std::vector<std::string>& metrics, Generation generation,
                             Time startsFrom, Time endsBy) {
  server_.run(fmt::format("UPDATE {} SET state = 'settled' WHERE metric = ANY ($1) AND generation "
                          "= $2 AND state = 'final' "
                          "AND window_start >= $3 AND window_start < $4 AND window_end <= $4",
                          table_),
              {arrayOf(metrics), std::to_string(generation), timeParameter(startsFrom),
               timeParameter(endsBy)});
}

Time TableStatements::deleteStrays(const std::string& metric, Generation generation,
                                   TimeRange starts) {
  const std::string strays =
      fmt::format("FROM {} WHERE metric = $1 AND generation < $2 AND window_start >= $3", table_);
  const std::string name = asPostgresText(metric);
  server_.run(
      "DELETE " + strays + " AND window_start < $4",
      {name, std::to_string(generation), timeParameter(starts.from), timeParameter(starts.to)});
  const Postgres::Rows next =
      server_.run("SELECT (extract(epoch FROM window_start) * 1000)::bigint " + strays +
                      " ORDER BY window_start LIMIT 1",
                  {name, std::to_string(generation), timeParameter(starts.to)});
  return next.empty() ? kDistantFuture : fromMillis(std::stoll(next[0][0].value_or("0")));
}

}  // namespace tidemark

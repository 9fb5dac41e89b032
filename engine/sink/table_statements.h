#pragma once

#include <map>
#include <span>

#include "engine/sink/postgres.h"
#include "engine/sink/table_layout.h"

namespace tidemark {

// A row of tidemark_positions: how far a store has written one metric into one table.
struct TablePosition {
  Generation generation = 0;
  RevisionId revision = 0;       // the table has the results as they were after this one
  std::int64_t fingerprint = 0;  // of that revision, which a restored or rebuilt store lacks
  bool hasRows = false;          // so that a table that someone has emptied is noticed
  Time settledUpTo = kDistantPast;
};

// All the SQL on a sink's table, over one connection. Names are quoted, and values are parameters.
class TableStatements {
 public:
  // The address and the layout must outlive it. `table` may have a schema before a dot.
  TableStatements(const PostgresAddress& address, const std::string& table,
                  const TableLayout& layout, std::function<void()> whileWaiting);

  // Throws Error if a table of that name is there, and is not one of results.
  [[nodiscard]] bool findTable();
  // Makes what is missing: the two tables, and the columns of key fields and measures.
  void prepare();
  // A sentence on a right that the user lacks, or nothing.
  [[nodiscard]] std::string findMissingRight();

  [[nodiscard]] std::map<std::string, TablePosition> positions();  // by metric
  // These need the table.
  [[nodiscard]] bool hasRows(const std::vector<std::string>& metrics);
  [[nodiscard]] Generation highestGeneration(const std::string& metric);

  void begin();
  void commit();
  // False if the stored position is no longer `before`, where no row stands for none.
  [[nodiscard]] bool movePosition(const std::string& metric,
                                  const std::optional<TablePosition>& before,
                                  const TablePosition& after);
  // Each result at most once. A retraction deletes the row. With `replacesRows`, the row of an
  // earlier generation is deleted first, so nothing stays in columns that this pipeline lacks.
  // Throws ValueRefused, after which the transaction goes on as if nothing had been tried.
  void write(std::span<const Result> results, Generation generation, bool replacesRows);
  void settle(const std::vector<std::string>& metrics, Generation generation, Time startsFrom,
              Time endsBy);
  // Deletes the rows of earlier generations that start in the range. Returns the next such start.
  [[nodiscard]] Time deleteStrays(const std::string& metric, Generation generation,
                                  TimeRange starts);

 private:
  [[nodiscard]] bool exists(const std::string& quoted);
  [[nodiscard]] std::vector<std::string> columnNames();
  void remove(std::span<const Result> results, Generation generation, bool onlyEarlier);
  void upsert(std::span<const Result> results, Generation generation);

  Postgres server_;
  const TableLayout& layout_;
  std::string name_;    // without its schema
  std::string schema_;  // empty: by the search path
  std::string table_;   // these two are quoted
  std::string positions_;
};

}  // namespace tidemark

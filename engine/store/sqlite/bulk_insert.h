#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/store/sqlite/database.h"

namespace tidemark {

// Inserts many rows with each statement, which takes SQLite half the time of one for each.
class BulkInsert {
 public:
  static constexpr std::size_t kRowsAtOnce = 32;

  // `head` is the SQL before VALUES. With OR FAIL, SQLite keeps no copies of pages to undo the one
  // statement by; after a failure the whole transaction is dropped anyway.
  BulkInsert(std::string_view head, std::size_t columns);

  // `bind` is given the statement and each row in turn.
  template <class Rows, class Bind>
  void run(Database& db, const Rows& rows, const Bind& bind) const {
    for (std::size_t at = 0; at < rows.size();) {
      const std::size_t end = at + (rows.size() - at < kRowsAtOnce ? 1 : kRowsAtOnce);
      Statement insert(db, end == at + 1 ? forOne_ : forMany_);
      for (; at < end; ++at) bind(insert, rows[at]);
      insert.next();
    }
  }

 private:
  std::string forOne_;
  std::string forMany_;
};

}  // namespace tidemark

#include "engine/store/sqlite/conditions.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace tidemark {

void Conditions::addRange(const std::string& column, TimeRange range) {
  if (range.from > kDistantPast) add(column + " >= ?", range.from);
  if (range.to < kDistantFuture) add(column + " < ?", range.to);
}

void Conditions::addKey(const std::string& column, const std::vector<KeyMatch>& matches) {
  for (const KeyMatch& match : matches) {
    std::string quoted;
    appendJsonString(quoted, match.value);
    // Searching the text first spares parsing the JSON of nearly every row that does not match.
    add(fmt::format("instr({0}, ?) AND {0} -> {1} = ?", column, match.field), quoted, quoted);
  }
}

Statement Conditions::query(Database& db, std::string_view head, std::string_view tail,
                            Page page) const {
  const bool paged = page.offset > 0 || page.limit >= 0;
  Statement statement(db, fmt::format("{}{}{}{}", head, sql_, tail, paged ? " LIMIT ?, ?" : ""));
  for (const auto& bindTo : binders_) bindTo(statement);
  if (paged) {
    statement.bind(page.offset);
    statement.bind(page.limit);
  }
  return statement;
}

std::int64_t Conditions::count(Database& db, std::string_view tables) const {
  Statement row = query(db, fmt::format("SELECT count(*) FROM {}", tables));
  row.next();
  return row.take<std::int64_t>();
}

std::string orderBy(const std::vector<std::string_view>& terms, bool descending) {
  std::string sql;
  for (const std::string_view term : terms) {
    sql += fmt::format("{} {}{}", sql.empty() ? " ORDER BY" : ",", term, descending ? " DESC" : "");
  }
  return sql;
}

}  // namespace tidemark

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/domain/query.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// A WHERE clause built from a filter. Values are always bound, never spelled into the SQL.
class Conditions {
 public:
  template <class... Values>
  void add(std::string_view sql, const Values&... values) {
    sql_ += sql_.empty() ? " WHERE (" : " AND (";
    sql_ += sql;
    sql_ += ')';
    binders_.emplace_back([=]([[maybe_unused]] Statement& to) { (to.bind(values), ...); });
  }

  // An open end adds nothing, so that rows where `column` is NULL still match all of time.
  void addRange(const std::string& column, TimeRange range);
  void addKey(const std::string& column, const std::vector<KeyMatch>& matches);

  // `head` WHERE ... `tail`
  [[nodiscard]] Statement query(Database& db, std::string_view head, std::string_view tail = {},
                                Page page = {}) const;
  [[nodiscard]] std::int64_t count(Database& db, std::string_view tables) const;

 private:
  std::string sql_;
  std::vector<std::function<void(Statement&)>> binders_;
};

// " ORDER BY a DESC, b DESC"
[[nodiscard]] std::string orderBy(const std::vector<std::string_view>& terms, bool descending);

}  // namespace tidemark

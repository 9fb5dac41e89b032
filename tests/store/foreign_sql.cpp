#include "tests/store/foreign_sql.h"

#include <gtest/gtest.h>
#include <sqlite3.h>

namespace tidemark::test {

std::vector<std::string> foreignSql(const std::filesystem::path& file, const std::string& sql,
                                    bool leaveLog) {
  const auto takeRow = [](void* into, int count, char** cells, char** /*names*/) {
    std::string& row = static_cast<std::vector<std::string>*>(into)->emplace_back();
    for (int at = 0; at < count; ++at) {
      row.append(at == 0 ? "" : "|").append(cells[at] != nullptr ? cells[at] : "NULL");
    }
    return 0;
  };
  std::vector<std::string> rows;
  sqlite3* db = nullptr;
  sqlite3_open(file.c_str(), &db);
  sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, leaveLog ? 1 : 0, nullptr);
  EXPECT_EQ(sqlite3_exec(db, sql.c_str(), takeRow, &rows, nullptr), SQLITE_OK)
      << sqlite3_errmsg(db);
  sqlite3_close(db);
  return rows;
}

}  // namespace tidemark::test

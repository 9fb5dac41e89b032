#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tidemark::test {

// Runs SQL as another program would, through plain SQLite. A row is its cells with "|" between.
// With `leaveLog`, what it wrote stays in the write-ahead log, as after a crash.
std::vector<std::string> foreignSql(const std::filesystem::path& file, const std::string& sql,
                                    bool leaveLog = false);

}  // namespace tidemark::test

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using DuckDb = ProgramTest;

TEST_F(DuckDb, TheManualsCommandGivesExactSums) {
  // No float holds the total of these two.
  folder.write("orders.jsonl", orderLine("a", "10:00", "10:00", "12345678901234567.89") +
                                   orderLine("b", "11:00", "11:00", "0.02"));
  succeed({"run", "orders.jsonl"});

  const std::vector<std::string> blocks =
      absl::StrSplit(contentOf(TIDEMARK_SOURCE "/docs/sql.md"), "```");
  const auto block = std::ranges::find_if(
      blocks, [](const std::string& text) { return text.starts_with("sh\n"); });
  ASSERT_NE(block, blocks.end());
  folder.write("manual.sh", fmt::format(R"(
set -euo pipefail
tidemark() {{ '{}' "$@"; }}
duckdb() {{ '{}/scripts/python' -m duckdb_cli -csv "$@"; }}
{})",
                                        TIDEMARK_PROGRAM, TIDEMARK_SOURCE, block->substr(3)));
  const std::string command =
      fmt::format("cd '{}' && bash manual.sh >output 2>&1", folder.path().string());
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  ASSERT_EQ(std::system(command.c_str()), 0) << contentOf(folder.path("output"));
  EXPECT_THAT(contentOf(folder.path("output")),
              testing::HasSubstr("acme,12345678901234567.910000000"));
}

}  // namespace
}  // namespace tidemark::test

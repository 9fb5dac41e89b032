#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "tests/kafka/fixture.h"

namespace tidemark::test {
namespace {

// It starts a broker of its own, and is skipped with the other tests that need one.
using Tutorial = TopicTest;

TEST_F(Tutorial, ItsCommandsPrintWhatItShows) {
  // Each line of a `text` block must be in the output of the `sh` block before it.
  std::string script = R"(
set -euo pipefail
export TIDEMARK_KAFKA_DIR=$PWD/build/kafka TIDEMARK_KAFKA_PORT=19292
checkout=$PWD
trap '"$checkout/scripts/kafka" stop' EXIT
shows() { grep -qxF -- "$1" "$checkout/output" || { echo "It lacks: $1"; false; }; }
)";
  int shown = 0;
  std::string block;
  const std::vector<std::string> lines =
      absl::StrSplit(contentOf(TIDEMARK_SOURCE "/docs/tutorial.md"), '\n');
  for (const std::string& line : lines) {
    if (line.starts_with("```")) {
      if (line == "```sh") script += "{\n";
      if (block == "```sh") script += "} >\"$checkout/output\" 2>&1\n";
      block = line;
    } else if (block == "```sh") {
      script += line + '\n';
    } else if (block == "```text") {
      script += fmt::format("shows '{}'\n", line);
      ++shown;
    }
  }
  ASSERT_GT(shown, 0);

  namespace fs = std::filesystem;
  fs::create_directories(folder.path("build/release"));
  fs::create_symlink(fs::path(TIDEMARK_PROGRAM).parent_path(), folder.path("build/release/bin"));
  fs::create_symlink(TIDEMARK_SOURCE "/scripts", folder.path("scripts"));
  folder.write("tutorial.sh", script);
  const std::string command = fmt::format("cd '{}' && bash tutorial.sh", folder.path().string());
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  ASSERT_EQ(std::system(command.c_str()), 0) << contentOf(folder.path("output"));
  EXPECT_THAT(contentOf(folder.path("build/tutorial/monday.html")),
              testing::HasSubstr("finance agreed"));
}

}  // namespace
}  // namespace tidemark::test

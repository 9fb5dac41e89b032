#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "tests/support/scratch.h"

namespace tidemark::test {

using Words = std::vector<std::string>;
// One line of --format json, by dotted path: "key.tenant". Values are text.
using JsonRow = std::map<std::string, std::string>;

struct Outcome {
  int status = 0;  // 128 + N for a death by signal N
  std::string out;
  std::string err;
};

// The built `tidemark`, running in `folder`, with a pipe for its standard input.
class Process {
 public:
  // With `output`, a file descriptor, standard output goes there and is not kept.
  Process(const Scratch& folder, const Words& words, int output = -1);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void feed(std::string_view input) const;
  void signal(int number) const;
  // Ends its input first, unless `keepInput`.
  Outcome wait(bool keepInput = false);

 private:
  Scratch captured_;
  pid_t pid_ = 0;
  int input_ = -1;
};

// Runs commands in a folder of its own, where the store is the default tidemark.db.
class ProgramTest : public testing::Test {
 protected:
  Outcome attempt(const Words& words) const { return Process(folder, words).wait(); }
  // These fail the test unless the command exits 0.
  Outcome succeed(const Words& words) const;
  [[nodiscard]] std::vector<JsonRow> rows(Words words) const;
  [[nodiscard]] std::vector<std::string> column(const std::string& path, const Words& words) const;

  // 0 while there is no store.
  [[nodiscard]] std::int64_t recordsRead() const;
  void waitUntilRead(std::int64_t records) const;

  Scratch folder;
};

// A line of input for the default pipeline. Times are "10:00" on 2 March 2026.
[[nodiscard]] std::string orderLine(std::string_view id, std::string_view placed,
                                    std::string_view arrived, std::string_view amount,
                                    std::string_view tenant = "acme");

}  // namespace tidemark::test

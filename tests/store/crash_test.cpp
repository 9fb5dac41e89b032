#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "engine/base/error.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/run.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

// When a Doomed process dies: after so many rows, or at the first row of a table.
int writesUntilKill = 0;
std::string_view fatalTable;

void countWrite(void*, int, const char*, const char* table, sqlite3_int64) {
  if (--writesUntilKill == 0 || table == fatalTable) std::ignore = std::raise(SIGKILL);
}

int watchWrites(sqlite3* connection, char**, const sqlite3_api_routines*) {
  sqlite3_update_hook(connection, countWrite, nullptr);
  return SQLITE_OK;
}

// A process that is killed as it writes a certain row. No SQLite connection may be open meanwhile.
class Doomed {
 public:
  explicit Doomed(const std::function<void()>& job) : pid_(fork()) {
    if (pid_ != 0) return;
    alarm(60);  // so that it cannot outlive a test that fails
    sqlite3_auto_extension(reinterpret_cast<void (*)()>(watchWrites));
    try {
      job();
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }

  // False if the job was done before that row.
  [[nodiscard]] bool wasKilled() const {
    int status = 0;
    waitpid(pid_, &status, 0);
    const bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    EXPECT_TRUE(killed || status == 0) << status;
    return killed;
  }

 private:
  pid_t pid_;
};

// Whole runs on files. The first leaves three too_late entries in two windows.
class RealRun : public testing::Test {
 protected:
  void SetUp() override {
    std::string lines = payloadOf({"now", "13:00"}, "13:00") + "\n";
    for (const char* time : {"12:00", "12:01", "12:06"}) {
      lines += payloadOf({time, time}, "13:00") + "\n";
    }
    runPipeline(optionsFor(folder.write("first.jsonl", lines)), {});
  }

  [[nodiscard]] RunOptions optionsFor(const std::filesystem::path& input) const {
    return {.store = store, .input = input, .overrides = plainSettingsAnd({}), .keepOpen = true};
  }
  // A paused run takes the first of them, and then waits.
  [[nodiscard]] RunOptions twoCopies() const {
    const Event copy{"12:00", "12:00"};
    return optionsFor(folder.write(
        "second.jsonl", payloadOf(copy, "13:01") + "\n" + payloadOf(copy, "13:02") + "\n"));
  }
  [[nodiscard]] std::string state() const {
    const LocalClient client(store);
    return fmt::format("{} applied, {} results, {} decisions, {} problems",
                       client.countEntries({.status = EntryStatus::Applied}),
                       client.countResults({}), client.countAudit({}),
                       client.verify().problemCount);
  }
  void waitForEngine() const {
    const LocalClient client(store);
    for (int tries = 0; client.status().health.activity.fates.duplicate == 0; ++tries) {
      ASSERT_LT(tries, 10'000);
      std::this_thread::sleep_for(5ms);
    }
  }

  static constexpr const char* kNone = "0 applied, 0 results, 0 decisions, 0 problems";
  static constexpr const char* kAll = "3 applied, 2 results, 1 decisions, 0 problems";

  Scratch folder;
  const std::filesystem::path store = folder.path("store.db");
  const Decision approval{.by = "day shift", .why = "an outage"};
};

TEST_F(RealRun, AKillAtAnyWriteOfADecisionLeavesNoneOfIt) {
  int row = 1;
  const auto decide = [&] {
    writesUntilKill = row;
    LocalClient(store).decide(approval);
  };
  for (; Doomed(decide).wasKilled(); ++row) ASSERT_EQ(state(), kNone) << "killed at row " << row;
  EXPECT_GT(row, 5);
  EXPECT_EQ(state(), kAll);
}

TEST_F(RealRun, ADecisionOutlivesTheEngineThatWasApplyingIt) {
  const RunOptions options = twoCopies();
  const Doomed engine([&] {
    fatalTable = "revision_rows";
    runPipeline(options, {.paused = true});
  });
  waitForEngine();
  LocalClient(store).decide(approval);
  EXPECT_TRUE(engine.wasKilled());
  EXPECT_EQ(state(), kAll);
}

TEST_F(RealRun, AKillAtAnyWriteOfARunLosesNothingAndCountsNothingTwice) {
  const std::string lines = payloadOf({"next", "13:10"}, "13:10") + "\ngarbage\n" +
                            payloadOf({"late", "13:01"}, "14:00") + "\n";
  RunOptions options = optionsFor(folder.write("second.jsonl", lines));
  options.keepOpen = false;
  int row = 1;
  const auto read = [&] {
    runPipeline(options, {}, {.storeReady = [&] { writesUntilKill = row; }});
  };
  while (Doomed(read).wasKilled()) ++row;
  EXPECT_GT(row, 5);
  EXPECT_EQ(LocalClient(store).status().health.activity.fates,
            (FateCounts{.onTime = 2, .late = 1, .quarantined = 4}));
  EXPECT_EQ(state(), "0 applied, 2 results, 0 decisions, 0 problems");
}

TEST_F(RealRun, OfTwoOperatorsAtOnceOneWinsAndTheEngineGoesOn) {
  RunControl control{.paused = true};
  auto engine = std::async(std::launch::async, [&] { runPipeline(twoCopies(), control); });
  waitForEngine();
  EXPECT_NE(LocalClient(store).status().engine, EngineState::Stopped);
  EXPECT_THROW(runPipeline(optionsFor(folder.path("first.jsonl")), {}), Error);

  const LocalClient client(store);
  const std::string token = client.preview(approval).token;
  const auto decideAs = [&](const char* name) -> std::string {
    try {
      return client.decide({.expect = token, .by = name, .why = "an outage"}).by;
    } catch (const Error& refusal) {
      return refusal.what();
    }
  };
  auto day = std::async(std::launch::async, decideAs, "day shift");
  const Lines answers{decideAs("night shift"), day.get()};
  control.paused = false;
  engine.get();

  const std::string winner = client.auditRecord(1).by;
  EXPECT_THAT(answers, UnorderedElementsAre(winner, HasSubstr(winner + " was first")));
  EXPECT_EQ(state(), kAll);
  EXPECT_EQ(client.status().health.activity.fates.duplicate, 2);
}

}  // namespace
}  // namespace tidemark::test

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>

#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using testing::HasSubstr;

class CliUsage : public ProgramTest {
 protected:
  void expectRefusal(int status, const Words& words, const std::string& mention) const {
    const Outcome outcome = attempt(words);
    EXPECT_EQ(outcome.status, status) << testing::PrintToString(words);
    EXPECT_THAT(outcome.err, HasSubstr(mention));
    EXPECT_EQ(outcome.out, "");
  }

  void makeStore() const {
    folder.write("in.jsonl", orderLine("a", "10:00", "10:00", "1"));
    succeed({"run", "in.jsonl"});
  }
};

TEST_F(CliUsage, HelpAndVersionNeedNoStore) {
  EXPECT_THAT(succeed({"--version"}).out, testing::ContainsRegex("^tidemark [0-9.]+\n"));
  EXPECT_THAT(succeed({"--help"}).out, HasSubstr("quarantine"));
  EXPECT_THAT(succeed({"quarantine", "approve", "--help"}).out, HasSubstr("--dry-run"));
}

TEST_F(CliUsage, CommandsThatNeedNoStoreStillTakeOne) {
  folder.write("in.jsonl", orderLine("a", "10:00", "10:00", "1"));
  EXPECT_THAT(succeed({"generate", "-", "--records", "1", "--store", "x.db"}).out,
              HasSubstr("event_id"));
  EXPECT_THAT(succeed({"init", "in.jsonl", "--store", "x.db"}).out, HasSubstr("[fields]"));
  EXPECT_FALSE(exists(folder.path("x.db")));
}

TEST_F(CliUsage, AMisspeltWordNamesTheNearest) {
  expectRefusal(2, {}, "Name a command");
  expectRefusal(2, {"reslts"}, "results");
  expectRefusal(2, {"quarantine", "aprove"}, "approve");
  expectRefusal(2, {"run", "x", "--keepopen"}, "--keep-open");
  expectRefusal(2, {"run", "x", "--set", "lateness.alowed=1m"}, "lateness.allowed");
}

TEST_F(CliUsage, AWrongValueSaysWhatWouldBeRight) {
  makeStore();
  expectRefusal(2, {"results", "--format", "xml"}, "table, csv, json or exact-csv");
  expectRefusal(2, {"results", "--from", "yesterday"}, "--from");
  expectRefusal(2, {"results", "--from", "2026-03-02", "--to", "2026-03-01"}, "later");
  expectRefusal(2, {"results", "--key", "shop=1"}, "tenant and region");
  expectRefusal(2, {"results", "--limit", "many"}, "--limit");
  expectRefusal(2, {"results", "--limit"}, "--limit needs exactly one value");
  expectRefusal(2, {"quarantine", "list", "--reason", "late"}, "too_late");
  expectRefusal(2, {"run", "in.jsonl", "--speed", "0"}, "--speed");
}

TEST_F(CliUsage, ADecisionNeedsAReasonAndAClearScope) {
  makeStore();
  expectRefusal(2, {"quarantine", "approve", "--all"}, "--why");
  expectRefusal(2, {"undo", "1", "--why", " "}, "--why");
  expectRefusal(2, {"quarantine", "reject", "--why", "x"}, "--all");
  expectRefusal(2, {"quarantine", "reject", "1", "--all", "--why", "x"}, "not both");
  expectRefusal(2, {"cutoff", "approve", "--why", "x"}, "--all");
  expectRefusal(2, {"cutoff", "approve", "--all", "--why", "x", "--expect", ""}, "--expect");
}

TEST_F(CliUsage, OnlyRunMakesAStore) {
  expectRefusal(1, {"results"}, "tidemark.db");
  expectRefusal(1, {"recompute"}, "tidemark.db");
  expectRefusal(1, {"run", "absent.jsonl"}, "absent.jsonl");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(CliUsage, StoreMeansTheSameWhereverItStands) {
  makeStore();
  expectRefusal(1, {"--store", "other.db", "quarantine", "list"}, "other.db");
  expectRefusal(1, {"quarantine", "--store", "other.db", "list"}, "other.db");
}

TEST_F(CliUsage, GenerateReplacesAFileOnlyWhenTold) {
  const auto notes = folder.write("notes.txt", "mine");
  expectRefusal(1, {"generate", "notes.txt"}, "--force");
  EXPECT_EQ(contentOf(notes), "mine");
  succeed({"generate", "notes.txt", "--records", "5", "--force"});
  EXPECT_EQ(contentOf(notes), succeed({"generate", "-", "--records", "5"}).out);
}

TEST_F(CliUsage, AClosedPipeIsQuietAndAFullDiskIsNot) {
  makeStore();
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  close(ends[0]);
  EXPECT_EQ(Process(folder, {"results"}, ends[1]).wait().err, "");
  close(ends[1]);

  const int full = open("/dev/full", O_WRONLY | O_CLOEXEC);
  const Outcome outcome = Process(folder, {"results"}, full).wait();
  close(full);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("No space left"));
}

}  // namespace
}  // namespace tidemark::test

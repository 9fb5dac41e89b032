#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Served : public ProgramTest {
 protected:
  void SetUp() override {
    std::ignore = folder.write("in.jsonl", orderLine("old", "08:01", "08:01", "100") +
                                               orderLine("new", "12:00", "12:00", "10") +
                                               orderLine("past", "08:02", "12:01", "30"));
    succeed({"run", "in.jsonl", "--keep-open", "--set", "lateness.cutoff=1h", "--set",
             "approvals.second_person=true"});
    for (const char* name : {"ana", "bo"})
      tokens[name] =
          succeed({"user", "add", name, "--role", "approver", "--users", "users.toml"}).out;
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    server.emplace(folder, Words{"serve", "tidemark.db", "--users", "users.toml", "--listen", "0"},
                   ends[1]);
    close(ends[1]);
    for (char next = 0; read(ends[0], &next, 1) == 1 && next != '\n';) url += next;
    close(ends[0]);
  }

  static void useToken(const std::string& token) {
    setenv("TIDEMARK_TOKEN", token.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): it has one thread
  }

  Outcome as(const std::string& name, Words words) {
    useToken(tokens[name]);
    words.insert(words.end(), {"--store", url + "/tidemark"});
    return attempt(words);
  }

  std::map<std::string, std::string> tokens;
  std::optional<Process> server;
  std::string url;
};

TEST_F(Served, ACommandGivesTheSameOutputAndStatusAsOnTheFile) {
  for (const Words& words : std::vector<Words>{{"results"},
                                               {"revisions", "--format", "csv"},
                                               {"quarantine", "show", "1"},
                                               {"quarantine", "show", "9"},
                                               {"events", "--where", "("},
                                               {"trace", "nobody"},
                                               {"reconcile"},
                                               {"advise", "--set", "lateness.allowed=5m"},
                                               {"cutoff", "approve", "--all", "--dry-run"}}) {
    const Outcome remote = as("ana", words);
    const Outcome local = attempt(words);
    EXPECT_EQ(std::pair(remote.status, remote.out), std::pair(local.status, local.out)) << words[0];
  }
  for (const Words& words : std::vector<Words>{{"run", "in.jsonl"}, {"backup", "b.db"}, {"record"}})
    EXPECT_THAT(as("ana", words).err, HasSubstr("needs the store's file"));
}

TEST_F(Served, ARequestExitsZeroAndWaitsForAnotherApprover) {
  const Outcome asked = as("ana", {"cutoff", "approve", "--all", "--why", "till 4", "--by", "bo"});
  EXPECT_EQ(asked.status, 0);
  EXPECT_THAT(asked.err, HasSubstr("This is request 1"));
  EXPECT_THAT(column("status.unanswered_requests", {"pipelines", "--server", url}),
              ElementsAre("1"));
  EXPECT_EQ(as("ana", {"requests", "approve", "1", "--why", "mine"}).status, 1);
  EXPECT_EQ(as("bo", {"requests", "approve", "1", "--why", "checked"}).status, 0);
  EXPECT_EQ(rows({"audit"}).back().at("approved_by"), "bo");
  EXPECT_EQ(attempt({"run", "in.jsonl", "--set", "approvals.second_person=false"}).status, 2);
}

TEST_F(Served, TheLogHasFailedSignInsAndNoToken) {
  succeed({"user", "remove", "bo", "--users", "users.toml"});
  EXPECT_EQ(as("bo", {"status"}).status, 1);
  EXPECT_THAT(column("name", {"user", "list", "--users", "users.toml"}), ElementsAre("ana"));
  server->signal(SIGTERM);
  const Outcome ended = server->wait();
  EXPECT_EQ(ended.status, 0);
  EXPECT_THAT(ended.err,
              testing::AllOf(HasSubstr("Sign-in from 127.0.0.1 failed"), Not(HasSubstr("tmk_"))));
}

}  // namespace
}  // namespace tidemark::test

#include <gmock/gmock.h>

#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class AdviseTest : public ProgramTest {
 protected:
  // With 5-minute windows, the third order needs a wait of 45 minutes.
  void SetUp() override {
    folder.write("orders.jsonl", orderLine("a", "10:00", "10:01", "10.00") +
                                     orderLine("b", "10:45", "10:46", "5.00") +
                                     orderLine("c", "10:02", "10:47", "5.00") +
                                     orderLine("c", "10:02", "10:48", "5.00"));
  }
};

TEST_F(AdviseTest, PrintsLinesUnderWhichARunCountsEverything) {
  const std::string report = succeed({"advise", "orders.jsonl"}).out;
  EXPECT_THAT(report, HasSubstr("Allow 45m with out_of_orderness 0s."));
  EXPECT_THAT(report, HasSubstr("Warning: The recording is too short to tell"));
  EXPECT_FALSE(exists(folder.path("tidemark.db")));

  const std::size_t lines = report.find("[watermark]");
  folder.write("advised.toml", report.substr(lines, report.find("Warning") - lines));
  succeed({"run", "orders.jsonl", "--config", "advised.toml"});
  EXPECT_THAT(column("quarantined", {"status"}), ElementsAre("0"));
}

TEST_F(AdviseTest, SaysTheSameOfAFileAndOfItsStore) {
  const std::vector<JsonRow> ofFile = rows({"advise", "orders.jsonl"});
  succeed({"run", "orders.jsonl", "--store", "orders.db"});
  EXPECT_EQ(rows({"advise", "--store", "orders.db"}), ofFile);
  EXPECT_EQ(rows({"advise", "orders.db"}), ofFile);
  folder.write("orders.toml", "[source]\nfile = \"orders.jsonl\"\n");
  EXPECT_EQ(rows({"advise", "orders.toml"}), ofFile);
}

TEST_F(AdviseTest, ListsTheValuesAskedForAndThePresentOnes) {
  const Words words{"advise",   "orders.jsonl", "--allowed",          "1h,0s",
                    "--target", "60%",          "--out-of-orderness", "0s"};
  EXPECT_THAT(column("allowed", words), ElementsAre("0s", "1h", "30m"));
  EXPECT_THAT(column("recommended", words), ElementsAre("true", "false", "false"));
  EXPECT_THAT(column("present", words), ElementsAre("false", "false", "true"));
  EXPECT_THAT(column("money_share.quarantined", words), ElementsAre("0.25", "0", "0.25"));
}

TEST_F(AdviseTest, NamesTheOptionThatIsWrong) {
  std::string tooMany = "0s";
  for (int seconds = 1; seconds < 300; ++seconds) tooMany += "," + std::to_string(seconds) + "s";
  for (const Words& wrong : std::vector<Words>{{"--target", "101", "--target takes"},
                                               {"--max-state", "lots", "--max-state must be"},
                                               {"--allowed", "5m,soon", "not \"soon\""},
                                               {"--allowed", tooMany, "Name fewer values"}}) {
    const Outcome outcome = attempt({"advise", "orders.jsonl", wrong[0], wrong[1]});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(wrong[2]));
  }
  EXPECT_EQ(attempt({"advise"}).status, 1);
}

TEST_F(AdviseTest, TheExamplesOfUniqueUsersAndSessionsRun) {
  succeed({"generate", "few.jsonl", "--records", "2000"});
  const auto runExample = [this](const std::string& name) {
    const std::string pipeline = TIDEMARK_EXAMPLES "/" + name + ".toml";
    succeed({"run", "few.jsonl", "--config", pipeline, "--store", name});
    succeed({"verify", "--store", name});
    return rows({"results", "--store", name, "--limit", "1"}).at(0);
  };
  EXPECT_GT(std::stoi(runExample("unique-users").at("distinct")), 0);
  EXPECT_THAT(runExample("sessions").at("key.user_id"), testing::StartsWith("u-"));
}

}  // namespace
}  // namespace tidemark::test

#include <gmock/gmock.h>

#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using AlertsCommand = ProgramTest;

TEST_F(AlertsCommand, ListsSpellsAndSumsUpWhatStatusSays) {
  folder.write("orders.jsonl",
               orderLine("now", "11:00", "11:00", "1") + orderLine("late", "10:00", "11:01", "2"));
  succeed({"run", "orders.jsonl", "--keep-open", "--set", "alerts.recompute_backlog=0", "--set",
           "alerts.free_disk=off"});
  EXPECT_THAT(column("alert", {"alerts", "--firing"}), ElementsAre("recompute_backlog"));
  EXPECT_THAT(column("diagnosis.condition", {"status"}), ElementsAre("not_running"));
  const std::string headline = column("diagnosis.headline", {"status"}).at(0);
  EXPECT_THAT(succeed({"status"}).out,
              AllOf(StartsWith(headline), HasSubstr("Alert: Recompute backlog")));
  EXPECT_THAT(succeed({"alerts", "--summary"}).out, StartsWith("orders: " + headline));

  succeed({"recompute"});
  EXPECT_THAT(succeed({"alerts", "--firing"}).err, HasSubstr("No alert is firing."));
  const JsonRow spell = rows({"alerts"}).at(0);
  EXPECT_EQ(spell.at("state"), "cleared");
  EXPECT_EQ(spell.at("fired_clock"), "2026-03-02T11:01:00.000Z");
  EXPECT_EQ(spell.at("worst"), "1");
}

TEST_F(AlertsCommand, ALimitThatNothingCanPassIsRefused) {
  folder.write("orders.jsonl", orderLine("now", "11:00", "11:00", "1"));
  const Outcome refused = attempt({"run", "orders.jsonl", "--set", "alerts.sink_taken=1"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr(R"(must be 0, or "auto" or "off")"));
  succeed({"run", "orders.jsonl", "--set", "alerts.sink_taken=0"});
}

}  // namespace
}  // namespace tidemark::test

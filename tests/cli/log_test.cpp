#include <gmock/gmock.h>

#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Log : public ProgramTest {
 protected:
  std::string logOfRun(const std::string& level) {
    folder.write("orders.jsonl",
                 orderLine("a", "10:00", "10:00", "1") + "{\"card\":\"4111-secret\"\n");
    return succeed({"run", "orders.jsonl", "--log-level", level}).err;
  }
};

TEST_F(Log, SaysWhatARunDidAndWhenButNeverWhatARecordHeld) {
  EXPECT_THAT(logOfRun("debug"),
              AllOf(ContainsRegex("[0-9]Z info: Reading .*orders.jsonl"),
                    HasSubstr("debug: Committed record 2"),
                    HasSubstr("info: The input ended after 2 records"), Not(HasSubstr("4111"))));
}

TEST_F(Log, CallsARequestARequest) {
  Process run(folder, {"run", "-", "--set", "approvals.second_person=true", "--log-level", "info"});
  run.feed(orderLine("a", "10:00", "10:00", "1"));
  waitUntilRead(1);
  succeed({"set", "approvals.second_person=false", "--why", "in a hurry"});
  EXPECT_THAT(run.wait().err, HasSubstr("info: Decision 1: request by"));
}

TEST_F(Log, LeavesOutWhatIsBelowItsLevel) {
  EXPECT_THAT(logOfRun("warning"), Not(HasSubstr("info:")));
  EXPECT_EQ(attempt({"run", "orders.jsonl", "--log-level", "loud"}).status, 2);
}

}  // namespace
}  // namespace tidemark::test

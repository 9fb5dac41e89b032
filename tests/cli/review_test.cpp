#include <gmock/gmock.h>

#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// At 14:00, the window of 08:00 is past the cutoff and that of 13:00 is closed.
class CliReview : public ProgramTest {
 protected:
  void SetUp() override {
    folder.write("in.jsonl", orderLine("old", "08:01", "08:01", "100") +
                                 orderLine("new", "13:01", "13:01", "10") +
                                 orderLine("now", "14:00", "14:00", "5") +
                                 orderLine("late1", "13:02", "14:01", "1") +
                                 orderLine("late2", "13:03", "14:01", "2", "zenith") +
                                 orderLine("past", "08:02", "14:01", "30") +
                                 orderLine("bad", "13:04", "14:01", R"("seven","total":7)"));
    succeed({"run", "in.jsonl", "--keep-open", "--set", "lateness.cutoff=4h", "--set",
             "recompute.every=off"});
  }

  void TearDown() override {
    succeed({"verify"});
    succeed({"reconcile"});
  }

  [[nodiscard]] std::string sumAt(const std::string& start) const {
    return column("sum", {"results", "--key", "tenant=acme", "--from", "2026-03-02T" + start})
        .at(0);
  }
  [[nodiscard]] std::vector<std::string> eventsThatAre(const std::string& status) const {
    return column("event_id", {"quarantine", "list", "--status", status});
  }
  [[nodiscard]] std::string entryOf(const std::string& eventId) const {
    return column("id", {"quarantine", "list", "--text", eventId}).at(0);
  }
};

TEST_F(CliReview, TheSummaryGroupsWhatIsPending) {
  EXPECT_THAT(column("count", {"quarantine", "summary"}), ElementsAre("2", "1", "1"));
  EXPECT_THAT(succeed({"quarantine"}).out, ContainsRegex("too_late +2 +3.00"));
  EXPECT_THAT(succeed({"quarantine", "show", entryOf("bad")}).out,
              AllOf(HasSubstr(R"("total":7)"), HasSubstr("line 7")));
  EXPECT_EQ(attempt({"quarantine", "show", "99"}).status, 1);
}

TEST_F(CliReview, FiltersNarrowADecisionWhichIsAudited) {
  succeed({"quarantine", "approve", "--reason", "too_late", "--key", "tenant=acme", "--by",
           "on-call", "--why", "ticket 4711"});
  EXPECT_THAT(eventsThatAre("applied"), ElementsAre("late1"));
  const JsonRow record = rows({"audit"}).back();
  EXPECT_EQ(record.at("by"), "on-call");
  EXPECT_EQ(record.at("why"), "ticket 4711");
  EXPECT_THAT(succeed({"audit", record.at("id")}).out, ContainsRegex("10.00 +11.00 +\\+1.00"));
}

TEST_F(CliReview, ATokenBindsTheDecisionToItsPreview) {
  const JsonRow preview = rows({"quarantine", "approve", "--all", "--dry-run"}).at(0);
  EXPECT_EQ(preview.at("changes.0.after.sum"), "11.00");
  EXPECT_THAT(eventsThatAre("applied"), IsEmpty());
  folder.write("more.jsonl", orderLine("late3", "13:04", "14:02", "9000"));
  succeed({"run", "more.jsonl", "--keep-open"});
  for (int repeat = 0; repeat < 2; ++repeat) {
    succeed({"quarantine", "approve", "--all", "--expect", preview.at("token"), "--why", "seen"});
    EXPECT_THAT(eventsThatAre("applied"), ElementsAre("late1", "late2"));
  }
}

TEST_F(CliReview, NamingAnEntryThatCannotBeDecidedChangesNothing) {
  EXPECT_EQ(
      attempt({"quarantine", "approve", entryOf("late1"), entryOf("past"), "--why", "x"}).status,
      1);
  EXPECT_THAT(eventsThatAre("applied"), IsEmpty());
}

TEST_F(CliReview, AProposalIsApprovedAndUndone) {
  const JsonRow proposal = rows({"cutoff", "list"}).at(0);
  EXPECT_EQ(proposal.at("after.sum"), "130.00");
  const JsonRow receipt = rows({"cutoff", "approve", proposal.at("id"), "--why", "x"}).at(0);
  EXPECT_EQ(sumAt("08:00"), "130.00");
  succeed({"undo", receipt.at("id"), "--why", "a mistake"});
  EXPECT_EQ(sumAt("08:00"), "100.00");
  EXPECT_EQ(attempt({"undo", receipt.at("id"), "--why", "again"}).status, 1);
}

TEST_F(CliReview, AnAmendedEntryIsCounted) {
  succeed({"quarantine", "amend", entryOf("bad"), "--payload",
           orderLine("bad", "13:04", "14:01", "7"), "--why", "x"});
  EXPECT_EQ(sumAt("13:00"), "17.00");
}

TEST_F(CliReview, RetryCanChangeThePipelineFirst) {
  succeed({"quarantine", "retry", "--reason", "invalid", "--set", "fields.amount=total", "--why",
           "renamed"});
  EXPECT_EQ(sumAt("13:00"), "17.00");
}

TEST_F(CliReview, RecomputeNeedsNoReasonAndLeavesOutWhatWasRejected) {
  succeed({"quarantine", "reject", entryOf("late2"), "--why", "a test order"});
  succeed({"recompute"});
  EXPECT_THAT(eventsThatAre("applied"), ElementsAre("late1"));
}

TEST_F(CliReview, TraceFindsCountedAndHeldEvents) {
  EXPECT_THAT(succeed({"trace", "old"}).out, HasSubstr("on_time"));
  EXPECT_THAT(column("reason", {"trace", "past"}), ElementsAre("past_cutoff"));
  EXPECT_EQ(attempt({"trace", "status"}).status, 1);
}

TEST_F(CliReview, ReconcileFailsOnlyForWhatIsUnexplained) {
  const auto against = [&](const std::string& totals) {
    folder.write("theirs.csv",
                 "window_start,tenant,region,count,sum\n"
                 "2026-03-02T08:00:00Z,acme,eu," +
                     totals + "\n");
    return attempt({"reconcile", "--against", "theirs.csv", "--to", "2026-03-02T09:00"});
  };
  EXPECT_EQ(against("2,130").status, 0);
  const Outcome wrong = against("3,142.50");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out, ContainsRegex("Unexplained +1 +12.50"));
}

TEST_F(CliReview, DecidesWhileAnotherProcessRunsTheEngine) {
  Process engine(folder, {"run", "-", "--keep-open"});
  engine.feed(orderLine("late3", "13:04", "14:02", "4"));
  waitUntilRead(8);
  succeed({"quarantine", "approve", "--reason", "too_late", "--why", "live"});
  EXPECT_EQ(sumAt("13:00"), "15.00");
  engine.feed(orderLine("late3", "13:04", "14:03", "4"));
  EXPECT_EQ(engine.wait().status, 0);
  EXPECT_THAT(column("duplicate", {"status"}), ElementsAre("1"));
}

TEST_F(CliReview, TheReportSaysWhatChangedAndKeepsTextAsText) {
  succeed({"quarantine", "approve", "--where", "tenant = 'acme'", "--by", "<i>ana", "--why",
           "<script>1</script>"});
  succeed({"report", "day.html", "--from", "2026-03-02", "--to", "2026-03-03", "--zone",
           "Europe/Paris"});
  EXPECT_THAT(contentOf(folder.path("day.html")),
              AllOf(HasSubstr("orders: 2 Mar 2026<"), HasSubstr("Europe/Paris"),
                    HasSubstr(">+1.00<"), HasSubstr("&lt;i&gt;ana"), HasSubstr("late1"),
                    HasSubstr("Need a named approval"), testing::Not(HasSubstr("<script"))));
  EXPECT_EQ(attempt({"report", "tidemark.db", "--from", "2026-03-02", "--to", "2026-03-03"}).status,
            2);
}

TEST_F(CliReview, AnEmptyFilterMatchesNothingRatherThanEverything) {
  EXPECT_EQ(attempt({"exclude", "--where", "", "--why", "x"}).status, 2);
  EXPECT_EQ(attempt({"quarantine", "reject", "--where", " ", "--why", "x"}).status, 2);
  EXPECT_THAT(column("event_id", {"events", "--where", "amount >= 10"}), ElementsAre("old", "new"));
}

TEST_F(CliReview, SetAndCheckSayWhatAShorterCutoffWouldSettle) {
  const std::string settles = "settles 1 result";
  EXPECT_THAT(succeed({"set", "lateness.cutoff=30m", "--dry-run"}).out, HasSubstr(settles));
  folder.write("short.toml", "[lateness]\ncutoff = \"30m\"\n[recompute]\nevery = \"off\"\n");
  EXPECT_THAT(succeed({"check", "short.toml"}).out, HasSubstr(settles));
  folder.write("wrong.toml", "[window]\nsize = \"1h\"\n");
  EXPECT_EQ(attempt({"check", "wrong.toml"}).status, 2);
  EXPECT_THAT(rows({"audit"}), IsEmpty());
  succeed({"set", "lateness.cutoff=30m", "--why", "month end"});
  EXPECT_THAT(column("action", {"audit"}), ElementsAre("pipeline_change"));
}

TEST_F(CliReview, CheckTriesANewPipelineOnItsFirstRecords) {
  folder.write("new.toml", "[source]\nfile = \"in.jsonl\"\n[fields]\nkeys = [\"shop\"]\n");
  EXPECT_EQ(attempt({"check", "new.toml", "--store", "new.db"}).status, 2);
  folder.write("new.toml", "[source]\nfile = \"in.jsonl\"\n");
  succeed({"check", "new.toml", "--store", "new.db"});
  EXPECT_FALSE(exists(folder.path("new.db")));
}

}  // namespace
}  // namespace tidemark::test

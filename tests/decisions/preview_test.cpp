#include "engine/base/error.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

struct PreviewCase {
  Action action = Action::Approve;
  bool running = false;

  friend std::ostream& operator<<(std::ostream& out, const PreviewCase& shown) {
    return out << nameOf(shown.action) << (shown.running ? "_running" : "_stopped");
  }
};

std::vector<PreviewCase> everyDecisionRunningAndStopped() {
  std::vector<PreviewCase> cases;
  for (int action = 0; action <= static_cast<int>(Action::Undo); ++action) {
    for (const bool running : {false, true}) cases.push_back({Action(action), running});
  }
  return cases;
}

// What holds for every decision. The store has something for each of them to do.
class EveryDecision : public testing::TestWithParam<PreviewCase> {
 protected:
  void SetUp() override {
    run.at("10:00").receive({"settled", "10:00", 1000});
    run.at("12:00").receive({"closed", "12:00", 100});
    run.reach("13:00");
    run.receive({"approved", "12:01", 7});
    const AuditId approval = run.decide({.action = Action::Approve}).id;
    receiveOneOfEach("first");
    decision = {.action = GetParam().action, .by = "day-shift", .why = "an outage"};
    if (decision.action == Action::Undo) decision.undoes = approval;
    if (decision.action == Action::Retry) decision.settings = {"fields.v2.amount=total"};
    if (decision.action == Action::Amend) {
      decision.entries = {run.entryOf("first late")};
      decision.payload = payloadOf({"first late", "12:07", 9});
    }
    run.news();
    entriesBefore = run.entries();
    settle();
  }
  void TearDown() override { EXPECT_THAT(run.faults(), IsEmpty()); }

  void receiveOneOfEach(const std::string& name) {
    run.receive({name + " late", "12:01", 1});
    run.receive({name + " old", "10:01", 2});
    run.receiveLine(R"({"schema_version":2,"event_time":"2026-03-02T12:01Z","shop":"b","total":4,)"
                    R"("event_id":")" +
                    name + R"( renamed"})");
  }
  void settle() {
    if (!GetParam().running) run.stop();
  }
  void expectNothingChanged() {
    EXPECT_THAT(run.news(), IsEmpty());
    EXPECT_EQ(run.entries(), entriesBefore);
    EXPECT_EQ(run.client().countAudit({}), 1);
  }

  Driver run;
  Decision decision;
  Lines entriesBefore;
};

INSTANTIATE_TEST_SUITE_P(, EveryDecision, testing::ValuesIn(everyDecisionRunningAndStopped()),
                         testing::PrintToStringParamName());

TEST_P(EveryDecision, DoesWhatItsPreviewShowedOnceAndLeavesLaterEntries) {
  const Preview preview = run.client().preview(decision);
  EXPECT_FALSE(preview.effect.changesNothing());
  expectNothingChanged();

  receiveOneOfEach("later");
  settle();
  decision.expect = preview.token;
  const AuditRecord receipt = run.decide(decision);
  EXPECT_EQ(describeEffect(receipt.effect), describeEffect(preview.effect));
  EXPECT_EQ(spell(run.client().changesOf(receipt.id)), spell(preview.changes));
  for (const ResultChange& change : preview.changes) {
    EXPECT_EQ(spell(run.client().history(change.windowKey).back().totals), spell(change.after));
  }
  EXPECT_EQ(std::ssize(run.news()), preview.effect.revisions);
  EXPECT_EQ(run.client().countEntries({.status = EntryStatus::Pending, .after = preview.lastEntry}),
            3);

  EXPECT_EQ(run.decide(decision).id, receipt.id);
  EXPECT_THAT(run.news(), IsEmpty());
}

TEST_P(EveryDecision, TellsTheSecondOperatorWhoWasFirst) {
  decision.expect = run.client().preview(decision).token;
  Decision rival = decision;
  rival.by = "night-shift";
  run.decide(rival);
  run.news();
  EXPECT_THAT(run.refusalOf(decision), HasSubstr("night-shift was first"));
  EXPECT_THAT(run.news(), IsEmpty());
}

// With the engine running, the last of these cancellations takes a request back from the spool.
TEST_P(EveryDecision, CanBeCancelledAtEachReportOfProgress) {
  for (int cancelAt = 1, applying = 0; applying < (GetParam().running ? 2 : 1); ++cancelAt) {
    int reports = 0;
    applying = 0;
    const Progress cancel = [&](std::string_view stage, double) {
      if (stage == "Applying") ++applying;
      if (++reports == cancelAt) throw Cancelled();
    };
    ASSERT_THROW(run.client().decide(decision, cancel), Cancelled);
  }
  expectNothingChanged();
  EXPECT_FALSE(run.decide(decision).effect.changesNothing());
}

TEST(PreviewToken, IsRefusedOnceTheWindowHasPassedTheCutoff) {
  Driver run;
  run.reach("12:00");
  run.receive({"x", "10:00"});
  const std::string token = run.client().preview({}).token;
  run.reach("12:05");
  EXPECT_THAT(run.refusalOf({.expect = token}), HasSubstr("Preview it again"));
  EXPECT_THAT(run.news(), IsEmpty());
}

TEST(PreviewToken, IsGoodOnlyForItsOwnAction) {
  Driver run;
  run.reach("12:00");
  run.receive({"x", "10:00"});
  const std::string token = run.client().preview({}).token;
  EXPECT_THAT(run.refusalOf({.action = Action::Reject, .expect = token}),
              HasSubstr("Preview it again"));
  EXPECT_THROW(run.decide({.expect = "yes"}), UsageError);
}

TEST(PreviewToken, SaysSoIfTheScheduleWasFirst) {
  Driver run({"recompute.every=1h"});
  run.reach("10:40");
  run.receive({"x", "10:00"});
  const std::string token = run.client().preview({.action = Action::Reject}).token;
  run.reach("11:00");
  EXPECT_THAT(run.refusalOf({.action = Action::Reject, .expect = token}),
              HasSubstr("The scheduled recompute was first"));
}

}  // namespace
}  // namespace tidemark::test

#include "engine/base/error.h"
#include "engine/base/login_name.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

// At 13:00 the window of 10:00 is past the cutoff, and that of 12:00 is closed.
class Decisions : public testing::Test {
 protected:
  void SetUp() override {
    run.at("10:00").receive({"settled", "10:00", 1000});
    run.at("12:00").receive({"closed", "12:00", 100});
    run.reach("13:00");
    run.news();
  }
  void TearDown() override { EXPECT_THAT(run.faults(), IsEmpty()); }

  Decision on(Action action, const Lines& eventIds) {
    Decision decision{.action = action};
    for (const std::string& id : eventIds) decision.entries.push_back(run.entryOf(id));
    return decision;
  }
  Decision amend(const std::string& eventId, const Event& corrected) {
    return {.action = Action::Amend,
            .entries = {run.entryOf(eventId)},
            .payload = payloadOf(corrected)};
  }
  static Decision undo(const AuditRecord& record) {
    return {.action = Action::Undo, .undoes = record.id};
  }
  // The pipeline looks for "amount", and this has "total".
  void receiveRenamed(const Event& event) {
    std::string line = payloadOf(event);
    EXPECT_EQ(run.receiveLine(line.replace(line.find("amount"), 6, "total")), "invalid");
  }

  Driver run;
};

TEST_F(Decisions, ApprovingWritesOneRevisionForEachPaneAndIsAudited) {
  run.receive({"x", "12:01", 1});
  run.receive({"y", "12:02", 2});
  run.receive({"z", "12:02", 4, "b"});
  const AuditRecord receipt = run.decide({.by = "on-call", .why = "an outage"});
  EXPECT_THAT(run.news(), ElementsAre("12:00-12:05 a #3 recompute 3 for 103.00 at 13:00",
                                      "12:00-12:05 b #1 recompute 1 for 4.00 at 13:00"));
  const AuditRecord logged = run.client().auditRecord(receipt.id);
  EXPECT_EQ(logged.by, "on-call");
  EXPECT_EQ(logged.why, "an outage");
  EXPECT_EQ(logged.entries, "1-3");
  EXPECT_EQ(spell(logged.effect.applied), "3 for 7.00");
  EXPECT_EQ(run.watermark(), "13:00");
}

TEST_F(Decisions, AllSkipsWhatItCannotDecideAndNamingItChangesNothing) {
  run.receive({"late", "12:01"});
  run.receive({"old", "10:01"});
  run.receive({"fast", "14:00"});
  run.receive({"closed", "12:00", 7});
  receiveRenamed({"bad", "12:01"});
  for (const char* id : {"old", "fast", "closed", "bad"}) {
    EXPECT_THAT(run.refusalOf(on(Action::Approve, {"late", id})), HasSubstr("Nothing was changed"));
  }
  EXPECT_THAT(run.refusalOf({.entries = {1, 99}}), HasSubstr("no entry 99"));
  EXPECT_THAT(run.news(), IsEmpty());
  EXPECT_EQ(run.client().countAudit({}), 0);

  const Effect effect = run.decide({.action = Action::Approve}).effect;
  EXPECT_EQ(effect.applied.count, 1);
  EXPECT_EQ(effect.skippedCount(), 4);
}

TEST_F(Decisions, OnlyARecomputeNeedsNoReason) {
  run.stop();
  EXPECT_THROW(run.client().decide({.action = Action::Reject, .why = " "}), UsageError);
  EXPECT_EQ(run.client().decide({.action = Action::Recompute}).by, loginName());
}

TEST_F(Decisions, AFutureEntryCanBeApprovedOnceItsTimeHasCome) {
  run.receive({"fast", "14:00", 5});
  run.reach("13:54:59.999");
  EXPECT_THAT(run.refusalOf(on(Action::Approve, {"fast"})), HasSubstr("ahead of the clock"));
  run.reach("13:55");
  const AuditId approval = run.decide(on(Action::Approve, {"fast"})).id;
  EXPECT_EQ(run.watermark(), "13:55");
  run.stop();
  EXPECT_EQ(run.receive({"fast", "14:00", 5}), "duplicate");
  run.reach("14:05");
  EXPECT_THAT(run.news(), ElementsAre("14:00-14:05 a #1 on_time 1 for 5.00 at 14:05"));
  EXPECT_EQ(run.revisions().back().decision, approval);
}

TEST_F(Decisions, AFutureEntryPassesTheDuplicateCheckAndTheCutoff) {
  for (const char* id : {"resent", "twice", "twice", "changed"}) run.receive({id, "14:00"});
  run.at("14:00").receive({"resent", "14:00"});
  run.receive({"changed", "14:00", 2});
  run.reach("16:05");
  run.decide({.action = Action::Approve});
  EXPECT_THAT(run.entries(), ElementsAre("resent future rejected", "twice past_cutoff pending",
                                         "twice future rejected", "changed conflict pending"));
}

TEST_F(Decisions, ARejectedEntryStaysOutAndItsIdStaysKnown) {
  run.receive({"x", "12:01"});
  run.decide(on(Action::Reject, {"x"}));
  EXPECT_EQ(run.receive({"x", "12:01"}), "duplicate");
  run.decide({.action = Action::Recompute});
  EXPECT_THAT(run.news(), IsEmpty());
  EXPECT_EQ(run.client().entry(1).payload, payloadOf({"x", "12:01"}));
}

TEST_F(Decisions, ARetrySendsEachEntryWhereItsTimeAndIdBelong) {
  receiveRenamed({"open", "13:00", 1});
  receiveRenamed({"late", "12:01", 2});
  receiveRenamed({"old", "10:01", 4});
  receiveRenamed({"fast", "14:00", 8});
  receiveRenamed({"closed", "12:00", 100});
  run.receiveLine("garbage");
  const FateCounts fates = run.health().activity.fates;
  EXPECT_EQ(run.decide({.action = Action::Retry}).effect.skippedCount(), 6);
  run.decide({.action = Action::Retry, .settings = {"fields.amount=total"}});
  EXPECT_THAT(run.entries(),
              ElementsAre("open invalid applied", "late invalid applied", "old past_cutoff pending",
                          "fast future pending", "closed invalid rejected", "? invalid pending"));
  EXPECT_THAT(run.news(), ElementsAre("12:00-12:05 a #3 recompute 2 for 102.00 at 13:00"));
  EXPECT_EQ(run.health().activity.fates, fates);
  EXPECT_EQ(run.client().status().pipeline.fields.amount, "total");
}

TEST_F(Decisions, ARefusedRetryLeavesThePipelineAsItWas) {
  run.receiveLine("garbage");
  EXPECT_THAT(
      run.refusalOf({.action = Action::Retry, .entries = {1}, .settings = {"fields.amount=total"}}),
      HasSubstr("still invalid"));
  EXPECT_EQ(run.client().status().pipeline.fields.amount, "amount");
}

TEST_F(Decisions, AnAmendmentKeepsBothPayloadsAndMayMoveTheEvent) {
  run.receive({"x", "10:01", 1});
  run.decide(amend("x", {"x", "12:01", 2, "b"}));
  EXPECT_THAT(run.news(), ElementsAre("12:00-12:05 b #1 recompute 1 for 2.00 at 13:00"));
  const Entry entry = run.client().entry(1);
  EXPECT_EQ(entry.payload, payloadOf({"x", "10:01", 1}));
  EXPECT_EQ(entry.amendedPayload, payloadOf({"x", "12:01", 2, "b"}));
  EXPECT_THAT(run.proposals(), IsEmpty());
  EXPECT_EQ(run.receive({"x", "12:01", 2, "b"}), "duplicate");
  EXPECT_EQ(run.receive({"x", "10:01", 1}), "duplicate");
}

TEST_F(Decisions, AnAmendmentCannotSlipPastTheCutoffOrTheDuplicateCheck) {
  run.receive({"x", "12:01"});
  run.receive({"y", "12:01"});
  run.decide(amend("x", {"x", "10:01"}));
  EXPECT_THAT(run.refusalOf(amend("y", {"closed", "12:00", 7})), HasSubstr("conflict"));
  run.decide(amend("y", {"closed", "12:00", 100}));
  EXPECT_THAT(run.entries(), ElementsAre("x past_cutoff pending", "closed too_late rejected"));
  EXPECT_THAT(run.news(), IsEmpty());
}

TEST_F(Decisions, AConflictIsCountedOnceItHasAnIdOfItsOwn) {
  run.receive({"closed", "12:00", 7});
  run.decide(amend("closed", {"closed-2", "12:00", 7}));
  EXPECT_THAT(run.news(), ElementsAre("12:00-12:05 a #3 recompute 2 for 107.00 at 13:00"));
}

TEST_F(Decisions, AnExpiredEntryCanOnlyBeRejected) {
  run.change({"store.retention=5h"});
  EXPECT_EQ(run.receive({"x", "07:00"}), "expired");
  EXPECT_THAT(run.refusalOf(on(Action::Approve, {"x"})), HasSubstr("expired"));
  EXPECT_THAT(run.refusalOf(amend("x", {"x", "12:00"})), HasSubstr("expired"));
  EXPECT_THAT(run.proposals(), IsEmpty());
  run.decide(on(Action::Reject, {"x"}));
  EXPECT_THAT(run.entries(), ElementsAre("x expired rejected"));
}

TEST_F(Decisions, EntriesPastTheCutoffFormOneProposalForEachPane) {
  run.receive({"overdue", "12:01", 1});
  run.reach("14:05");
  run.receive({"old", "12:02", 2});
  run.receive({"other", "12:02", 4, "b"});
  run.decide({.action = Action::Recompute});
  run.decide({.action = Action::Approve});
  EXPECT_THAT(run.news(), IsEmpty());

  const std::vector<Proposal> proposals = run.proposals();
  ASSERT_EQ(proposals.size(), 2U);
  EXPECT_EQ(spell(proposals[0].before), "1 for 100.00");
  EXPECT_EQ(spell(proposals[0].after), "3 for 103.00");
  run.decide({.action = Action::CutoffApprove, .proposals = {proposals[0].id}});
  run.decide({.action = Action::CutoffReject, .proposals = {proposals[1].id}});
  EXPECT_THAT(run.news(), ElementsAre("12:00-12:05 a #3 approved 3 for 103.00 at 14:05"));
  EXPECT_THAT(run.entries(), ElementsAre("overdue too_late applied", "old past_cutoff applied",
                                         "other past_cutoff rejected"));
}

TEST_F(Decisions, AProposalWhoseEntriesChangedHasANewIdAndTheOldIsRefused) {
  run.receive({"x", "10:01"});
  const std::string listed = run.proposals().at(0).id;
  run.stop();
  run.receive({"elsewhere", "10:06"});
  EXPECT_EQ(run.proposals().at(0).id, listed);
  run.receive({"y", "10:01", 5000});
  EXPECT_THAT(run.refusalOf({.action = Action::CutoffApprove, .proposals = {listed}}),
              AllOf(HasSubstr("stale"), HasSubstr(run.proposals().at(0).id)));
  EXPECT_THAT(run.news(), IsEmpty());
}

TEST_F(Decisions, ARecomputeKeepsToItsRangeAndASecondWritesNothing) {
  run.receive({"inside", "12:04:59.999"});
  run.receive({"outside", "12:05"});
  const Decision recompute{.action = Action::Recompute,
                           .windows = {Moment("12:01").time, Moment("12:02").time}};
  run.decide(recompute);
  run.decide(recompute);
  EXPECT_THAT(run.news(), ElementsAre("12:00-12:05 a #3 recompute 2 for 101.00 at 13:00"));
}

TEST_F(Decisions, AnUndoRejectsWhatWasAppliedAndWorksOnce) {
  run.receive({"x", "12:01"});
  const AuditRecord approval = run.decide({.action = Action::Approve});
  const AuditRecord reversal = run.decide(undo(approval));
  EXPECT_THAT(run.news(), ElementsAre("12:00-12:05 a #3 recompute 2 for 101.00 at 13:00",
                                      "12:00-12:05 a #4 recompute 1 for 100.00 at 13:00"));
  EXPECT_THAT(run.entries(), ElementsAre("x too_late rejected"));
  EXPECT_EQ(run.client().auditRecord(approval.id).undoneBy, reversal.id);
  EXPECT_THAT(run.refusalOf(undo(approval)), HasSubstr("already"));
  EXPECT_THAT(run.refusalOf(undo({.id = 99})), HasSubstr("no decision 99"));
}

TEST_F(Decisions, AnUndoReopensWhatWasRejected) {
  run.receive({"x", "12:01"});
  run.decide(undo(run.decide({.action = Action::Reject})));
  EXPECT_THAT(run.entries(), ElementsAre("x too_late pending"));
  EXPECT_EQ(run.health().backlog.totals.count, 1);
  EXPECT_THAT(run.news(), IsEmpty());
}

TEST_F(Decisions, AnAmendedConflictThatIsReopenedCanBeApproved) {
  run.receive({"x", "12:50", 1});
  run.receive({"x", "12:50", 2});
  const AuditRecord amendment = run.decide(
      {.action = Action::Amend, .entries = {1}, .payload = payloadOf({"y", "12:50", 2})});
  run.decide(undo(run.decide(undo(amendment))));
  EXPECT_THAT(run.entries(), ElementsAre("y future pending"));
  EXPECT_THAT(run.faults(), IsEmpty());
  EXPECT_EQ(spell(run.decide({.action = Action::Approve}).effect.applied), "1 for 2.00");
}

TEST_F(Decisions, AnUndoPastTheCutoffIsItselfTheApproval) {
  run.receive({"x", "12:01"});
  const AuditRecord approval = run.decide({.action = Action::Approve});
  run.reach("15:00");
  run.news();
  run.decide(undo(approval));
  EXPECT_THAT(run.news(), ElementsAre("12:00-12:05 a #4 approved 1 for 100.00 at 15:00"));
}

TEST_F(Decisions, AnUndoInAnOpenWindowLeavesNoTraceInTheResults) {
  run.receive({"fast", "13:30"});
  run.reach("13:30");
  run.decide(undo(run.decide({.action = Action::Approve})));
  run.endInput();
  EXPECT_THAT(run.news(), IsEmpty());
}

}  // namespace
}  // namespace tidemark::test

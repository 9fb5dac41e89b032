#include "engine/base/login_name.h"
#include "engine/config/pipeline_file.h"
#include "engine/remote/wire_types.h"
#include "tests/server/team_fixture.h"

namespace tidemark::test {
namespace {

using Rights = TeamTest;

TEST_F(Rights, AViewerSeesEntriesWithoutTheirPayloads) {
  const auto seenBy = [](const Client& client) {
    std::string all = wireLine("status", client.status());
    client.entries({}, {}, {}, [&](const Entry& entry) { all += wireLine("entry", entry); });
    return all + wireLine("one", client.entry(3)) + wireLine("late", client.trace("late")) +
           wireLine("bad", client.trace("bad"));
  };
  EXPECT_THAT(seenBy(viewer()),
              testing::AllOf(HasSubstr("too_late"), testing::Not(HasSubstr("s3cret"))));
  EXPECT_THAT(seenBy(onCall()), HasSubstr("s3cret"));
}

TEST_F(Rights, AViewerCannotAskWhatIsInAPayload) {
  EXPECT_THROW(std::ignore = viewer().countEntries({.text = "s3cret"}), Forbidden);
  EXPECT_THROW(std::ignore = viewer().groups({.where = "user LIKE 's%'"}), Forbidden);
  EXPECT_THROW(std::ignore = viewer().entryBreakdown({}, {"user"}), Forbidden);
  EXPECT_THROW(viewer().events({}, -1, [](const CountedEvent&) {}), Forbidden);
  EXPECT_THROW(std::ignore = viewer().preview({.action = Action::Retry}), Forbidden);
  const Pipeline stored = viewer().status().pipeline;
  const auto analyse = [&](const std::string& change) {
    return viewer().analyseLateness(withOverrides(stored, {change}), {}).recording.records;
  };
  EXPECT_THROW(analyse("fields.filter=user LIKE 's%'"), Forbidden);
  EXPECT_EQ(analyse("lateness.allowed=1h"), 6);
}

TEST_F(Rights, ADecisionIsSignedByTheToken) {
  EXPECT_EQ(outcomeOf(viewer(), {}), "forbidden");
  EXPECT_EQ(decide(onCall(), {.by = "ana", .signedInAs = Role::Approver}).by, "op");
}

TEST_F(Rights, GoByWhatADecisionWouldChange) {
  for (const bool isRunning : {true, false}) {
    if (!isRunning) run.stop();
    EXPECT_EQ(outcomeOf(onCall(), {.action = Action::CutoffApprove}), "forbidden");
    EXPECT_EQ(outcomeOf(onCall(), {.action = Action::Exclude, .eventIds = {"old"}}), "forbidden");
    EXPECT_EQ(outcomeOf(onCall(), setting("lateness.allowed=1h")), "forbidden");
    EXPECT_EQ(outcomeOf(onCall(), {.action = Action::Retry, .settings = {"fields.amount=user"}}),
              "forbidden");
  }
  EXPECT_EQ(onCall().preview({.action = Action::CutoffApprove}).clearance.role, Role::Approver);
  EXPECT_EQ(outcomeOf(onCall(), {.action = Action::Exclude, .eventIds = {"new"}}), "done");
  EXPECT_EQ(outcomeOf(onCall(), {.action = Action::Silence, .silenceFor = std::chrono::hours(1)}),
            "done");
  const AuditId approval = decide(ana(), {.action = Action::CutoffApprove}).id;
  EXPECT_EQ(outcomeOf(onCall(), {.action = Action::Undo, .undoes = approval}), "forbidden");
  EXPECT_EQ(outcomeOf(onCall(), {.action = Action::Reopen, .entries = {run.entryOf("past")}}),
            "forbidden");
}

TEST_F(Rights, AnOperatorsOwnDecisionIsBeyondThemOnceItIsPastTheCutoff) {
  const Decision undo{.action = Action::Undo, .undoes = decide(onCall(), {}).id};
  EXPECT_EQ(onCall().preview(undo).clearance.role, Role::Operator);
  run.reach("14:00");
  EXPECT_EQ(outcomeOf(onCall(), undo), "forbidden");
}

TEST_F(Rights, NobodyChangesTheSourceOrTheSink) {
  for (const char* change :
       {"source.kafka.client.id=x", "source.file=other.jsonl", "source.schema=a.avsc"})
    EXPECT_EQ(outcomeOf(ana(), setting(change)), "forbidden") << change;
}

TEST_F(Rights, NobodyReadsTheServersEnvironment) {
  const std::string toml = "[source]\nbrokers = \"127.0.0.1:1\"\ntopic = \"${PATH}\"";
  const auto isSealed = testing::ThrowsMessage<UsageError>(HasSubstr("a server does not read"));
  EXPECT_THAT([&] { std::ignore = ana().checkPipeline(toml, "p.toml"); }, isSealed);
  EXPECT_THAT([&] { std::ignore = ana().preview(setting("sink.topic=${PATH}")); }, isSealed);
}

class SecondPerson : public TeamTest {
 protected:
  SecondPerson() : TeamTest({"approvals.second_person=true"}) {}

  AuditId ask(const Decision& decision) {
    const std::string before = settled();
    const AuditRecord receipt = decide(ana(), decision);
    EXPECT_EQ(receipt.action, Action::Request);
    EXPECT_EQ(settled(), before);
    return receipt.id;
  }
  static Decision approval(AuditId id) { return {.action = Action::ApproveRequest, .request = id}; }
  RequestStatus latest() { return viewer().requests().back().status; }
};

TEST_F(SecondPerson, ItTakesAnotherApprover) {
  const AuditId id = ask({.action = Action::CutoffApprove, .why = "till 4"});
  EXPECT_EQ(run.client().status().unansweredRequests, 1);
  EXPECT_EQ(outcomeOf(ana(), approval(id)), "forbidden");
  EXPECT_EQ(outcomeOf(onCall(), approval(id)), "forbidden");
  EXPECT_EQ(bo().preview(approval(id)).changes.at(0).after.sum, whole(130));
  const AuditRecord receipt = decide(bo(), approval(id));
  EXPECT_EQ(describeDeciders(receipt) + ": " + receipt.why, "ana, approved by bo: till 4");
  EXPECT_THAT(settled(), HasSubstr("130.00"));
  EXPECT_EQ(latest(), RequestStatus::Approved);
  EXPECT_EQ(outcomeOf(bo(), approval(id)), "refused");
  EXPECT_EQ(run.client().status().unansweredRequests, 0);
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST_F(SecondPerson, OnlyWhatWasAskedForIsApplied) {
  const AuditId id = ask({.action = Action::CutoffApprove});
  run.receive({"later", "08:03", 5000});
  decide(bo(), approval(id));
  EXPECT_THAT(settled(), HasSubstr("130.00"));
}

TEST_F(SecondPerson, ARequestIsStaleOnceItsValueHasChanged) {
  const AuditId first = ask({.action = Action::CutoffApprove});
  const AuditId second = ask({.action = Action::Exclude, .eventIds = {"old"}});
  decide(bo(), approval(first));
  EXPECT_EQ(latest(), RequestStatus::Stale);
  EXPECT_THAT([&] { decide(bo(), approval(second)); },
              testing::ThrowsMessage<Refusal>(HasSubstr("is stale")));
  decide(bo(), {.action = Action::DeclineRequest, .request = second});
  EXPECT_EQ(latest(), RequestStatus::Declined);
  EXPECT_THAT(settled(), HasSubstr("130.00"));
}

TEST_F(SecondPerson, OnePersonCannotWeakenIt) {
  ask(setting("lateness.cutoff=99h"));
  const AuditId off = ask(setting("approvals.second_person=false"));
  EXPECT_THROW(run.change({"approvals.second_person=false"}), UsageError);
  EXPECT_THROW(run.change({"lateness.cutoff=99h"}), UsageError);
  EXPECT_EQ(decide(bo(), approval(off)).approvedBy, "bo");
  EXPECT_EQ(decide(ana(), {.action = Action::CutoffApprove}).action, Action::CutoffApprove);
}

TEST_F(SecondPerson, WhatIsBeforeTheCutoffNeedsNone) {
  EXPECT_EQ(decide(onCall(), {}).effect.applied.count, 1);
  EXPECT_EQ(decide(ana(), setting("lateness.cutoff=90m")).action, Action::PipelineChange);
  EXPECT_EQ(outcomeOf(onCall(), {.action = Action::CutoffApprove}), "forbidden");
}

TEST_F(SecondPerson, OnTheFileThePersonIsTheLoginName) {
  const AuditRecord asked = run.decide({.action = Action::CutoffApprove, .by = "ana"});
  EXPECT_EQ(asked.by, loginName());
  Decision answer = approval(asked.id);
  answer.by = "bo";
  EXPECT_THAT(run.refusalOf(answer), HasSubstr("another approver"));
}

}  // namespace
}  // namespace tidemark::test

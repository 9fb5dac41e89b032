#include "tests/flink/followed_job.h"

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::ThrowsMessage;

std::string misspelt(std::string payload) {
  return payload.replace(payload.find("amount"), 6, "amuont");
}

class DecidingOnFlink : public testing::Test {
 protected:
  void answer(const std::vector<IdAnswer>& answers) {
    const std::vector<IdCheck> checks = store.checks();
    ASSERT_THAT(checks, SizeIs(answers.size()));
    for (std::size_t at = 0; at < checks.size(); ++at) job.check(checks[at], answers[at]);
    store.take(job.checkpoint());
  }

  [[nodiscard]] Texts measures() const {
    const Pipeline pipeline = store.client().pipeline();
    const Totals totals = store.onlyResult().latest.totals;
    Texts all;
    for (std::size_t at = 0; const Measure& measure : pipeline.measures)
      all.push_back(measureText(measure, totals.measure(at++)).value_or("null"));
    return all;
  }

  FollowingStore store{{"measures.average=avg(amount)", "measures.largest=max(amount)"}};
  BareSubtask job{store.plan()};
};

TEST_F(DecidingOnFlink, ApprovalsAndUndoNeedNoJob) {
  job.read(order("a", "10:00", "5"), "10:00");
  job.reach("11:00");
  job.read(order("b", "10:00", "9"), "11:00");
  store.take(job.checkpoint());

  const AuditRecord approval = store.decide({.action = Action::Approve});
  EXPECT_THAT(store.checks(), IsEmpty());
  EXPECT_EQ(store.revisions().back(), "10:00 a recompute 2 14.00");
  EXPECT_THAT(measures(), ElementsAre("7.00", "9.00"));
  store.decide({.action = Action::Undo, .undoes = approval.id});
  EXPECT_THAT(measures(), ElementsAre("5.00", "5.00"));
}

TEST_F(DecidingOnFlink, ARecomputeDoesNotRebuildFromAJournalThatIsNotThere) {
  job.read(order("a", "10:00", "5"), "10:00");
  job.reach("11:00");
  store.take(job.checkpoint());
  EXPECT_TRUE(store.decide({.action = Action::Recompute}).effect.changesNothing());
  EXPECT_EQ(store.revisions().back(), "10:00 a final 1 5.00");
}

TEST_F(DecidingOnFlink, ARetryWaitsForEveryAnswerAndThenFollowsEach) {
  for (const std::string id : {"new", "copy", "other", "old"})
    job.read(misspelt(order(id, "10:00")), "10:00");
  job.reach("11:00");
  store.take(job.checkpoint());

  const Decision retry{.action = Action::Retry, .settings = {"fields.amount=amuont"}};
  EXPECT_THAT(store.client().preview(retry).note, HasSubstr("The job checks the ids first"));
  const AuditRecord sent = store.decide(retry);
  EXPECT_EQ(sent.action, Action::SentToJob);
  EXPECT_EQ(store.report().unanswered, 4);
  EXPECT_THAT([&] { store.decide({.action = Action::Undo, .undoes = sent.id}); },
              ThrowsMessage<Refusal>(HasSubstr("waits for the job's answer")));
  EXPECT_THAT([&] { store.decide({.action = Action::Retry, .entries = {1}}); },
              ThrowsMessage<Refusal>(HasSubstr("waiting for the job")));

  const IdCheck first = store.checks().front();
  job.check(first, IdAnswer::New);
  job.check(first, IdAnswer::New);
  store.take(job.checkpoint());
  EXPECT_THAT(store.entries(), testing::Each("invalid pending"));
  store.restart();
  answer({IdAnswer::Duplicate, IdAnswer::Conflict, IdAnswer::Expired});
  EXPECT_THAT(store.entries(), ElementsAre("invalid applied", "invalid rejected",
                                           "conflict pending", "expired pending"));
  EXPECT_THAT(store.revisions(), ElementsAre("10:00 a recompute 1 1.00"));
  const AuditRecord outcome = store.client().auditRecord(sent.id + 1);
  EXPECT_EQ(std::tie(outcome.action, outcome.by, outcome.why),
            std::tuple(Action::Retry, "ana", "a test"));
  EXPECT_EQ(store.report().unanswered, 0);
  EXPECT_THAT(store.client().verify().problems, IsEmpty());

  store.decide({.action = Action::Undo, .undoes = sent.id});
  EXPECT_EQ(store.revisions().back(), "10:00 a recompute 0 0.00");
}

TEST_F(DecidingOnFlink, AnEntryInAnOpenWindowStaysBesideTheJobsLaterTotals) {
  job.read(order("a", "10:00", "2"), "10:00");
  job.read(misspelt(order("b", "10:01", "90")), "10:01");
  store.take(job.checkpoint());
  store.decide({.action = Action::Amend, .entries = {1}, .payload = order("b", "10:01", "90")});
  answer({IdAnswer::New});
  const AuditId applied = store.client().status().lastAudit;

  store.restart();
  job.read(order("c", "10:02", "4"), "10:02");
  job.reach("10:05");
  store.take(job.checkpoint());
  EXPECT_EQ(store.revisions().back(), "10:00 a on_time 3 96.00");
  EXPECT_THAT(measures(), ElementsAre("32.00", "90.00"));

  store.decide({.action = Action::Undo, .undoes = applied});
  job.read(order("d", "10:03", "3"), "10:06");
  job.reach("11:00");
  store.take(job.checkpoint());
  EXPECT_EQ(store.revisions().back(), "10:00 a final 3 9.00");
  EXPECT_THAT(measures(), ElementsAre("3.00", "4.00"));
}

TEST_F(DecidingOnFlink, AFutureEntryGoesThroughTheJobOnceItsTimeHasCome) {
  job.read(order("soon", "10:30"), "10:00");
  job.read(order("later", "12:00"), "10:00");
  job.read(order("a", "10:40"), "10:40");
  store.take(job.checkpoint());
  store.decide({.action = Action::Approve});
  // The second one's time comes while the job is being asked about the first.
  job.read(order("b", "12:01"), "12:01");
  answer({IdAnswer::New});
  EXPECT_THAT(store.entries(), ElementsAre("future applied", "future pending"));
}

TEST_F(DecidingOnFlink, WhatPassedTheCutoffOrWasRejectedMeanwhileIsNotApplied) {
  job.read(misspelt(order("a", "10:00")), "10:00");
  job.read(misspelt(order("b", "10:00")), "10:00");
  store.take(job.checkpoint());
  store.decide({.action = Action::Retry, .settings = {"fields.amount=amuont"}});
  store.decide({.action = Action::Reject, .entries = {2}});
  job.reach("13:00");
  answer({IdAnswer::New, IdAnswer::New});
  EXPECT_THAT(store.entries(), ElementsAre("past_cutoff pending", "invalid rejected"));
  EXPECT_THAT(store.revisions(), IsEmpty());
  store.decide({.action = Action::CutoffApprove});
  EXPECT_THAT(store.revisions(), ElementsAre("10:00 a approved 1 1.00"));
}

TEST_F(DecidingOnFlink, WhatNeedsRawRecordsIsRefusedByName) {
  const auto refusal = [](const std::string& name) {
    return ThrowsMessage<Refusal>(AllOf(HasSubstr(name), HasSubstr("tidemark record")));
  };
  const LocalClient& client = store.client();
  EXPECT_THAT([&] { client.events({}, -1, [](const CountedEvent&) {}); }, refusal("events"));
  EXPECT_THAT([&] { std::ignore = client.analyseLateness(client.pipeline(), {}); },
              refusal("advise"));
  EXPECT_THAT([&] { store.decide({.action = Action::Exclude, .eventIds = {"a"}}); },
              refusal("exclude"));
}

}  // namespace
}  // namespace tidemark::test

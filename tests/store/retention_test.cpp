#include "engine/base/error.h"
#include "engine/store/sqlite/database.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

// By 20:00 the window of 10:00 has long expired, with one entry applied and one pending.
class Expiry : public testing::Test {
 protected:
  void SetUp() override {
    run.at("10:00").receive({"counted", "10:00", 1, "a", "ann"});
    run.reach("11:00");
    run.receive({"applied", "10:01", 2, "a", "bo"});
    approval = run.decide({.action = Action::Approve}).id;
    run.receive({"pending", "10:02", 4, "a", "ann"});
    run.at("19:00").receive({"recent", "19:00", 8, "a", "ann"});
    run.reach("20:00");
    run.news();
    run.stop();
  }
  void TearDown() override { EXPECT_THAT(run.faults(), IsEmpty()); }

  Driver run{{"store.retention=3h", "fields.distinct=user"}};
  AuditId approval = 0;
};

TEST_F(Expiry, DeletesRawRecordsAndKeepsResultsEntriesAndTheAuditLog) {
  EXPECT_THAT(run.client().trace("counted"), IsEmpty());
  EXPECT_EQ(run.client().trace("recent").size(), 1U);
  EXPECT_EQ(run.client().trace("pending").at(0).payload,
            payloadOf({"pending", "10:02", 4, "a", "ann"}));
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 2 for 3.00 by 2 settled",
                                         "19:00-19:05 a 1 for 8.00 by 1 final"));
  EXPECT_EQ(run.client().countAudit({}), 1);
  EXPECT_EQ(run.receive({"counted", "10:00", 1, "a", "ann"}), "expired");
}

TEST_F(Expiry, ACopyWithANewTimeIsStillExplainedOnceItsFirstCopyIsDeleted) {
  run.at("20:00").receive({"twice", "20:00"});
  run.stop();
  EXPECT_EQ(run.at("20:30").receive({"twice", "20:30"}), "duplicate");
  run.reach("23:20");
  EXPECT_EQ(run.client().trace("twice").size(), 1U);
  EXPECT_EQ(run.client().reconcile({}).total.batch, Totals());
}

TEST_F(Expiry, ReconcileAndRecomputeLeaveOutWhatHasExpired) {
  EXPECT_EQ(run.client().reconcile({}).total.batch.sum, whole(8));
  EXPECT_THROW(std::ignore = run.client().reconcile({.windows = {.to = Moment("11:00").time}}),
               Error);
  run.decide({.action = Action::Recompute});
  EXPECT_THAT(run.news(), IsEmpty());
}

TEST_F(Expiry, AProposalOutlivesItAndStaysExactAndAnUndoThatCouldNotIsRefused) {
  EXPECT_THAT(run.refusalOf({.action = Action::Undo, .undoes = approval}), HasSubstr("expired"));
  run.decide({.action = Action::CutoffApprove});
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #4 approved 3 for 7.00 by 2 at 20:00"));
}

TEST_F(Expiry, TurningItOffBringsNothingBack) {
  run.change({"store.retention=off"});
  EXPECT_EQ(run.receive({"counted", "10:00", 1, "a", "ann"}), "expired");
}

TEST(ExpiryInABackfill, GoesByEventTimeThoughEverythingArrivedJustNow) {
  for (Lines settings : {Lines{}, Lines{"window.type=sliding", "window.slide=1m"},
                         Lines{"window.type=session", "window.gap=5m", "window.max_length=1h"}}) {
    settings.emplace_back("store.retention=3h");
    Driver run(settings);
    run.at("2026-04-01T00:00Z").receive({"old", "10:00", 1});
    run.receive({"recent", "20:00", 2});
    EXPECT_THAT(run.client().trace("old"), IsEmpty()) << settings[0];
    EXPECT_EQ(run.client().trace("recent").size(), 1U);
    EXPECT_EQ(spell(run.client().reconcile({}).total.batch), "1 for 2.00");
    EXPECT_THAT(run.faults(), IsEmpty());
  }
}

TEST(ExpiryOverDays, TheJournalTheIdsAndTheValuesLevelOff) {
  Driver run({"store.retention=3h", "fields.distinct=user"});
  Time now = Moment("00:00").time;
  run.at(now).receive({"wild", now + 24h * 400});
  const auto rowsAfterADay = [&] {
    for (const Time end = now + 24h; now < end; now += 20min) {
      run.at(now).send({formatIso(now), now, 1, "a", "ann"});
      run.commit();
    }
    return Database(run.store())
        .first<std::int64_t>(
            "SELECT (SELECT count(*) FROM journal_blocks) + (SELECT count(*) FROM journal_times) + "
            "(SELECT count(*) FROM id_buckets) + (SELECT count(*) FROM sightings)");
  };
  const std::int64_t first = rowsAfterADay();
  EXPECT_EQ(rowsAfterADay(), first);
  EXPECT_THAT(run.faults(), IsEmpty());
}

}  // namespace
}  // namespace tidemark::test

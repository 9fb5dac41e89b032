#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/store/reader_pool.h"
#include "tests/support/engine/driver.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

// So many entries that a decision on them lets records in. The last block of them is not full.
class DecisionBesideIngestion : public testing::Test {
 protected:
  static constexpr int kEntries = 10'200;

  void SetUp() override {
    run.reach("10:00");
    for (int number = 0; number < kEntries; ++number) {
      run.sendLine(
          absl::StrReplaceAll(payloadOf({std::to_string(number), "09:00"}), {{"amount", "total"}}));
    }
  }
  void TearDown() override { EXPECT_THAT(run.faults(), IsEmpty()); }

  // Does that at the seventh pause, when some of the entries' new rows are written.
  AuditRecord retryWith(const std::function<void()>& meanwhile) {
    return run.decideBeside({.action = Action::Retry, .settings = {"fields.amount=total"}}, [&] {
      if (++pauses == 7) meanwhile();
    });
  }

  Driver run;
  int pauses = 0;
};

TEST_F(DecisionBesideIngestion, ShowsNothingUntilItIsWholeAndLeavesNewEntriesAlone) {
  const AuditRecord receipt = retryWith([&] {
    EXPECT_EQ(run.receive({"new", "10:00", 5}), "on_time");
    for (int number = 0; number < 100; ++number) run.send({.kind = Event::Kind::Garbage});
    EXPECT_EQ(run.client().entry(1).amount, std::nullopt);
    EXPECT_THAT(run.faults(), IsEmpty());
  });
  EXPECT_GE(pauses, 7);
  EXPECT_EQ(spell(receipt.effect.applied), "10200 for 10200.00");
  EXPECT_EQ(run.client().entry(kEntries).amount, whole(1));
  EXPECT_EQ(run.client().countEntries({.status = EntryStatus::Pending}), 100);
}

TEST_F(DecisionBesideIngestion, NeverCountsAnOrderThatCameAgainMeanwhile) {
  const AuditRecord receipt = retryWith([&] { EXPECT_EQ(run.receive({"3", "10:00"}), "on_time"); });
  EXPECT_EQ(spell(receipt.effect.applied), "10199 for 10199.00");
  EXPECT_EQ(receipt.effect.duplicates.count, 1);
}

TEST_F(DecisionBesideIngestion, NeverChangesAResultThatPassedTheCutoffMeanwhile) {
  const AuditRecord receipt = retryWith([&] {
    run.reach("11:05");
    run.commit();
  });
  EXPECT_EQ(receipt.effect.applied.count, 0);
  EXPECT_EQ(receipt.effect.heldCount(), kEntries);
  EXPECT_THAT(run.results(), IsEmpty());
}

TEST_F(DecisionBesideIngestion, LeavesNoTraceIfTheEngineDiesInTheMiddle) {
  EXPECT_THROW(retryWith([&] {
                 run.commit();
                 throw Error("killed");
               }),
               Error);
  run.crash();
  EXPECT_EQ(run.client().entry(1).amount, std::nullopt);
  EXPECT_THAT(run.faults(), IsEmpty());
  run.decide({.action = Action::Retry, .entries = {kEntries}, .settings = {"fields.amount=total"}});
  EXPECT_EQ(run.client().entry(1).amount, std::nullopt);
  EXPECT_EQ(run.decide({.action = Action::Retry}).effect.applied.count, kEntries - 1);
}

TEST(ApprovalBesideIngestion, LeavesToTheScheduleWhatThatTookMeanwhile) {
  Driver run({"recompute.every=10m"});
  run.reach("10:00");
  for (int number = 0; number < 10'000; ++number) run.send({std::to_string(number), "09:00"});
  int pauses = 0;
  const AuditRecord receipt = run.decideBeside({.action = Action::Approve}, [&] {
    if (++pauses != 2) return;
    run.reach("10:10");
    run.commit();
  });
  EXPECT_EQ(receipt.effect.applied.count, 0);
  EXPECT_THAT(run.results(), ElementsAre("09:00-09:05 a 10000 for 10000.00 final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

// Entries of one key, a millisecond apart from 09:00 on.
class SessionsBesideIngestion : public testing::Test {
 protected:
  void SetUp() override {
    run.reach("10:00");
    for (int number = 0; number < 10'000; ++number)
      run.send({std::to_string(number), Moment("09:00").time + Duration(number)});
  }
  void TearDown() override { EXPECT_THAT(run.faults(), IsEmpty()); }
  std::int64_t stagedRows() {
    return ReaderPool(run.store()).read([](Database& db) {
      return db.first<std::int64_t>("SELECT count(*) FROM applied_events");
    });
  }

  Driver run{{"window.type=session", "window.gap=5m"}};
};

TEST_F(SessionsBesideIngestion, LetRecordsInAndShowNothingUntilTheDecisionIsWhole) {
  int pauses = 0;
  const AuditRecord receipt = run.decideBeside({.action = Action::Approve}, [&] {
    EXPECT_EQ(run.receive({fmt::format("new {}", ++pauses), "10:00"}), "on_time");
    EXPECT_THAT(run.faults(), IsEmpty());
  });
  EXPECT_GT(pauses, 10);
  EXPECT_EQ(spell(receipt.effect.applied), "10000 for 10000.00");
  EXPECT_EQ(receipt.effect.revisions, 1);

  const AuditRecord undone = run.decideBeside({.action = Action::Undo, .undoes = receipt.id},
                                              [&] { EXPECT_THAT(run.faults(), IsEmpty()); });
  EXPECT_EQ(undone.effect.rejected.count, 10'000);
}

TEST_F(SessionsBesideIngestion, NeverChangeWhatPassedTheCutoffMeanwhile) {
  int pauses = 0;
  const AuditRecord receipt = run.decideBeside({.action = Action::Approve}, [&] {
    if (++pauses != 10) return;
    run.reach("11:10");
    run.commit();
  });
  EXPECT_EQ(receipt.effect.applied.count, 0);
  EXPECT_THAT(run.results(), IsEmpty());
}

TEST_F(SessionsBesideIngestion, CountNothingOfADecisionThatWasCutOff) {
  const auto dieOnceRowsAreStaged = [&] {
    run.commit();
    if (stagedRows() > 0) throw Error("killed");
  };
  EXPECT_THROW(run.decideBeside({.action = Action::Approve}, dieOnceRowsAreStaged), Error);
  run.crash();
  EXPECT_THAT(run.faults(), IsEmpty());
  run.decideBeside({.action = Action::Approve}, [] {});
  EXPECT_EQ(stagedRows(), 1);
  EXPECT_THAT(run.results(), ElementsAre(HasSubstr("10000 for 10000.00")));
}

}  // namespace
}  // namespace tidemark::test

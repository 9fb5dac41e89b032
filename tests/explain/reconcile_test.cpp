#include "engine/base/error.h"
#include "engine/infer/outside_totals.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

Lines sharesOf(const Balance& balance) {
  Lines lines{"batch " + spell(balance.batch)};
  for (std::size_t share = 0; share < balance.shares.size(); ++share) {
    if (balance.shares[share] == Totals()) continue;
    lines.push_back(std::string(kNames<Share>[share]) + " " + spell(balance.shares[share]));
  }
  return lines;
}

// Amounts are powers of two, so a sum says which events are in it.
class Reconcile : public testing::Test {
 protected:
  void SetUp() override {
    run.at("12:00").receive({"published", "12:00", 1});
    run.reach("13:00");
    run.receive({"unpublished", "13:00", 2});
    run.receive({"too late", "12:01", 4, "b"});
    run.receive({"old", "10:00", 8});
    run.receive({"fast", "14:00", 16});
    run.receiveLine(R"({"event_id":"keyless","event_time":"2026-03-02T12:01Z","amount":32})");
    run.receive({"expired", "07:00", 64});
    run.receive({"rejected", "12:01", 128});
    run.decide({.action = Action::Reject, .entries = {run.entryOf("rejected")}});
    run.receive({"published", "12:00", 1});
    run.receive({"published", "12:00", 256});
    run.receive({"unpublished", "12:59", 2});
    run.receiveLine("garbage");
  }

  Reconciliation against(const std::string& csv) {
    return againstFile({.path = run.folder().write("theirs.csv", csv)});
  }
  Reconciliation againstFile(const OutsideFile& file) {
    const Status status = run.client().status();
    return run.client().reconcile(
        {.against = readOutsideTotals(file, status.pipeline, status.conventions)});
  }

  Driver run{{"store.retention=5h"}};
};

TEST_F(Reconcile, PutsEveryEventInOneShare) {
  const Reconciliation found = run.client().reconcile({});
  EXPECT_THAT(sharesOf(found.total),
              ElementsAre("batch 8 for 255.00", "published 1 for 1.00", "unpublished 1 for 2.00",
                          "too_late 1 for 4.00", "past_cutoff 1 for 8.00", "future 1 for 16.00",
                          "invalid 1 for 32.00", "expired 1 for 64.00", "rejected 1 for 128.00"));
  EXPECT_EQ(found.unreadable, 1);
  EXPECT_EQ(found.copies, 1);
  EXPECT_EQ(found.unexplainedRows(), 0);
}

TEST_F(Reconcile, TakesTheirOwnNamesForTheColumns) {
  OutsideFile theirs{
      .path = run.folder().write("books.csv", "Posted;Outlet;Total;Net\n2026-03-02;b;4,76;4,00\n"),
      .columns = {{"date", "Posted"}, {"shop", "Outlet"}, {"sum", "Net"}}};
  const Reconciliation found = againstFile(theirs);
  EXPECT_EQ(found.total.batch.sum, whole(4));
  EXPECT_THAT(found.keyFields, ElementsAre("shop"));
  theirs.columns["sum"] = "Gross";
  EXPECT_THAT([&] { againstFile(theirs); },
              testing::ThrowsMessage<UsageError>(HasSubstr("has no column \"Gross\"")));
}

TEST_F(Reconcile, KeepsToARangeAndAKey) {
  const TimeRange noon{Moment("12:02").time, Moment("12:03").time};
  EXPECT_THAT(sharesOf(run.client().reconcile({.windows = noon, .key = {{0, "b"}}}).total),
              ElementsAre("batch 1 for 4.00", "too_late 1 for 4.00"));
  EXPECT_THAT(sharesOf(run.client().reconcile({.windows = {.from = Moment("14:00").time}}).total),
              ElementsAre("batch 1 for 16.00", "future 1 for 16.00"));
}

TEST_F(Reconcile, WhatIsInNeitherSideKeepsToTheKeyToo) {
  run.receive({"fast", "14:00", 16});
  run.receiveLine(R"({"event_id":"no amount","event_time":"2026-03-02T12:01Z","shop":"a"})");
  const Reconciliation ofA = run.client().reconcile({.key = {{0, "a"}}});
  EXPECT_EQ(ofA.copies, 2);
  EXPECT_EQ(ofA.unreadable, 2);
  const Reconciliation ofB = run.client().reconcile({.key = {{0, "b"}}});
  EXPECT_EQ(ofB.copies, 0);
  EXPECT_EQ(ofB.unreadable, 1);  // the garbage, which may be of any key
}

TEST_F(Reconcile, FindsDifferencesFromOutsideTotalsThatCancelOut) {
  const Reconciliation found = against(
      "window_start,shop,sum\n2026-03-02T12:00Z,a,130\n2026-03-02T12:00Z,b,3\n"
      "2026-03-02T12:00Z,,32\n");
  EXPECT_EQ(spell(found.total[Share::Unexplained]), "0 for 0.00");
  EXPECT_EQ(found.unexplainedRows(), 2);
}

TEST_F(Reconcile, AddsResultsUpToOutsideTotalsOfADay) {
  const Reconciliation found = against("date,count,sum\n2026-03-02,9,255.50\n");
  ASSERT_EQ(found.rows.size(), 1U);
  EXPECT_EQ(spell(found.total[Share::Unexplained]), "1 for 0.50");
}

TEST(OutsideTotals, LoseTheQuoteThatGuardsAKeyFromSpreadsheets) {
  Driver run;
  for (const char* key : {"=x", " =x", "'x"}) run.at("10:00").receive({key, "10:00", 1, key});
  const auto theirs = run.folder().write("theirs.csv", "Shop,COUNT\n'=x,1\n' =x,1\n'x,1\n");
  const Status status = run.client().status();
  const auto totals = readOutsideTotals({.path = theirs}, status.pipeline, status.conventions);
  EXPECT_EQ(run.client().reconcile({.against = totals}).unexplainedRows(), 0);
}

TEST_F(Reconcile, RefusesOutsideTotalsThatItCannotRead) {
  for (const char* csv : {"", "shop\na\n", "shop,sum\na,lots\n", "window_start,sum\nnoon,1\n"}) {
    EXPECT_THROW(against(csv), UsageError) << csv;
  }
}

TEST_F(Reconcile, CanBeCancelledAsCanVerify) {
  const Progress cancel = [](std::string_view, double) { throw Cancelled(); };
  EXPECT_THROW(std::ignore = run.client().reconcile({}, cancel), Cancelled);
  EXPECT_THROW(std::ignore = run.client().verify(cancel), Cancelled);
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST(ReconcileSessions, AnEntryMayBridgeToASessionFarOutsideTheRange) {
  Driver run({"window.type=session", "window.gap=5m", "window.max_length=15m"});
  run.at("10:14").receive({"before", "10:14", 1});
  run.at("10:22").receive({"a", "10:22", 2});
  run.at("10:26").receive({"b", "10:26", 4});
  run.at("10:30").receive({"c", "10:30", 8});
  run.reach("11:30");
  run.receive({"bridge", "10:18", 16});
  run.receive({"after it", "10:20", 32});
  const Reconciliation found =
      run.client().reconcile({.windows = {Moment("10:30").time, Moment("10:45").time}});
  EXPECT_THAT(sharesOf(found.total),
              ElementsAre("batch 4 for 46.00", "published 3 for 14.00", "too_late 1 for 32.00"));
}

}  // namespace
}  // namespace tidemark::test

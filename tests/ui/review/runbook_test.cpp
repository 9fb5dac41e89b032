#include "engine/base/login_name.h"
#include "engine/runtime/local_client.h"
#include "tests/ui/review_fixture.h"

// The incidents of docs/runbook.md, each from start to end.

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Incident = ReviewTest;

TEST_F(Incident, YesterdaysTotalIsLow) {
  receiveOutage();
  click("Windows");
  choose("Event time", "Yesterday");
  EXPECT_TRUE(says("Published is 550.00 (15.5%) below the batch total."));
  EXPECT_THAT(rowsOf("Shares of the batch total", 4, {1, 2}),
              ElementsAre("300 | 3,000.00", "50 | 500.00", "5 | 50.00", "0 | 0.00"));

  clickRow("Shares of the batch total", 1);
  EXPECT_TRUE(says("50 matches"));
  click("Select all matches");
  click("Approve 50 events…");
  confirm("Matches billing", "Apply 50 events");
  click("Export old and new values");
  pickFile(scratch.path("changes.csv"));
  EXPECT_TRUE(says("Exported 3 rows"));
  EXPECT_THAT(contentOf(scratch.path("changes.csv")),
              AllOf(HasSubstr("before_sum"), HasSubstr("100,1000.00,120,1200.00")));

  click("Approvals");
  EXPECT_THAT(rowsOf("Proposals", 1, {0, 1, 3, 4, 5, 6}),
              ElementsAre("2 Mar 03:00 – 04:00 | eu | 1,000.00 | 1,050.00 | +50.00 | +5.00%"));
  clickRow("Proposals", 0);
  EXPECT_THAT(rowsOf("Events of the proposal", 5, {0}), testing::Contains("old-4"));
  click("Approve 1 proposal…");
  confirm("Finance agreed", "Approve 5 events");

  click("Windows");
  EXPECT_TRUE(says("Published equals the batch total."));
  EXPECT_EQ(published(), "3550.00");
  EXPECT_THAT(rowsOf("Results", 4, {3, 4}), testing::Contains("1,050.00 | Settled"));
  clickRow("Results", 3);
  const Rows history = rowsOf("Revisions", 4, {1, 4, 5, 6});
  ASSERT_FALSE(history.empty());
  EXPECT_THAT(history.front(), AllOf(HasSubstr("Approved | +50.00"), HasSubstr("Finance agreed"),
                                     HasSubstr(loginName())));
}

TEST_F(Incident, OutageFillsTheQuarantine) {
  receiveOutage();
  click("Quarantine");
  EXPECT_THAT(rowsOf("Groups", 2, {0, 2, 3, 5}),
              ElementsAre("Too late | 50 | 500.00 | Needs approval in 1 h 30 min",
                          "Past the cutoff | 5 | 50.00 | Cutoff passed 5 h 30 min ago"));
  click("Review all");
  EXPECT_TRUE(says("Review 50 too-late events"));
  EXPECT_TRUE(says("+500.00\nOf the 3 results that change\n+25.0%\nRevisions to write\n3\n"));
  clickRow("Windows before and after", 0);
  EXPECT_THAT(rowsOf("Windows before and after", 4, {0, 2, 3}),
              ElementsAre("2 Mar 10:00 | 1,000.00 | 1,300.00", "eu | 1,000.00 | 1,200.00",
                          "us | 0.00 | 100.00", "2 Mar 11:00 | 1,000.00 | 1,200.00"));
  EXPECT_FALSE(buttonIn(console(), "Apply 50 events")->isEnabled()) << "It must ask why.";

  receive({{"meanwhile", 70, "02T10:30", "03T09:32"}});
  EXPECT_TRUE(says("The 70 that arrived since stay pending."));
  const std::int64_t revisionsBefore = client().status().health.revisions;
  confirm("Mobile outage", "Apply 50 events");
  EXPECT_TRUE(says("Applied 50 events"));
  EXPECT_TRUE(says("50\napplied, worth 500.00"));
  click("Done");
  EXPECT_TRUE(says("75 pending entries"));
  EXPECT_EQ(published(), "3500.00");
  EXPECT_EQ(client().status().health.revisions, revisionsBefore + 3);
}

TEST_F(Incident, ProducerRenamesAField) {
  receive(
      {{"good", 100, "02T10:10", "02T10:10"},
       {"renamed", 40, "02T10:20", "02T10:20", R"("schema_version":2,"region":"eu","total":2.5)"},
       {"broken", 2, "02T10:21", "02T10:21", R"("schema_version":2,"region":"eu","total":"n/a")"},
       {"today", 1, "03T09:30", "03T09:30"}});
  click("Quarantine");
  EXPECT_THAT(
      rowsOf("Groups", 1, {0, 1, 2}),
      ElementsAre(AllOf(HasSubstr("\"amount\""), HasSubstr("first seen 2 Mar 10:20 | 42"))));
  click("Fix and retry");
  EXPECT_TRUE(says("0 would pass, 42 still fail"));
  choose("Read “amount” from", "total");
  choose("Records that the mapping is for", "Only in schema version 2");
  EXPECT_TRUE(says("40 would pass, 2 still fail"));
  EXPECT_EQ(console().width(), 1366);
  EXPECT_TRUE(client().status().pipeline.versionOverrides.empty());

  confirm("Version 2 renamed it", "Retry 40 events");
  EXPECT_TRUE(says("42\nevents in all"));
  click("Done");
  EXPECT_TRUE(says("2 pending entries"));
  EXPECT_EQ(published(), "1100.00");
  EXPECT_EQ(client().status().pipeline.versionOverrides.at("2").at("amount"), "\"total\"");
}

TEST_F(Incident, WrongApprovalIsUndone) {
  receiveOutage();
  LocalClient(store()).decide(
      {.filter = {.reasons = {Reason::TooLate}}, .by = "<b>night</b>", .why = "Slip"});
  click("Audit");
  EXPECT_THAT(rowsOf("Audit log", 1, {2, 3, 4}), ElementsAre("<b>night</b> | Approve | Slip"));
  clickRow("Audit log", 0);
  click("Undo…");
  EXPECT_TRUE(says("to be rejected, worth 500.00"));
  EXPECT_EQ(console().width(), 1366);
  EXPECT_EQ(published(), "3500.00");

  confirm("They were test orders", "Reverse 50 events");
  click("Done");
  EXPECT_EQ(published(), "3000.00");
  EXPECT_THAT(rowsOf("Audit log", 2, {3}), ElementsAre("Undo", "Approve, undone"));
  clickRow("Audit log", 1);
  EXPECT_TRUE(says("Undone\nBy decision"));
  EXPECT_EQ(buttonIn(console(), "Undo…"), nullptr);
}

TEST_F(Incident, SecondOperatorIsToldWhoWasFirst) {
  receiveOutage();
  click("Quarantine");
  click("Review all");
  EXPECT_TRUE(says("Review 50 too-late events"));
  LocalClient(store()).decide({.action = Action::Reject,
                               .filter = {.key = {{0, "us"}}},
                               .by = "day-shift",
                               .why = "Test orders"});

  type("Reason", "Mobile outage");
  click("Apply 50 events");
  EXPECT_TRUE(says("This was not applied."));
  EXPECT_TRUE(says("day-shift"));
  EXPECT_EQ(published(), "3000.00");

  click("Preview again");
  click("Apply 40 events");  // the reason is kept
  EXPECT_TRUE(says("Applied 40 events"));
  EXPECT_EQ(published(), "3400.00");
}

TEST_F(Incident, OneOrderIsTraced) {
  receiveOutage();
  receive({{"ten", 1, "02T10:10", "03T09:33"}});
  type("Trace an event id", "ten-0\r");
  EXPECT_TRUE(says("ten-0 is counted once.\n2 records carried this id."));
  EXPECT_TRUE(says("Record 2 of 2\nDuplicate, not counted"));
  click("Open its result");
  EXPECT_TRUE(says("2 Mar 10:00 – 11:00, eu; newest first"));

  type("Trace an event id", "old-3\r");
  EXPECT_TRUE(says("old-3 is not counted."));
  click("Open in Quarantine");
  EXPECT_THAT(rowsOf("Entries", 1, {0, 6}), ElementsAre("old-3 | Past the cutoff"));

  type("Trace an event id", "nobody\r");
  EXPECT_TRUE(says("No record has the id nobody."));
}

}  // namespace
}  // namespace tidemark::test

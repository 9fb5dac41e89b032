#include <QAction>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSignalSpy>

#include "tests/ui/review_fixture.h"
#include "ui/kit/banner.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// What a decision or a figure could hide from the operator.
class NoSurprise : public ReviewTest {
 protected:
  static Orders renamed(const char* prefix, int count,
                        const char* members = R"("region":"eu","total":"10.00")") {
    return {prefix, count, "02T10:10", "02T10:11", members};
  }
  void mapAmountToTotal() {
    click("Quarantine");
    click("Fix and retry");
    choose("Read “amount” from", "total");
  }
  void reconcileAgainst(const std::string& csv) {
    click("Windows");
    click("Against a CSV");
    pickFile(scratch.write("books.csv", csv));
  }
};

TEST_F(NoSurprise, ARetrySaysHowManyGoodRecordsItWouldBreak) {
  receive({{"good", 40, "02T10:10", "02T10:10"}, renamed("new", 95)});
  mapAmountToTotal();
  choose("Records that the mapping is for", "This field in every record");
  EXPECT_TRUE(says("95 would pass, 0 still fail"));
  EXPECT_TRUE(says(
      R"(Of the latest 40 counted records, 40 would now be invalid (field "total" is missing).)"));
  EXPECT_NE(buttonIn(console(), "Retry 95 events anyway"), nullptr);
}

TEST_F(NoSurprise, ARenamedFieldIsReadOrElseTheOldOne) {
  receive({{"good", 40, "02T10:10", "02T10:10"}, renamed("new", 95)});
  mapAmountToTotal();
  EXPECT_TRUE(says("95 would pass, 0 still fail"));
  confirm("renamed", "Retry 95 events");
  receive({{"old", 2, "02T10:12", "02T10:12"}, renamed("newer", 3)});
  EXPECT_EQ(client().status().pipeline.computed.at("amount"), "coalesce(total, amount)");
  EXPECT_EQ(client().status().pendingEntries(), 0);
}

TEST_F(NoSurprise, OnlyAnotherTypeOfEventIsOfferedAFilter) {
  receive({{"good", 4, "02T10:10", "02T10:10", R"("region":"eu","type":"paid","amount":1)"},
           renamed("view", 20, R"("region":"eu","type":"view")"),
           renamed("cart", 5, R"("region":"eu","type":"it's a cart")"),
           renamed("broken", 2, R"("region":"eu","type":"paid")")});
  click("Quarantine");
  click("Fix and retry");
  EXPECT_TRUE(says("type: it's a cart, view."));
  click("Filter out these types");
  EXPECT_TRUE(says("25 would be filtered out, 0 would pass, 2 still fail"));
  confirm("not orders", "Retry 25 events");
  EXPECT_EQ(client().status().pipeline.fields.filter,
            "coalesce(type, '') NOT IN ('it''s a cart', 'view')");
  EXPECT_EQ(client().status().pendingEntries(), 2);
}

TEST_F(NoSurprise, WhatFailsARetryForANewReasonShowsThatReason) {
  receive({{"good", 1, "02T10:10", "02T10:10"},
           renamed("new", 9),
           renamed("worse", 3, R"("region":"eu","total":"n/a")")});
  mapAmountToTotal();
  choose("Records that the mapping is for", "This field in every record");
  confirm("renamed", "Retry 9 events");
  click("Done");
  EXPECT_TRUE(eventually([&] {
    return rowsOf("Groups", 1, {1}).at(0).starts_with("Field \"total\" is not");
  })) << rowsOf("Groups", 1, {1}).at(0);
  EXPECT_THAT(client().entry(10).detail,
              testing::AllOf(testing::StartsWith("Line 11: "), HasSubstr("n/a")));
  EXPECT_THAT(client().verify().problems, testing::IsEmpty());
}

TEST_F(NoSurprise, AReceiptOffersWhatCameDuringTheReview) {
  receive({{"good", 1, "02T10:10", "02T10:10"}, renamed("new", 9)});
  mapAmountToTotal();
  ASSERT_TRUE(says("9 would pass"));
  receive({renamed("newer", 48)});
  confirm("renamed", "Retry 9 events");
  click("Retry the remaining 48");
  click("Retry 48 events");
  EXPECT_TRUE(says("Retried 48 events"));
  EXPECT_EQ(client().status().pendingEntries(), 0);
}

TEST_F(NoSurprise, APercentageNamesItsBase) {
  receiveOutage();
  click("Quarantine");
  click("Review all");
  EXPECT_TRUE(says("Of the 3 results that change\n+25.0%"));
}

TEST_F(NoSurprise, AGroupSaysWhenTheScheduleAppliesItAndCanBeHeld) {
  const auto arrive = [&](const char* id, const char* happened, const char* arrived) {
    record(linesOf({{id, 1, happened, arrived}}), {}, true);
  };
  record(linesOf({{"a", 1, "02T03:00", "02T03:00"},
                  {"b", 1, "02T04:10", "02T04:10"},
                  {"late", 5, "02T03:01", "02T04:11"}}),
         {R"(fields.keys=["region"])"}, true);
  EXPECT_EQ(client().status().pendingGroups.at(0).appliesAt, parseIso("2026-03-02T05:00Z"));
  click("Quarantine");
  EXPECT_THAT(rowsOf("Groups", 1, {5}), ElementsAre("Applies when the engine runs on"));
  click("Hold");
  confirm("finance is checking", "Hold the schedule");
  click("Done");
  arrive("c", "02T05:30", "02T05:30");
  EXPECT_EQ(client().status().pendingEntries(), 5);
  EXPECT_TRUE(eventually([&] { return rowsOf("Groups", 1, {5}).at(0).starts_with("On hold"); }));

  click("Resume");
  confirm("checked", "Resume the schedule");
  arrive("d", "02T06:30", "02T06:30");
  EXPECT_EQ(client().status().pendingEntries(), 0);
  EXPECT_THAT(client().verify().problems, testing::IsEmpty());
}

TEST_F(NoSurprise, ReconciliationIsNotGreenBesideUnreadableEntriesAndOpensThem) {
  receive({{"good", 5, "02T10:10", "02T10:10"},
           renamed("new", 60),
           {"next", 1, "02T12:00", "02T12:00"}});
  record(linesOf({{"last", 1, "02T12:01", "02T12:01"}}));
  click("Windows");
  click("Reconcile the whole range");
  ASSERT_TRUE(
      says("The true total is not known.\n60 pending entries have no readable time or amount"));
  EXPECT_THAT(rowsOf("Windows that differ", 1, {3}), ElementsAre("60 unreadable"));
  clickRow("Shares of the batch total", 2);
  EXPECT_TRUE(says("60 matches"));
}

TEST_F(NoSurprise, TheDaysOfACsvAreThoseOfTheChosenZone) {
  receive({{"evening", 3, "02T03:10", "02T03:10"},
           {"day", 7, "02T15:10", "02T15:10"},
           {"night", 2, "03T03:10", "03T03:10"},
           {"next", 1, "03T12:00", "03T12:00"}});
  session().setZone(*TimeZone::named("America/New_York"));
  reconcileAgainst("date,sum\n2026-03-02,90.00\n");
  EXPECT_TRUE(says("Published equals the batch total."));
  EXPECT_TRUE(says("in America/New_York time"));
}

TEST_F(NoSurprise, ARowIsMostlyUnexplainedOnlyIfItIs) {
  receiveOutage();
  reconcileAgainst("window_start,sum\n2026-03-02T11:00Z,1230.00\n");
  EXPECT_THAT(rowsOf("Windows that differ", 1, {3}), ElementsAre("Too late; 13.0% unexplained"));
}

TEST_F(NoSurprise, YesterdayOnWindowsIsNotTheRangeOfArrivalsElsewhere) {
  receiveOutage();
  click("Windows");
  choose("Event time", "Yesterday");
  click("Lateness");
  EXPECT_NE(buttonIn(console(), "Arrived: all time"), nullptr);
  ASSERT_TRUE(says("too short to tell"));
  for (const ui::Banner* banner : console().findChildren<ui::Banner*>())
    EXPECT_FALSE(banner->isVisible() && banner->tone() == ui::Tone::Good);
}

TEST_F(NoSurprise, LatenessAdviceCanBeApplied) {
  receive({{"a", 50, "02T10:10", "02T10:10"},
           {"b", 1, "02T12:00", "02T12:00"},
           {"late", 50, "02T10:20", "02T12:01"}});
  click("Lateness");
  ASSERT_TRUE(says("of the amount"));
  click("Apply ");
  type("Why you change them", "phones are slow\r");
  EXPECT_TRUE(eventually([&] {
    return session().pipeline().lateness.allowed >= std::chrono::hours(1);
  })) << textIn(console());
}

TEST_F(NoSurprise, GroupsFollowTheFilterWhoseKeysNameTheirField) {
  receiveOutage();
  client().decide(
      {.action = Action::Approve, .filter = {.text = "late-us-0"}, .why = "a first one"});
  click("Quarantine");
  choose("Key", "region: us");
  ASSERT_TRUE(says("9 of 54 pending entries match"));
  EXPECT_THAT(rowsOf("Groups", 1, {0, 2}), ElementsAre("Too late | 9"));
  click("Review all");
  EXPECT_TRUE(says("Review 9 too-late events"));
}

TEST_F(NoSurprise, AuditHasRoomForItsLogAndShowsAReasonsLines) {
  receiveOutage();
  client().decide({.action = Action::Approve, .why = "phones\nwere offline"});
  click("Audit");
  EXPECT_THAT(rowsOf("Audit log", 1, {4}), ElementsAre("phones were offline"));
  EXPECT_GT(table("Audit log")->width(), 1000);
  clickRow("Audit log", 0);
  EXPECT_TRUE(says("phones\nwere offline"));
}

TEST_F(NoSurprise, ATraceAndAnAmendmentHaveRoomForAPayload) {
  receive({{"good", 1, "02T10:10", "02T10:10"}, renamed("new", 1)});
  click("Quarantine");
  clickRow("Entries", 0);
  click("Amend");
  const QWidget* editor = control("Corrected payload");
  EXPECT_GE(editor->height() / editor->fontMetrics().lineSpacing(), 10);
  type("Trace an event id", "good-0\r");
  ASSERT_TRUE(says("is counted once"));
  EXPECT_TRUE(eventually([&] { return control("Payload")->height() > 400; }));
}

TEST_F(NoSurprise, TheListOfZonesCanBeSearched) {
  receiveOutage();
  for (QAction* action : console().findChildren<QAction*>()) {
    if (action->text().startsWith("Another zone")) action->trigger();
  }
  type("Find a city or a region", "new york\r");
  EXPECT_EQ(session().zone().name(), "America/New_York");
}

TEST_F(NoSurprise, TypingInSearchKeysAsksOnceAndANewQuestionInterruptsTheOld) {
  receiveOutage();
  click("Windows");
  const QSignalSpy restarts(table("Results")->model(), &QAbstractItemModel::modelReset);
  type("Search keys", "nowhere");
  EXPECT_TRUE(says("\n0 results"));
  EXPECT_EQ(restarts.size(), 1);

  const auto rounds = std::make_shared<std::atomic<int>>();
  ui::Query endless;
  endless.run(
      [client = session().client(), rounds] {
        while (client->countResults({}) > 0) ++*rounds;
        return 0;
      },
      [](int) {}, [](const QString&) {});
  ASSERT_TRUE(eventually([&] { return *rounds > 0; }));
  endless.cancel();
  EXPECT_TRUE(eventually([&] { return rounds.use_count() == 1; }));
}

TEST_F(NoSurprise, AChannelThatGoesQuietShowsBeforeItsLateEventsCome) {
  std::vector<Orders> minutes;
  for (int minute = 0; minute < 85; ++minute) {
    const std::string time = fmt::format("02T{}:{:02}", 10 + minute / 60, minute % 60);
    minutes.push_back({"eu" + time, 20, time, time});
    if (minute < 70)
      minutes.push_back({"us" + time, 20, time, time, R"("region":"us","amount":1)"});
  }
  receive(minutes);
  ASSERT_TRUE(says("Events are missing from region us."));
  click("Show its totals");
  EXPECT_THAT(rowsOf("Results", 2, {1}), ElementsAre("us", "us"));
}

TEST_F(NoSurprise, NoCutoffIsNearOnceTheInputHasEnded) {
  record(
      linesOf(
          {{"a", 1, "02T10:10", "02T10:10"}, renamed("new", 1), {"b", 1, "03T09:50", "03T09:50"}}),
      {R"(fields.keys=["region"])"});
  EXPECT_THAT(client().status().alerts,
              testing::Not(testing::Contains(testing::Field(&Alert::kind, AlertKind::NearCutoff))));
  EXPECT_EQ(client().status().storeBytes, file_size(store()));
}

}  // namespace
}  // namespace tidemark::test

#include "engine/base/login_name.h"
#include "tests/ui/review_fixture.h"

// From a total to its events and its causes, through the real widgets.

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Finance : public ReviewTest {
 protected:
  static std::string order(const std::string& region, const std::string& app) {
    return fmt::format(R"("region":"{}","amount":"10.00","app":"{}")", region, app);
  }

  void SetUp() override {
    receive({{"old", 90, "02T10:10", "02T10:10", order("eu", "4.1")},
             {"new", 10, "02T10:10", "02T10:10", order("eu", "4.2")},
             {"test", 3, "02T10:10", "02T10:10", order("us", "test")},
             {"today", 1, "03T08:00", "03T08:00", order("eu", "4.1")},
             {"late", 40, "02T10:11", "03T09:31", order("eu", "4.2")},
             {"slow", 2, "02T10:11", "03T09:31", order("eu", "4.1")}});
  }

  void write(const QString& box, const QString& text) { typeInto(control(box), text); }
};

TEST_F(Finance, AGroupIsBrokenDownByAnyFieldAndAClickFiltersToAValue) {
  click("Quarantine");
  click("Break down…");
  choose("Field to break down by", "app");
  EXPECT_THAT(rowsOf("Values", 2, {0, 1, 3, 4}),
              ElementsAre("4.2 | 40 | 95.2% | 9.71%", "4.1 | 2 | 4.76% | 87.4%"));
  EXPECT_TRUE(says("95.2% have app 4.2."));
  clickRow("Values", 0);
  EXPECT_TRUE(says("40 matches"));
  write("Filter on any field", "app = ");
  EXPECT_TRUE(says("The filter"));
  write("Filter on any field", "app <> '4.2'");
  EXPECT_TRUE(says("2 matches"));
  click("Select all matches");
  click("Approve 2 events…");
  confirm("Only these", "Apply 2 events");
  EXPECT_EQ(published(), "1050.00");
}

TEST_F(Finance, ATotalOpensItsEventsAndSomeAreExcludedThere) {
  click("Windows");
  choose("Event time", "Yesterday");
  EXPECT_THAT(rowsOf("Results", 2, {1, 3}), ElementsAre("us | 30.00", "eu | 1,000.00"));
  clickRow("Results", 0);
  click("Show events");
  EXPECT_THAT(rowsOf("Events", 3, {0}), ElementsAre("test-0", "test-1", "test-2"));
  clickRow("Events", 1);
  click("Exclude 1 event…");
  confirm("A test order", "Exclude 1 event");
  click("Done");
  EXPECT_THAT(rowsOf("Events", 2, {0}), ElementsAre("test-0", "test-2"));
  click("Export all");
  pickFile(scratch.path("events.csv"));
  EXPECT_TRUE(says("Exported 2 rows"));

  write("Filter on any field", "app = 'test'");
  click("Exclude all matches…");
  confirm("The other test orders", "Exclude 2 events");
  click("Show excluded events");
  EXPECT_THAT(rowsOf("Events", 3, {5}), testing::Each("Excluded"));
  EXPECT_EQ(published(), "1000.00");
}

TEST_F(Finance, ADayIsComparedWithItsSnapshotAndTheirFileAndReported) {
  client().decide({.action = Action::Approve, .why = "The <b>app</b> was offline"});
  session().poll();
  click("Windows");
  choose("Event time", "Yesterday");
  choose("Roll up", "By day");
  choose("Compare with", "Since a time…");
  QWidget* popup = nullptr;
  ASSERT_TRUE(eventually([&] { return (popup = QApplication::activePopupWidget()) != nullptr; }));
  typeInto(controlIn(*popup, "As of"), "2026-03-03 09:00");
  ASSERT_TRUE(clickButton(*popup, "Compare"));
  EXPECT_THAT(
      rowsOf("Then and now", 2, {0, 1, 2, 3, 4}),
      ElementsAre("2 Mar | eu | 1,000.00 | 1,420.00 | +420.00", "2 Mar | us | 30.00 | 30.00 | –"));
  EXPECT_THAT(rowsOf("Causes", 1, {0, 2, 3, 5}),
              ElementsAre("Held events, approved | " + loginName() +
                          " | The <b>app</b> was offline | +420.00"));

  const auto theirs =
      scratch.write("books.csv", "Posted,Market,Net\n2026-03-02,eu,1000.00\n2026-03-02,us,30.00\n");
  click("Against a CSV…");
  pickFile(theirs);
  choose("Their column for date", "Posted  (2026-03-02)");
  choose("Their column for key.region", "Market  (eu)");
  choose("Their column for sum", "Net  (1000.00)");
  click("Compare");
  EXPECT_TRUE(says("Read from books.csv"));
  EXPECT_THAT(rowsOf("Then and now", 2, {5}), ElementsAre("Equals then", "Equals now"));
  click("Use the raw records");
  EXPECT_TRUE(says("Counted from the raw records"));
  click("Against a CSV…");
  pickFile(theirs);
  EXPECT_TRUE(says("Read from books.csv")) << "It remembers their columns.";

  click("Report…");
  pickFile(scratch.path("monday.html"));
  EXPECT_TRUE(says("Saved the report"));
  EXPECT_THAT(contentOf(scratch.path("monday.html")),
              AllOf(HasSubstr("As of 3 Mar 2026 09:00"), HasSubstr("1,450.00"),
                    HasSubstr("&lt;b&gt;app"), HasSubstr("late-39")));
  clickRow("Causes", 0);
  EXPECT_TRUE(says("Applied 42 events"));
}

TEST_F(Finance, AnAppliedEntryIsReopened) {
  client().decide({.action = Action::Approve, .why = "All of them"});
  session().poll();
  click("Quarantine");
  choose("Status", "Applied");
  EXPECT_TRUE(says("42 matches"));
  clickRow("Entries", 0);
  click("Reopen 1 event…");
  confirm("Not this one", "Reopen 1 event");
  EXPECT_EQ(published(), "1440.00");
}

}  // namespace
}  // namespace tidemark::test

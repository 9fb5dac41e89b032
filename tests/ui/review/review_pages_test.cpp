#include <fcntl.h>

#include <QApplication>
#include <QClipboard>
#include <QFile>
#include <QFileDialog>
#include <QHeaderView>
#include <QListView>
#include <QPlainTextEdit>
#include <thread>

#include "tests/ui/review_fixture.h"
#include "ui/core/jobs.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using ReviewPages = ReviewTest;

TEST_F(ReviewPages, EntriesAreFilteredSortedAndExported) {
  receiveOutage();
  click("Quarantine");
  EXPECT_TRUE(says("55 matches"));
  clickRow("Groups", 1);
  EXPECT_TRUE(says("\n5 matches"));
  choose("Reason filter", "Any reason");
  type("Search id or payload", "late-us");
  EXPECT_TRUE(says("10 matches"));
  table("Entries")->horizontalHeader()->setSortIndicator(0, Qt::DescendingOrder);
  EXPECT_EQ(rowsOf("Entries", 10, {0}).at(0), "late-us-9");

  click("Export all");
  pickFile(scratch.path("entries.jsonl"));
  EXPECT_TRUE(says("Exported 10 rows"));
  EXPECT_THAT(contentOf(scratch.path("entries.jsonl")), HasSubstr(R"("event_id":"late-us-9")"));
  choose("Status", "Applied");
  EXPECT_TRUE(says("\n0 matches"));
}

TEST_F(ReviewPages, CheckBoxesChooseEntriesByMouseAlone) {
  receiveOutage();
  click("Quarantine");
  clickRow("Entries", 0);
  QTableView* entries = table("Entries");
  for (const int row : {1, 3, 0}) {
    QTest::mouseClick(entries->viewport(), Qt::LeftButton, {},
                      {22, entries->rowViewportPosition(row) + 10});
  }
  EXPECT_TRUE(says("2 of 55 selected"));
  EXPECT_TRUE(entries->selectionModel()->isRowSelected(3));
  click("Check every row");
  EXPECT_TRUE(says("All 55 matches selected"));
}

TEST_F(ReviewPages, OnlyTheSelectedEntriesAreRejected) {
  receiveOutage();
  click("Quarantine");
  clickRow("Entries", 0);
  clickRow("Entries", 2, Qt::ControlModifier);
  EXPECT_TRUE(says("2 of 55 selected"));
  click("Reject 2 events…");
  EXPECT_TRUE(says("to be rejected"));
  type("Reason", "Test orders");
  QTest::keyClick(control("Reason"), Qt::Key_Return, Qt::ControlModifier);
  EXPECT_TRUE(says("Rejected 2 events"));
  click("Show its events");
  EXPECT_THAT(rowsOf("Entries", 2, {0, 7}), ElementsAre("late-0 | Rejected", "late-2 | Rejected"));
}

TEST_F(ReviewPages, TheKeypadsEnterDoesWhatTheOtherDoes) {
  receiveOutage();
  click("Quarantine");
  click("Review all");
  clickRow("Windows before and after", 0);
  ASSERT_EQ(rowsOf("Windows before and after", 4, {0}).size(), 4);
  QTest::keyClick(table("Windows before and after"), Qt::Key_Enter, Qt::KeypadModifier);
  EXPECT_EQ(rowsOf("Windows before and after", 2, {0}).size(), 2);
  type("Reason", "Mobile outage");
  QTest::keyClick(control("Reason"), Qt::Key_Enter, Qt::ControlModifier | Qt::KeypadModifier);
  EXPECT_TRUE(says("Applied 50 events"));
}

TEST_F(ReviewPages, ATableWithANarrowColumnFitsItsWidth) {
  receiveOutage();
  client().decide({.action = Action::Reject, .why = std::string(200, 'x')});
  click("Audit");
  ASSERT_EQ(rowsOf("Audit log", 1, {0}).size(), 1);
  const QTableView* log = table("Audit log");
  EXPECT_TRUE(
      eventually([&] { return log->horizontalHeader()->length() == log->viewport()->width(); }));
}

TEST_F(ReviewPages, AmendedEntryKeepsEveryDigit) {
  receive({{"good", 30, "02T10:10", "02T10:10"},
           {"bad", 1, "02T10:20", "02T10:20",
            R"("region":"eu","amount":"ten","n":12345678901234567890123)"},
           {"today", 1, "03T09:30", "03T09:30"}});
  click("Quarantine");
  clickRow("Entries", 0);
  click("Copy");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
              HasSubstr("  \"n\": 12345678901234567890123\n"));
  click("Amend…");
  auto* editor = qobject_cast<QPlainTextEdit*>(control("Corrected payload"));
  editor->setPlainText(editor->toPlainText().replace("ten", "123456789012345678.01"));
  confirm("From the invoice", "Amend 1 event");
  EXPECT_EQ(published(), "123456789012345978.01");
}

TEST_F(ReviewPages, RecomputeTakesTheChosenRange) {
  receiveOutage();
  click("Windows");
  choose("Event time", "Other…");
  type("From", "2 March\r");
  EXPECT_TRUE(says("“2 March” is not a time."));
  type("From", "2026-03-02 11:00");
  type("Before", "2026-03-02 12:00\r");
  EXPECT_TRUE(says("1 result;"));
  click("Recompute this range…");
  confirm("", "Apply 20 events");
  EXPECT_EQ(published(), "3200.00");
}

TEST_F(ReviewPages, YesterdayFollowsTheChosenZone) {
  receiveOutage();
  click("Windows");
  click("Reconcile yesterday");
  EXPECT_TRUE(says("3 results"));
  session().setZone(*TimeZone::named("America/New_York"));  // 03:00 UTC is the day before
  EXPECT_THAT(rowsOf("Results", 2, {0}), ElementsAre("2 Mar 06:00 – 07:00", "2 Mar 05:00 – 06:00"));
}

TEST_F(ReviewPages, ReconcilesAgainstSomeoneElsesTotals) {
  receiveOutage();
  click("Windows");
  click("Against a CSV…");
  pickFile(scratch.write("billing.csv",
                         "window_start,region,count,sum\n2026-03-02T11:00:00Z,eu,121,1207.00\n"));
  EXPECT_TRUE(says("No entry explains the difference"));
  EXPECT_TRUE(says("Read from billing.csv"));
  click("Use the raw records");
  EXPECT_TRUE(says("All of the difference is explained."));
}

// The dialog opens each file that it lists.
TEST_F(ReviewPages, ChoosingAFileLeavesTheStoreLocked) {
  receiveOutage();
  QFile probe(ui::qt(store().string()));
  ASSERT_TRUE(probe.open(QFile::ReadOnly));
  const auto locked = [&] {
    struct flock whole = {.l_type = F_WRLCK};
    return fcntl(probe.handle(), F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
  };
  click("Windows");
  click("Against a CSV…");
  ASSERT_TRUE(locked());

  auto* dialog = console().findChild<QFileDialog*>();
  dialog->setDirectory(ui::qt(scratch.path().string()));
  dialog->setNameFilter("*.db");
  const auto* files = dialog->findChild<QListView*>("listView");
  ASSERT_TRUE(eventually(
      [&] { return files->model()->index(0, 0, files->rootIndex()).data() == "test.db"; }));
  EXPECT_TRUE(locked());
}

TEST_F(ReviewPages, ScheduledRunsAreShownAndCanBeHidden) {
  receive({{"ten", 30, "02T10:10", "02T10:10"},
           {"noon", 1, "02T12:10", "02T12:10"},
           {"late", 1, "02T10:20", "02T12:11"},
           {"evening", 1, "02T18:00", "02T18:00"}},
          {"recompute.every=1h"});
  click("Audit");
  EXPECT_THAT(rowsOf("Audit log", 1, {3}), ElementsAre("Scheduled run"));
  QTest::keyClick(buttonIn(console(), "Show scheduled runs"), Qt::Key_Space);
  EXPECT_THAT(rowsOf("Audit log", 0, {3}), ElementsAre());
}

TEST_F(ReviewPages, RunningJobIsCancelledOnTheAuditPage) {
  receiveOutage();
  QString failure;
  ui::Jobs::of(session()).start(
      "Long job", &console(),
      [](const Progress& progress) -> bool {
        for (;; std::this_thread::sleep_for(Duration(1))) progress("Working", 0.5);
      },
      [](bool) {}, [&](const QString& message) { failure = message; });
  click("Audit");
  EXPECT_TRUE(says("Long job · Working…"));
  click("Cancel");
  EXPECT_TRUE(eventually([&] { return buttonIn(console(), "Cancel") == nullptr; }));
  EXPECT_EQ(failure, "Cancelled. Nothing was changed.");
}

}  // namespace
}  // namespace tidemark::test

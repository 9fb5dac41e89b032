#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QScrollBar>
#include <future>

#include "engine/base/error.h"
#include "tests/ui/fixture.h"
#include "ui/core/paged_table.h"
#include "ui/kit/table_view.h"

namespace tidemark::test {
namespace {

using ui::PagedModel;
using Numbers = ui::PagedTable<std::int64_t>;

// The numbers from `first` on, in either direction.
Numbers::Source numbersFrom(std::int64_t first, std::int64_t count) {
  return {[count] { return count; },
          [=](ui::Sort sort, Page page, const Visitor<std::int64_t>& visit) {
            for (auto row = page.offset; row < std::min(count, page.offset + page.limit); ++row) {
              visit(first + (sort.descending ? count - 1 - row : row));
            }
          }};
}

class PagedModelTest : public testing::Test {
 protected:
  PagedModelTest() {
    view.resize(400, 300);
    view.show();
  }

  void settle() {
    ASSERT_TRUE(eventually([&] {
      view.viewport()->repaint();
      return model.loaded();
    }));
  }
  QString textAt(int row) { return model.index(row, 0).data().toString(); }
  void clickHeader(int column) {
    const QPoint place(view.columnViewportPosition(column) + 20, 10);
    QTest::mouseClick(view.horizontalHeader()->viewport(), Qt::LeftButton, {}, place);
  }

  Numbers model{{{{.title = "Number", .width = 100, .numeric = true, .sortKey = 0},
                  [](std::int64_t number) { return ui::Cell{QString::number(number)}; }},
                 {{.title = "Parity"},
                  [](std::int64_t number) { return ui::Cell{number % 2 == 0 ? "even" : "odd"}; }}},
                [](std::int64_t number) { return std::to_string(number); },
                nullptr};
  ui::TableView view{&model, "Numbers"};
};

TEST_F(PagedModelTest, KeepsQtsRulesAsRowsComeAndGo) {
  const QAbstractItemModelTester tester(&model,
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  model.setSource(numbersFrom(0, 450));
  settle();
  view.selectRow(3);
  for (const auto& [first, count] : {std::pair(-5, 700), {2, 10}, {0, 0}, {7, 201}}) {
    model.updateSource(numbersFrom(first, count));
    settle();
    EXPECT_EQ(model.rowCount(), count);
  }
  EXPECT_EQ(textAt(0), "7");
}

TEST_F(PagedModelTest, HoldsOnlyAFewPagesOfAMillionRows) {
  model.setSource(numbersFrom(0, 1'000'000));
  settle();
  EXPECT_EQ(model.cachedPages(), 1);
  for (int row = 0; row < 1'000'000; row += 25'000) {
    view.verticalScrollBar()->setValue(row);
    settle();
    ASSERT_EQ(textAt(row), QString::number(row));
  }
  EXPECT_LE(model.cachedPages(), PagedModel::kCachedPages);
}

TEST_F(PagedModelTest, RefreshKeepsScrollPositionAndSelectionFollowsItsRow) {
  model.setSource(numbersFrom(0, 1000));
  settle();
  view.verticalScrollBar()->setValue(500);
  settle();
  view.selectRow(505);

  model.updateSource(numbersFrom(-3, 1003));
  settle();
  EXPECT_EQ(view.verticalScrollBar()->value(), 500);
  ASSERT_EQ(view.selectedCount(), 1);
  EXPECT_EQ(textAt(static_cast<int>(view.selectedRanges()[0].offset)), "505");
}

TEST_F(PagedModelTest, SelectionNeverSlidesOntoAnotherRow) {
  model.setSource(numbersFrom(0, 50));
  settle();
  view.selectRow(2);
  model.updateSource(numbersFrom(3, 47));
  settle();
  EXPECT_EQ(view.selectedCount(), 0);
}

TEST_F(PagedModelTest, HeaderSortsThroughTheSourceWhereTheColumnCan) {
  model.setSource(numbersFrom(0, 1000));
  settle();
  clickHeader(0);
  clickHeader(0);
  settle();
  EXPECT_EQ(textAt(0), "999");
  clickHeader(1);
  settle();
  EXPECT_EQ(textAt(0), "999");
  EXPECT_EQ(view.horizontalHeader()->sortIndicatorSection(), 0);
}

TEST_F(PagedModelTest, SlowAnswerToAnOldFilterIsDropped) {
  std::promise<void> release;
  Numbers::Source slow = numbersFrom(0, 5);
  slow.count = [released = release.get_future().share()] {
    released.wait();
    return 5;
  };
  model.setSource(slow);
  EXPECT_EQ(view.placeholder(), "Loading…");
  model.setSource(numbersFrom(100, 2));
  settle();
  release.set_value();
  ui::Query::waitForAll();
  QApplication::processEvents();
  EXPECT_EQ(model.rowCount(), 2);
  EXPECT_EQ(textAt(0), "100");
}

TEST_F(PagedModelTest, SaysWhyItFailedAndRecovers) {
  Numbers::Source broken = numbersFrom(0, 5);
  broken.count = []() -> std::int64_t { throw Error("The disk is gone."); };
  model.setSource(broken);
  settle();
  EXPECT_EQ(model.state(), PagedModel::State::Failed);
  EXPECT_EQ(model.error(), "The disk is gone.");

  view.setEmptyText("No numbers");
  model.updateSource(numbersFrom(0, 0));
  settle();
  EXPECT_EQ(view.placeholder(), "No numbers");
}

TEST_F(PagedModelTest, CopiesRowsThatWereNeverLoaded) {
  model.setSource(numbersFrom(0, 1000));
  settle();
  QApplication::clipboard()->clear();
  view.selectAll();
  QTest::keySequence(&view, QKeySequence::Copy);
  ASSERT_TRUE(eventually([] { return !QApplication::clipboard()->text().isEmpty(); }));
  const QString copied = QApplication::clipboard()->text();
  EXPECT_EQ(copied.count('\n'), 1000);
  EXPECT_TRUE(copied.endsWith("998\teven\n999\todd\n"));
}

}  // namespace
}  // namespace tidemark::test

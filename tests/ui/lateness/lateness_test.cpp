#include <fmt/core.h>

#include <QClipboard>
#include <QGuiApplication>

#include "tests/ui/fixture.h"
#include "ui/lateness/lateness_page.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// An order a minute from `first`. Every tenth is the slow shop's, and comes 40 minutes late.
std::string ordersWithASlowShop(int first, int count) {
  std::string lines;
  for (int nth = first; nth < first + count; ++nth) {
    const Time now = *parseIso("2026-03-02T02:00:00Z") + nth * 1min;
    const bool slow = nth % 10 == 9;
    lines += fmt::format(
        R"({{"event_id":"{}","event_time":"{}","arrival_time":"{}","tenant":"{}","region":"eu","amount":2}})"
        "\n",
        nth, formatIso(slow ? now - 40min : now), formatIso(now + 1s), slow ? "<b>slow" : "quick");
  }
  return lines;
}

class LatenessTest : public StoreTest {
 protected:
  void show(std::string_view lines) {
    record(lines, {"watermark.out_of_orderness=0s"}, true);
    page = std::make_unique<ui::LatenessPage>(session());
    page->resize(1200, 800);
    page->show();
  }

  [[nodiscard]] testing::AssertionResult says(const std::string& words) const {
    return comesToSay(*page, words);
  }

  [[nodiscard]] bool tableShows(const QString& name, int row, int column,
                                const QString& text) const {
    const QAbstractItemModel* model = controlIn<ui::TableView>(*page, name)->model();
    return eventually([&] { return model->index(row, column).data().toString() == text; });
  }

  [[nodiscard]] bool chosenQuarantines(const QString& text) const {
    return tableShows("What the chosen wait would do", 3, 1, text);
  }

  void TearDown() override {
    page.reset();
    StoreTest::TearDown();
  }

  std::unique_ptr<ui::LatenessPage> page;
};

TEST_F(LatenessTest, TheSliderShowsWhatASettingWouldHaveDone) {
  show(ordersWithASlowShop(0, 100));
  ASSERT_TRUE(says("Allow 45m with out_of_orderness 0s."));
  EXPECT_TRUE(says("The recording is too short to tell"));
  EXPECT_TRUE(chosenQuarantines("0 · 0%"));

  QTest::keyClick(page->findChild<ui::StepSlider*>(), Qt::Key_Left);
  EXPECT_TRUE(chosenQuarantines("10 · 10.0%"));
  ASSERT_TRUE(clickButton(*page, "Copy the lines"));
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(), HasSubstr(R"(allowed = "30m")"));

  auto* curve = page->findChild<ui::WaitCurve*>();
  QTest::mouseClick(curve, Qt::LeftButton, {}, {curve->width() - 40, 120});
  EXPECT_EQ(curve->chosen()->choice, (LatenessChoice{0s, 45min}));
  curve->save(ui::qt(scratch.path("curve.csv").string()));
  ui::Query::waitForAll();
  EXPECT_THAT(contentOf(scratch.path("curve.csv")), HasSubstr("0s,45m,0,2700000,100,90,10,"));
}

TEST_F(LatenessTest, ARowShowsItsOwnDistribution) {
  show(ordersWithASlowShop(0, 100));
  const QString table = "Lateness by partition or key";
  ASSERT_TRUE(tableShows(table, 1, 0, "<b>slow / eu"));
  const auto* chart = page->findChild<ui::LatenessChart*>();
  EXPECT_EQ(chart->profile().total.events(), 100);
  controlIn<ui::TableView>(*page, table)->selectRow(1);
  EXPECT_TRUE(eventually([&] { return chart->profile().total.events() == 10; }));
  controlIn<QComboBox>(*page, "Group by")->setCurrentText("By partition");
  EXPECT_TRUE(tableShows(table, 1, 0, "No partition"));
  EXPECT_EQ(chart->profile().total.events(), 100);
  const auto* scatter = page->findChild<ui::ArrivalScatter*>();
  EXPECT_TRUE(eventually([&] { return scatter->map().groups.size() == 2; }));
}

TEST_F(LatenessTest, FollowsTheRangeAndNewRecordsAndKeepsTheChoice) {
  show(ordersWithASlowShop(0, 100));
  ASSERT_TRUE(says("Allow 45m"));
  QTest::keyClick(page->findChild<ui::StepSlider*>(), Qt::Key_Home);
  session().setRange(ui::TimeAxis::Arrival, TimeRange{.from = *parseIso("2026-03-02T05:20:00Z")});
  EXPECT_TRUE(says("No record has arrived in this time range."));
  EXPECT_EQ(buttonIn(*page, "Copy"), nullptr);

  record(ordersWithASlowShop(200, 50), {}, true);
  // On a busy machine, the page waits to be asked.
  ASSERT_TRUE(eventually([&] {
    if (QAbstractButton* again = buttonIn(*page, "Replay with 50 new records")) again->click();
    return buttonIn(*page, "Apply 0s") != nullptr;
  }));
  EXPECT_TRUE(chosenQuarantines("5 · 10.0%"));
}

}  // namespace
}  // namespace tidemark::test

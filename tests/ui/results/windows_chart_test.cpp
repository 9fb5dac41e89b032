
#include <QLabel>

#include "tests/ui/review_fixture.h"
#include "ui/results/totals_chart.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class WindowsChartTest : public ReviewTest {
 protected:
  ui::TimeSeriesChart& chart() { return *console().findChild<ui::TotalsChart*>(); }

  // Once the arrival times have been read.
  Rows legend() {
    std::ignore = eventually(
        [&] { return !chart().legend().empty() && chart().legend().back().name == "By arrival"; });
    Rows items;
    for (const ui::LegendItem& item : chart().legend()) {
      items.push_back((item.name + ' ' + item.value).toStdString());
    }
    return items;
  }
};

TEST_F(WindowsChartTest, TellsTheStatesApartBesideWhatArrivalTimeWouldHaveShown) {
  receiveOutage();
  receive({{"next", 1, "03T09:40", "03T09:40"}});
  console().navigate(ui::PageId::Windows);
  EXPECT_THAT(legend(), ElementsAre("Settled 1,000.00", "Final 2,000.00", "Provisional 10.00",
                                    "By arrival 3,570.00"));
  EXPECT_THAT(chart().data().toCsv(),
              HasSubstr("2026-03-03T09:00:00.000Z,2026-03-03T10:00:00.000Z,,,10.00,570.00"));
  choose("Measure", "Events");
  choose("Event time", "Yesterday");
  EXPECT_THAT(legend(), ElementsAre("Settled 100", "Final 200", "By arrival 300"));
}

TEST_F(WindowsChartTest, DraggingNarrowsTheTableAndTheOverviewAndEnterOpensTheEvents) {
  receiveOutage();
  console().navigate(ui::PageId::Windows);
  choose("Event time", "Yesterday");
  ASSERT_EQ(legend().size(), 3);
  EXPECT_EQ(session().range(ui::TimeAxis::Event).from, parseIso("2026-03-02"));
  QTest::mousePress(&chart(), Qt::LeftButton, {}, {chart().width() / 2, 90});
  QTest::mouseRelease(&chart(), Qt::LeftButton, {}, {chart().width() - 1, 90});
  EXPECT_THAT(rowsOf("Results", 2, {0}), ElementsAre("2 Mar 11:00 – 12:00", "2 Mar 10:00 – 11:00"));
  EXPECT_GT(session().range(ui::TimeAxis::Event).from, parseIso("2026-03-02T04:00"));

  ASSERT_THAT(legend(), ElementsAre("Final 2,000.00", "By arrival 2,000.00"));
  QTest::keyClick(&chart(), Qt::Key_Left);
  QTest::keyClick(&chart(), Qt::Key_Return);
  EXPECT_TRUE(says("30 matches"));
}

TEST_F(WindowsChartTest, SlidingWindowsAreNeverAddedUp) {
  receive({{"ten", 10, "02T10:10", "02T10:10"},
           {"next", 1, "02T14:10", "02T14:10"},
           {"late", 2, "02T10:20", "02T14:11"}},
          {"window.type=sliding", "window.slide=30m"});
  console().navigate(ui::PageId::Windows);
  EXPECT_THAT(legend().front(), "Final 100.00");  // the latest of two, and not their sum
  EXPECT_THAT(chart().data().toCsv(),
              HasSubstr("2026-03-02T09:30:00.000Z,2026-03-02T10:30:00.000Z,100.00,"));
  click("Recompute this range");
  EXPECT_THAT(rowsOf("Windows before and after", 2, {4}), ElementsAre("+20.00", "+20.00"));
  EXPECT_EQ(console().findChild<QLabel*>("change")->text(), "+20.00");
}

TEST_F(WindowsChartTest, DistinctCountsAreShownForEachResultAlone) {
  const auto by = [](const std::string& user) {
    return R"("region":"eu","amount":"1","user":")" + user + '"';
  };
  receive({{"a", 3, "02T10:10", "02T10:10", by("ann")},
           {"b", 1, "02T10:20", "02T10:20", by("bo")},
           {"next", 1, "02T14:10", "02T14:10", by("bo")}},
          {"window.type=session", "window.gap=15m", "fields.distinct=user"});
  console().navigate(ui::PageId::Windows);
  EXPECT_THAT(rowsOf("Results", 1, {0, 2, 3}), ElementsAre("2 Mar 10:10 – 10:35 | 4 | 2"));
  EXPECT_THAT(legend().front(), "Final 4.00");
}

TEST_F(WindowsChartTest, RefundsGoBelowZeroAndAmountsStayExact) {
  receive({{"refund", 1, "02T10:10", "02T10:10", R"("region":"eu","amount":"-90071992547409.93")"},
           {"next", 1, "02T11:10", "02T11:10"}});
  console().navigate(ui::PageId::Windows);
  EXPECT_THAT(legend().front(), HasSubstr("-90,071,992,547,409.93"));
  const ui::ValueAxis axis({-30, 50}, ui::Unit::Amount, ui::Scale::Linear, 5);
  EXPECT_EQ(axis.ticks().front().label, "-40");
  EXPECT_DOUBLE_EQ(axis.placeOf(0), 0.4);
}

}  // namespace
}  // namespace tidemark::test

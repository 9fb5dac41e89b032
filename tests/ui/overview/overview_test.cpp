#include <fmt/core.h>

#include <QImage>

#include "engine/base/text.h"
#include "tests/ui/fixture.h"
#include "ui/overview/overview_page.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

// Two partitions send every ten seconds, and from minute 10 the second sends nothing newer.
std::string stalledPartition(const std::string& name) {
  const Time start = *parseIso("2026-03-02T02:00:00Z");
  std::string lines;
  for (Time now = start; now < start + 1h; now += 10s) {
    for (const bool stalled : {false, true}) {
      lines += fmt::format(
          R"({{"event_id":"{}","event_time":"{}","arrival_time":"{}","partition":"{}","tenant":"a","region":"eu","amount":1}})"
          "\n",
          lines.size(), formatIso(stalled ? std::min(now, start + 10min) : now), formatIso(now),
          stalled ? name : "0");
    }
  }
  return lines;
}

class OverviewTest : public StoreTest {
 protected:
  void show() {
    page = std::make_unique<ui::OverviewPage>(session());
    page->resize(1200, 800);
    page->show();
    QObject::connect(page.get(), &ui::ConsolePage::navigate,
                     [this](const ui::Destination& destination) { asked = destination; });
    charts = page->findChildren<ui::TimeSeriesChart*>();
    ASSERT_TRUE(eventually([&] { return !charts[0]->data().empty(); }));
  }

  ui::TableView& table(const QString& name) {
    const auto tables = page->findChildren<ui::TableView*>();
    ui::TableView* found = *std::ranges::find(tables, name, &QWidget::accessibleName);
    EXPECT_TRUE(eventually([&] { return found->model()->rowCount() > 0; }));
    return *found;
  }

  QWidget* plot() { return charts[0]; }

  void TearDown() override {
    page.reset();
    StoreTest::TearDown();
  }

  std::unique_ptr<ui::OverviewPage> page;
  QList<ui::TimeSeriesChart*> charts;
  std::optional<ui::Destination> asked;
};

TEST_F(OverviewTest, ShowsTheStoresOwnFigures) {
  record(exampleOrders(), {"recompute.every=off"});
  show();
  const Status& status = session().status();
  const std::string text = textIn(*page);
  EXPECT_THAT(text, HasSubstr(diagnose(status).headline));
  EXPECT_THAT(text, HasSubstr("22/min"));
  EXPECT_THAT(text, HasSubstr("\n4,000 records\n"));
  EXPECT_THAT(text, HasSubstr(describeRatio(status.health.activity.fates.correctionRatio())));
  EXPECT_THAT(text, HasSubstr(describeAmount(status.health.backlog.totals.sum().value())));
  ASSERT_EQ(charts.size(), 6);
  for (const ui::TimeSeriesChart* chart : charts) EXPECT_FALSE(chart->data().empty());
  EXPECT_EQ(table("Partitions").model()->rowCount(), 8);
}

TEST_F(OverviewTest, PutsThePartitionThatHoldsTheWatermarkFirst) {
  record(stalledPartition("<b>7</b>"), {}, true);
  show();
  const QAbstractItemModel* partitions = table("Partitions").model();
  EXPECT_EQ(partitions->index(0, 0).data().toString(), "<b>7</b>");
  EXPECT_EQ(partitions->index(0, 1).data().toString(), "Holds the watermark");
  EXPECT_THAT(textIn(*page), HasSubstr("Over the"));
  for (const QLabel* label : page->findChildren<QLabel*>())
    EXPECT_EQ(label->textFormat(), Qt::PlainText);
}

TEST_F(OverviewTest, DraggingOneChartZoomsAllAndADoubleClickGoesBack) {
  record(exampleOrders());
  show();
  const TimeRange whole = charts[5]->data().range;
  QTest::mousePress(plot(), Qt::LeftButton, {}, {150, 90});
  QTest::mouseRelease(plot(), Qt::LeftButton, {}, {250, 90});
  const TimeRange zoomed = session().range(ui::TimeAxis::Arrival);
  EXPECT_GT(zoomed.from, whole.from);
  EXPECT_LT(zoomed.to, whole.to);
  ASSERT_TRUE(eventually([&] { return charts[5]->data().range == zoomed; }));

  charts[5]->menu()->actions().back()->trigger();
  EXPECT_EQ(std::get<EntryFilter>(asked.value()).arrival, zoomed);

  QTest::mouseDClick(plot(), Qt::LeftButton, {}, {200, 90});
  EXPECT_TRUE(eventually([&] { return charts[5]->data().range == whole; }));
}

TEST_F(OverviewTest, TheCursorOfOneChartIsReadByTheOthers) {
  record(stalledPartition("7"), {}, true);
  show();
  const QString latest = charts[1]->legend().at(2).value;
  for (int press = 0; press < 5; ++press) QTest::keyClick(plot(), Qt::Key_Left, Qt::ShiftModifier);
  const QString earlier = charts[1]->legend().at(2).value;
  EXPECT_THAT(earlier.toStdString(), HasSubstr(" min"));
  EXPECT_NE(earlier, latest);
}

TEST_F(OverviewTest, SavesAChartOrSaysWhyNot) {
  record(exampleOrders());
  show();
  const auto path = [&](const char* name) { return ui::qt(scratch.path(name).string()); };
  charts[1]->save(path("lateness.csv"));
  charts[0]->save(path("lag.png"));
  charts[2]->save(path("absent/ratios.png"));
  ASSERT_TRUE(comesToSay(*page, "Cannot save"));
  ui::Query::waitForAll();
  EXPECT_EQ(contentOf(scratch.path("lateness.csv")), charts[1]->data().toCsv());
  EXPECT_FALSE(QImage(path("lag.png")).isNull());
}

TEST_F(OverviewTest, APendingGroupOpensItsEntries) {
  record(exampleOrders(), {"recompute.every=off"});
  show();
  QTest::mouseClick(table("Pending").viewport(), Qt::LeftButton, {}, {40, 10});
  EXPECT_EQ(std::get<EntryFilter>(asked.value()),
            entriesOf(session().status().pendingGroups.at(0)));
}

TEST_F(OverviewTest, PlotsNothingForAStatusFromBeforeTheFirstRecord) {
  record(exampleOrders());
  const auto report = ui::HealthReport::read(*session().client(), Status(), TimeRange());
  for (const ui::HealthChart& chart : report.charts) EXPECT_TRUE(chart.data.empty());
}

TEST_F(OverviewTest, SaysThatTheStoreIsLostAndShowsNoOldFigures) {
  record(exampleOrders());
  show();
  std::filesystem::rename(store(), scratch.path("moved.db"));
  ASSERT_TRUE(eventually([&] { return session().lost(); }));
  EXPECT_THAT(textIn(*page), HasSubstr("has been moved or removed"));
  EXPECT_THAT(textIn(*page), Not(HasSubstr("4,000 records")));

  std::filesystem::rename(scratch.path("moved.db"), store());
  ASSERT_TRUE(eventually([&] { return !session().lost(); }));
  EXPECT_THAT(textIn(*page), HasSubstr("4,000 records"));
}

}  // namespace
}  // namespace tidemark::test

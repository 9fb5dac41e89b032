#include "ui/charts/chart_data.h"

#include "tests/ui/fixture.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::SizeIs;
using ui::Scale;
using ui::Unit;

const Time kMidnight = *parseIso("2026-03-02");

std::vector<QString> labelsOf(const std::vector<ui::Tick>& ticks) {
  std::vector<QString> labels;
  labels.reserve(ticks.size());
  for (const ui::Tick& tick : ticks) labels.push_back(tick.label);
  return labels;
}

std::vector<QString> valueLabels(const std::vector<double>& values, Unit unit, Scale scale,
                                 int most) {
  return labelsOf(ui::ValueAxis(values, unit, scale, most).ticks());
}

ui::ChartData chartAtMinutes(const std::vector<int>& minutes) {
  ui::ChartData data{.range = {kMidnight, kMidnight + 4h}, .step = 1min, .series = {{"Lag"}}};
  for (const int minute : minutes)
    data.series[0].points.push_back({kMidnight + minute * 1min, minute + 0.5});
  return data;
}

TEST(Axis, TicksAreRoundInTheirUnit) {
  EXPECT_THAT(valueLabels({47 * 60'000.0}, Unit::Milliseconds, Scale::Linear, 4),
              ElementsAre("0", "20 min", "40 min", "1 h"));
  EXPECT_THAT(valueLabels({2.1e8}, Unit::Bytes, Scale::Linear, 4),
              ElementsAre("0", "100 MB", "200 MB", "300 MB"));
  EXPECT_THAT(valueLabels({0.017}, Unit::Ratio, Scale::Linear, 3), ElementsAre("0", "1%", "2%"));
  EXPECT_THAT(valueLabels({1}, Unit::Count, Scale::Linear, 5), ElementsAre("0", "1"));
  EXPECT_THAT(valueLabels({0, 0}, Unit::Count, Scale::Logarithmic, 5), ElementsAre("0"));
}

TEST(Axis, ZeroLiesOnTheFloorOfALogarithmicAxis) {
  const ui::ValueAxis axis({0, 3, 800}, Unit::PerSecond, Scale::Logarithmic, 6);
  EXPECT_THAT(labelsOf(axis.ticks()), ElementsAre("0", "1", "10", "100", "1,000"));
  EXPECT_EQ(axis.placeOf(0), 0);
  EXPECT_DOUBLE_EQ(axis.placeOf(10), 0.5);
}

TEST(Axis, TimeTicksAreRoundInTheChosenZone) {
  const TimeRange evening{kMidnight + 17h, kMidnight + 20h};
  EXPECT_THAT(labelsOf(ui::timeTicks(evening, *TimeZone::named("Asia/Kolkata"), 4)),
              ElementsAre("23:00", "3 Mar", "01:00"));
  EXPECT_THAT(labelsOf(ui::timeTicks({kMidnight, kMidnight + 365 * 24h}, {}, 4)),
              ElementsAre("Jul 2026", "Jan 2027"));
}

TEST(Axis, ARangeWithAnOpenEndHasNoTimeTicks) {
  for (const TimeRange open : {TimeRange(), {.from = kMidnight}, {.to = kMidnight}}) {
    EXPECT_THAT(ui::timeTicks(open, {}, 8), SizeIs(0));
  }
  EXPECT_THAT(ui::timeTicks({*parseIso("0001-01-01"), *parseIso("9999-12-31")}, {}, 4), SizeIs(4));
}

TEST(ChartData, AnOutageIsAGapAndASparseRecordingALine) {
  const ui::ChartData outage = chartAtMinutes({0, 1, 2, 3, 60, 61, 62, 200});
  EXPECT_THAT(outage.runsOf(outage.series[0]), ElementsAre(SizeIs(4), SizeIs(3), SizeIs(1)));
  EXPECT_EQ(outage.pointNear(outage.series[0], kMidnight + 30min), nullptr);

  const ui::ChartData sparse = chartAtMinutes({0, 10, 20, 35, 45});
  EXPECT_THAT(sparse.runsOf(sparse.series[0]), ElementsAre(SizeIs(5)));
}

TEST(ChartData, CsvLeavesGapsEmpty) {
  ui::ChartData data = chartAtMinutes({0, 2});
  data.series.push_back({.name = "Late", .points = {{kMidnight + 2min, 7}}});
  EXPECT_EQ(data.toCsv(),
            "from,to,\"Lag (count)\",\"Late (count)\"\n"
            "2026-03-02T00:00:00.000Z,2026-03-02T00:01:00.000Z,0.5,\n"
            "2026-03-02T00:02:00.000Z,2026-03-02T00:03:00.000Z,2.5,7\n");
}

}  // namespace
}  // namespace tidemark::test

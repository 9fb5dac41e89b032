#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "engine/api/wording.h"
#include "engine/output/review_reports.h"
#include "engine/output/status_report.h"
#include "tests/support/samples.h"

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string statusAs(Format format, const Status& status) {
  std::ostringstream out;
  writeStatus(out, format, status, {{makeKey({"acme", "eu"}), totalsOf(9, "1")}});
  return out.str();
}

TEST(Wording, ARangeIsNoFinerThanItsEnds) {
  EXPECT_EQ(describeRange({onTheDay("10:00"), onTheDay("10:05")}), "2026-03-02 10:00–10:05");
  EXPECT_EQ(describeRange({onTheDay("10:00"), onTheDay("10:00:00.25")}),
            "2026-03-02 10:00:00.000–10:00:00.250");
  EXPECT_EQ(describeRange({onTheDay("10:00"), onTheDay("10:00") + std::chrono::days(1)}),
            "2026-03-02 10:00 – 2026-03-03 10:00");
}

TEST(StatusReport, AnEmptyStoreHasNullTimesAndZeroRatios) {
  EXPECT_THAT(statusAs(Format::Json, Status()),
              AllOf(HasSubstr(R"("clock":null,"watermark":null)"), HasSubstr(R"("drop_ratio":0,)"),
                    HasSubstr(R"("partitions":[])")));
}

TEST(StatusReport, CsvIsOneRowThatMatchesItsHeader) {
  std::istringstream csv(statusAs(Format::Csv, healthyStatus()));
  std::string header;
  std::string row;
  std::getline(std::getline(csv, header), row);
  EXPECT_THAT(header, HasSubstr(",lateness_ms_p99,"));
  EXPECT_EQ(std::ranges::count(header, ','), std::ranges::count(row, ','));
}

TEST(StatusReport, ListsTheSlowestPartitionFirst) {
  Status status = healthyStatus();
  EXPECT_THAT(statusAs(Format::Table, status), Not(HasSubstr("Holds")));
  status.health.partitions[1].reached = onTheDay("02:13");
  EXPECT_THAT(statusAs(Format::Table, status),
              AllOf(ContainsRegex("\n7 +Holds the watermark .*\n3 +Keeping up"),
                    ContainsRegex("acme / eu +9 +1.00")));
}

TEST(ReconciliationReport, ShowsTheSumAndOnlyTheRowsThatDiffer) {
  Balance agreed{totalsOf(2, "20")};
  agreed[Share::Published] = agreed.batch;
  Balance low{totalsOf(3, "35")};
  low[Share::Published] = totalsOf(2, "30");
  low[Share::TooLate] = totalsOf(1, "5");
  Reconciliation found{
      agreed, {}, {"tenant"}, {{windowKeyOf({"agreed"}), agreed}, {windowKeyOf({"low"}), low}}};
  found.total += low;
  std::ostringstream out;
  writeReconciliation({out, Format::Table, {}}, found);
  EXPECT_THAT(out.str(), AllOf(ContainsRegex("Batch total +5 +55.00\n= Published +4 +50.00\n"),
                               ContainsRegex("Unexplained +0 +0.00"),
                               ContainsRegex("low +35.00 +30.00 +1 too_late"),
                               Not(HasSubstr("agreed")), Not(HasSubstr("Future"))));
}

TEST(PreviewReport, SaysWhyEntriesWouldBeSkipped) {
  const Preview preview{
      {.applied = {1, Decimal::parseAmount("5")}, .skipped = {{"past the cutoff", 2}}},
      {{windowKeyOf({"a", "b"}), totalsOf(2, "30"), totalsOf(3, "35")}}};
  std::ostringstream out;
  writePreview({out, Format::Table, {}}, preview);
  EXPECT_THAT(out.str(), AllOf(ContainsRegex("a / b +2 +3 +30.00 +35.00 +\\+5.00"),
                               HasSubstr("2 skipped: past the cutoff")));
}

}  // namespace
}  // namespace tidemark::test

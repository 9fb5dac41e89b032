#include "engine/report/diagnosis.h"

#include <gmock/gmock.h>

#include "tests/report/samples.h"

namespace tidemark::test {
namespace {

using testing::HasSubstr;

Status withPending(Reason reason, std::int64_t count) {
  Status status = healthyStatus();
  status.health.activity.fates.onTime -= count;
  status.health.activity.fates.quarantined = count;
  status.pendingGroups = {
      {.reason = reason, .cause = "field \"amount\" is absent", .totals = totalsOf(count, "50")}};
  return status;
}

Status withPartitionSevenBehind() {
  Status status = healthyStatus();
  status.health.partitions[1].reached = onTheDay("02:13:10");
  status.health.watermark = onTheDay("02:13");
  status.health.waitingWindows = 9;
  return status;
}

TEST(Diagnosis, NothingReadIsNeitherGoodNorBad) {
  EXPECT_EQ(diagnose(Status()).severity, Severity::Neutral);
  EXPECT_EQ(diagnose(Status()).headline, "Nothing has been read yet.");
}

TEST(Diagnosis, AFewEntriesDoNotSpoilAHealthyPipeline) {
  const Diagnosis found = diagnose(withPending(Reason::Invalid, 200));
  EXPECT_EQ(found.severity, Severity::Good);
  EXPECT_THAT(found.detail, HasSubstr("200 invalid"));
  EXPECT_EQ(diagnose(healthyStatus()).evidence, Evidence::None);
}

TEST(Diagnosis, NamesThePartitionThatHoldsTheWatermark) {
  const Diagnosis found = diagnose(withPartitionSevenBehind());
  EXPECT_EQ(found.headline, "Results are 47 min behind.");
  EXPECT_EQ(found.detail,
            "Partition 7 is sending nothing newer than 02:13 UTC and holds the "
            "watermark; 9 windows are waiting.");
  EXPECT_EQ(found.evidence, Evidence::Partition);
  EXPECT_EQ(found.partition, "7");
}

TEST(Diagnosis, GivesTimesInTheZoneWithTheDateIfItIsAnotherDay) {
  const TimeZone stJohns = TimeZone::named("America/St_Johns").value();
  Status status = withPartitionSevenBehind();
  EXPECT_THAT(diagnose(status, stJohns).detail, HasSubstr("than 22:43 NST"));
  status.health.clock = status.health.partitions[0].reached = onTheDay("04:00");
  EXPECT_THAT(diagnose(status, stJohns).detail, HasSubstr("than 2026-03-01 22:43 NST"));
}

TEST(Diagnosis, BlamesNoPartitionWhenAllAreBehind) {
  Status status = withPartitionSevenBehind();
  status.health.partitions[0].reached = onTheDay("02:14");
  EXPECT_EQ(diagnose(status).headline, "Results are 47 min behind.");
  EXPECT_EQ(diagnose(status).evidence, Evidence::Windows);
}

TEST(Diagnosis, ALagThatThePipelineAsksForIsHealthy) {
  Status status = withPartitionSevenBehind();
  status.pipeline.watermark.outOfOrderness = std::chrono::minutes(45);
  EXPECT_EQ(diagnose(status).severity, Severity::Good);
}

TEST(Diagnosis, SilenceIsNotHealth) {
  Status status = healthyStatus();
  status.engine = EngineState::Quiet;
  status.run.lastRecordAt = onTheDay("03:00");
  EXPECT_EQ(diagnose(status).severity, Severity::Warning);
  EXPECT_EQ(diagnose(status).headline, "Nothing has arrived since 03:00 UTC.");
}

TEST(Diagnosis, TellsAStoppedEngineFromAFinishedReplay) {
  Status status = withPending(Reason::PastCutoff, 3);
  status.engine = EngineState::Stopped;
  EXPECT_EQ(diagnose(status).severity, Severity::Warning);
  EXPECT_THAT(diagnose(status).detail, HasSubstr("7 windows are still open"));
  status.health.openWindows = 0;
  EXPECT_THAT(diagnose(status).detail, testing::Not(HasSubstr("0 windows")));
  status.health.openWindows = 7;
  status.run.inputEnded = true;
  EXPECT_THAT(diagnose(status).headline, HasSubstr("finished"));
  EXPECT_THAT(diagnose(status).detail, HasSubstr("3 past the cutoff"));
  EXPECT_EQ(diagnose(status).evidence, Evidence::Approvals);
}

TEST(Diagnosis, AFloodOfEntriesComesFirstEvenAfterAReplay) {
  const std::vector<std::pair<Reason, std::string>> headlines{
      {Reason::Invalid, "60.0% of the events are invalid"},
      {Reason::Future, "clocks are running ahead"},
      {Reason::Conflict, "reuse another's id"},
      {Reason::TooLate, "came too late"}};
  for (const auto& [reason, headline] : headlines) {
    Status status = withPending(reason, 600);
    status.engine = EngineState::Stopped;
    status.run.inputEnded = true;
    EXPECT_THAT(diagnose(status).headline, HasSubstr(headline));
    EXPECT_EQ(diagnose(status).evidence, Evidence::Quarantine);
  }
}

TEST(Diagnosis, PointsToProposalsThatWait) {
  const Diagnosis found = diagnose(withPending(Reason::PastCutoff, 3));
  EXPECT_EQ(found.evidence, Evidence::Approvals);
  EXPECT_THAT(found.detail, HasSubstr("3 entries (50.00)"));
}

}  // namespace
}  // namespace tidemark::test

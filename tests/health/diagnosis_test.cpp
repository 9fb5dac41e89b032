#include "engine/health/diagnosis.h"

#include <gmock/gmock.h>

#include "tests/support/samples.h"

namespace tidemark::test {
namespace {

using testing::HasSubstr;

Status withPending(Reason reason, std::int64_t count) {
  Status status = healthyStatus();
  status.health.activity.fates.onTime -= count;
  status.health.activity.fates.quarantined = count;
  status.pendingGroups = {{.reason = reason,
                           .cause = "field \"amount\" is absent",
                           .totals = {count, Decimal::parseAmount("50")}}};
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

TEST(Diagnosis, IsGreenOnlyIfNoEntryNeedsAPerson) {
  EXPECT_EQ(diagnose(healthyStatus()).evidence, Evidence::None);
  EXPECT_THAT(findProblems(healthyStatus()), testing::IsEmpty());
  for (const Reason reason : {Reason::Invalid, Reason::Future, Reason::Conflict, Reason::Expired}) {
    EXPECT_EQ(diagnose(withPending(reason, 1)).severity, Severity::Warning) << nameOf(reason);
  }
  Status late = withPending(Reason::TooLate, 1);
  late.health.firstClock = late.health.clock;
  EXPECT_EQ(diagnose(late).severity, Severity::Good);
  late.pipeline.recomputeHeld = true;
  EXPECT_THAT(diagnose(late).detail, HasSubstr("on hold"));
}

TEST(Diagnosis, TheWorstComesFirstThenTheNewestAndAStrayRecordNeverTakesTheHeadline) {
  Status status = withPartitionSevenBehind();
  status.health.partitions.push_back(
      {.name = "9", .lastHeard = onTheDay("02:49"), .idle = true, .silent = true});
  status.pendingGroups = {{.cause = "stray", .totals = {1, {}}, .firstSeen = onTheDay("02:59")},
                          {.cause = "flood", .totals = {300, {}}, .firstSeen = onTheDay("01:00")}};
  std::vector<std::string> told;
  for (const Diagnosis& problem : findProblems(status))
    told.push_back(std::string(nameOf(problem.severity)) + ": " + problem.headline);
  EXPECT_THAT(told, testing::ElementsAre("bad: Invalid input: flood.",
                                         "warning: Partition 9 has been silent for 11 min.",
                                         "warning: Results are 47 min behind.",
                                         "neutral: Invalid input: stray."));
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
      {Reason::Invalid, "Invalid input"},
      {Reason::Future, "clocks are running ahead"},
      {Reason::Conflict, "reused another's id"},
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

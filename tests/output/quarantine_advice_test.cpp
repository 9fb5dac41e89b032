#include "engine/output/quarantine_advice.h"

#include <gmock/gmock.h>

#include "tests/support/samples.h"

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> adviceOn(const std::vector<std::pair<int, Entry>>& entries,
                                  std::int64_t tooLateAfterEnd = 0) {
  QuarantineAdvisor advisor;
  for (const auto& [copies, entry] : entries) {
    for (int copy = 0; copy < copies; ++copy) advisor.add(entry);
  }
  Status status = healthyStatus();
  status.health.activity.lateness.add(std::chrono::hours(30) + std::chrono::minutes(20));
  return advisor.advise(status, tooLateAfterEnd);
}

TEST(QuarantineAdvice, IsForMoreThanAFifth) {
  EXPECT_FALSE(QuarantineAdvisor::isNeeded({.onTime = 80, .quarantined = 20}));
  EXPECT_TRUE(QuarantineAdvisor::isNeeded({.onTime = 79, .quarantined = 21}));
}

TEST(QuarantineAdvice, OnLatenessKeepsTheCutoffAtLeastTheAllowance) {
  EXPECT_THAT(adviceOn({{10, {.reason = Reason::TooLate}}}),
              ElementsAre(HasSubstr("--set lateness.allowed=31h --set lateness.cutoff=31h")));
}

TEST(QuarantineAdvice, NamesTheSettingBehindTheCommonestFault) {
  EXPECT_THAT(adviceOn({{3, {.cause = R"(field "amount" is absent)"}},
                        {9, {.cause = R"(field "event_time" is not a time)"}}}),
              ElementsAre(AllOf(HasSubstr("In 9 of them"), HasSubstr("fields.time_format"))));
}

TEST(QuarantineAdvice, GoesLargestFirstAndLeavesOutStragglers) {
  const Entry ahead{
      .reason = Reason::Future, .eventTime = onTheDay("11:00"), .arrivedAt = onTheDay("10:00")};
  EXPECT_THAT(adviceOn({{40, ahead}, {59, {.reason = Reason::Conflict}}, {1, {}}}),
              ElementsAre(HasSubstr("fields.id"),
                          AllOf(HasSubstr("1 h ahead"), HasSubstr("fields.time_zone"))));
}

TEST(QuarantineAdvice, DoesNotBlameTheAllowanceForAnInputThatEnded) {
  EXPECT_THAT(adviceOn({{10, {.reason = Reason::TooLate}}}, 10), testing::IsEmpty());
}

}  // namespace
}  // namespace tidemark::test

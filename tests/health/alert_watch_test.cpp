#include "engine/health/alert_watch.h"

#include <gmock/gmock.h>

#include "engine/base/error.h"
#include "engine/base/packing.h"
#include "engine/config/pipeline_file.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// One reading a minute, with the watch saved and restored after each.
class AlertWatchTest : public testing::Test {
 protected:
  void read(AlertKind kind, const std::vector<std::optional<std::int64_t>>& values) {
    for (const std::optional<std::int64_t> value : values) {
      const Time from = std::exchange(now, now + std::chrono::minutes(1));
      watch.judge({kind, value, from, {now, now}}, pipeline);
      settle();
    }
  }

  void limit(const std::string& setting) {
    pipeline = withOverrides(pipeline, {"alerts." + setting});
    watch.followLimits(pipeline, {now, now});
    settle();
  }

  void settle() {
    const std::string minute = std::to_string(now.time_since_epoch() / std::chrono::minutes(1));
    for (const Alert& alert : watch.takeChanges()) {
      if (alert.cleared) story.push_back("cleared at " + minute);
      if (std::exchange(lastId, alert.id) != alert.id) story.push_back("fired at " + minute);
    }
    watch = unpack<AlertWatch>(pack(watch));
  }

  Pipeline pipeline;
  AlertWatch watch;
  Time now;
  AlertId lastId = 0;
  std::vector<std::string> story;
};

TEST_F(AlertWatchTest, OneBadMinuteFiresNothing) {
  limit("drop_ratio=1%");
  read(AlertKind::DropRatio, {0, 500'000, 0, 500'000, 10'000, 10'000, 10'000});
  EXPECT_THAT(story, IsEmpty());
}

TEST_F(AlertWatchTest, AFigureThatHoversAtItsLimitIsOneSpell) {
  limit("drop_ratio=1%");
  read(AlertKind::DropRatio,
       {11'000, 12'000, 9'000, 11'000, 0, 0, 9'000, 9'000, 9'000, 9'000, 9'000});
  EXPECT_FALSE(watch.firing().at(0).recovering);
  EXPECT_EQ(watch.firing().at(0).worst, 12'000);
  read(AlertKind::DropRatio, {0, 0, 0, 0});
  EXPECT_TRUE(watch.firing().at(0).recovering);
  read(AlertKind::DropRatio, {0});
  EXPECT_THAT(story, ElementsAre("fired at 2", "cleared at 16"));
}

TEST_F(AlertWatchTest, FreeDiskIsBadWhenItIsLow) {
  limit("free_disk=1000");
  read(AlertKind::FreeDisk, {5000, 900, 700, 1100, 1100, 1100});
  EXPECT_EQ(watch.firing().at(0).worst, 700);
  read(AlertKind::FreeDisk, {1300, 1300});
  EXPECT_THAT(story, ElementsAre("fired at 2", "cleared at 8"));
}

TEST_F(AlertWatchTest, ClearsAtOnceWhenItsCauseIsGoneOrItsLimitIsRaised) {
  read(AlertKind::RecomputeBacklog, {20'000, std::nullopt, 20'000});
  limit("recompute_backlog=15000");
  EXPECT_EQ(watch.firing().at(0).limit, 15'000);
  limit("recompute_backlog=25000");
  read(AlertKind::RecomputeBacklog, {30'000});
  limit("recompute_backlog=off");
  read(AlertKind::RecomputeBacklog, {30'000});
  EXPECT_THAT(story, ElementsAre("fired at 1", "cleared at 2", "fired at 3", "cleared at 3",
                                 "fired at 4", "cleared at 4"));
}

TEST(AlertLimits, DefaultsFollowThePipelineAndChoicesSurviveBeingStored) {
  const Pipeline pipeline = parsePipeline(
      formatPipeline(parsePipeline("lateness.allowed = '2h'\n[alerts]\ndrop_ratio = '0.07%'\n"
                                   "no_data = 'off'\nfree_disk = '1GiB'\nrecompute_backlog = 5",
                                   "test")),
      "stored");
  EXPECT_EQ(limitOf(AlertKind::LatenessP99, pipeline), 7'200'000);
  EXPECT_EQ(limitOf(AlertKind::DropRatio, pipeline), 700);
  EXPECT_EQ(limitOf(AlertKind::NoData, pipeline), std::nullopt);
  EXPECT_EQ(limitOf(AlertKind::FreeDisk, pipeline), 1 << 30);
  EXPECT_EQ(limitOf(AlertKind::RecomputeBacklog, pipeline), 5);
}

TEST(AlertLimits, AWrongOneIsRefusedByName) {
  for (const std::string key : {"drop_ratio=5", "drop_ratio=101%", "drop_ratio=nan%", "no_data=0s",
                                "free_disk=much", "lost_records=-1"}) {
    EXPECT_THAT([&] { std::ignore = withOverrides({}, {"alerts." + key}); },
                testing::ThrowsMessage<UsageError>(HasSubstr(key.substr(0, key.find('=')))));
  }
}

}  // namespace
}  // namespace tidemark::test

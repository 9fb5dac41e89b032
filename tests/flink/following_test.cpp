#include <random>
#include <sstream>

#include "engine/config/pipeline_file.h"
#include "tests/flink/followed_job.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

TEST(FollowingAJob, EveryRecordHasOneFate) {
  FollowingStore store({R"(fields.filter="shop <> 'test'")"});
  BareSubtask job(store.plan());
  job.read(order("a", "10:00", "5"), "10:00");
  job.read(order("a", "10:00", "5"), "10:01", IdAnswer::Duplicate);
  job.read(order("a", "10:00", "6"), "10:01", IdAnswer::Conflict);
  job.read(order("t", "10:00", "1", "test"), "10:01");
  job.read(R"({"heartbeat":true,"event_time":"2026-03-02T10:02:00Z"})", "10:02");
  job.read("not JSON", "10:02");
  job.read(order("ahead", "10:08"), "10:02");
  job.reach("10:06");
  store.take(job.checkpoint());
  job.read(order("b", "10:01", "7"), "10:07");
  store.take(job.checkpoint());
  job.reach("10:35");
  job.read(order("c", "10:02"), "10:36");
  job.read(order("d", "01:00"), "10:36", IdAnswer::Expired);
  store.take(job.checkpoint());

  EXPECT_EQ(store.health().activity.fates, (FateCounts{.onTime = 1,
                                                       .late = 1,
                                                       .duplicate = 1,
                                                       .heartbeat = 1,
                                                       .quarantined = 5,
                                                       .filtered = 1}));
  EXPECT_THAT(store.entries(), ElementsAre("conflict pending", "invalid pending", "future pending",
                                           "too_late pending", "expired pending"));
  EXPECT_THAT(store.revisions(), ElementsAre("10:00 a on_time 1 5.00", "10:00 a correction 2 12.00",
                                             "10:00 a final 2 12.00"));
  EXPECT_EQ(store.client().entry(2).payload, "not JSON");
  EXPECT_EQ(store.client().entry(2).origin, "orders, partition 0, offset 5");
  EXPECT_THAT(store.client().entry(3).detail, HasSubstr("6 min ahead"));
  EXPECT_THAT(store.client().trace("c"), testing::SizeIs(1));
  EXPECT_THAT(store.client().verify().problems, IsEmpty());
}

TEST(FollowingAJob, AWindowClosesOnlyOnceEveryPartitionHasEverySubtasksWord) {
  FollowingStore store({}, 2);
  BareSubtask first(store.plan(), 0, 2);
  BareSubtask second(store.plan(), 1, 2);
  second.read(order("a", "10:00"), "10:00");
  first.reach("11:00");
  second.reach("11:00");
  const Outgoing ofSecond = second.checkpoint();
  const auto isTotal = [](const auto& one) {
    return one.text.find(R"("total")") != std::string::npos;
  };
  const PartitionId withTotal = std::ranges::find_if(ofSecond, isTotal)->partition;

  store.take(first.checkpoint());
  store.take(ofSecond, 1 - withTotal);
  EXPECT_EQ(store.health().watermark, std::nullopt);
  store.restart();
  store.take(ofSecond, withTotal);
  EXPECT_EQ(store.health().watermark, timeOf("11:00"));
  EXPECT_THAT(store.revisions(), ElementsAre("10:00 a on_time 1 1.00", "10:00 a final 1 1.00"));
}

TEST(FollowingAJob, TheManualsExampleOfAnotherJobGivesAFinalResult) {
  FollowingStore store({R"(fields.keys=["tenant","region"])", "watermark.out_of_orderness=10s",
                        "lateness.cutoff=24h"});
  std::istringstream manual(contentOf(TIDEMARK_SOURCE "/docs/flink-messages.md"));
  for (std::string line; std::getline(manual, line);) {
    if (line.starts_with(R"({"v":1,)")) store.take({{0, line}});
  }
  EXPECT_EQ(store.revisions().back(), "10:00 acme / eu final 2 12.50");
  EXPECT_EQ(store.health().activity.fates, FateCounts{.onTime = 2});
}

TEST(FollowingAJob, AFailoverReopensNoWindow) {
  FollowingStore store;
  BareSubtask before(store.plan());
  before.read(order("a", "10:00"), "10:00");
  before.reach("11:00");
  store.take(before.checkpoint());

  BareSubtask after(store.plan(), 0, 1, before.frontier());
  after.reach("09:00");
  after.read(order("b", "10:00"), "11:01");
  store.take(after.checkpoint());
  EXPECT_THAT(store.entries(), ElementsAre("too_late pending"));
  EXPECT_EQ(store.onlyResult().latest.totals.count, 1);
  EXPECT_EQ(store.report().fault, "");
}

TEST(FollowingAJob, ATotalNeverChangesAClosedResult) {
  FollowingStore store;
  BareSubtask before(store.plan());
  before.read(order("a", "10:00", "280"), "10:00");
  before.reach("11:00");
  store.take(before.checkpoint());

  BareSubtask forgetful(store.plan(), 0, 1, {.checkpoint = 1});
  forgetful.read(order("b", "10:00"), "11:01");
  forgetful.read(order("c", "10:00"), "11:01");
  store.take(forgetful.checkpoint());
  EXPECT_EQ(store.revisions().back(), "10:00 a final 1 280.00");
  EXPECT_THAT(store.report().fault, HasSubstr("a window that had closed"));
  EXPECT_THAT(store.client().verify().problems, ElementsAre(HasSubstr("The job has counted 3")));
}

TEST(FollowingAJob, OneThatWentBackIsRefusedBeforeItsFirstRecord) {
  FollowingStore store;
  BareSubtask job(store.plan());
  store.take(job.checkpoint());
  const JobCounter::Frontier savepoint = job.frontier();
  store.take(job.checkpoint());
  for (const int parallelism : {1, 3}) {
    BareSubtask again(store.plan(), 0, parallelism, savepoint);
    again.read("not JSON", "10:00");
    EXPECT_THAT([&] { store.take(again.checkpoint()); },
                ThrowsMessage<Error>(HasSubstr("would count records twice")));
    store.restart();
    EXPECT_THAT(store.entries(), IsEmpty());
  }
}

TEST(FollowingAJob, ALostCheckpointIsAudited) {
  FollowingStore store;
  BareSubtask job(store.plan());
  store.take(job.checkpoint());
  std::ignore = job.checkpoint();
  store.take(job.checkpoint());
  EXPECT_THAT(store.report().fault,
              HasSubstr("follows checkpoint 2, and nothing has come since 1"));
  EXPECT_EQ(store.client().auditRecord(1).action, Action::RecordsLost);
  EXPECT_EQ(store.report().checkpoint, 3);
}

TEST(FollowingAJob, MessagesWithoutTheirStartAreNotTaken) {
  FollowingStore store;
  BareSubtask job(store.plan());
  job.read("not JSON", "10:00");
  Outgoing messages = job.checkpoint();
  messages.erase(messages.begin());
  store.take(messages);
  EXPECT_THAT(store.entries(), IsEmpty());
  EXPECT_THAT(store.report().fault, HasSubstr("before its subtask's start"));
}

TEST(FollowingAJob, APipelineThatTheStoreNeverHadIsRefusedByName) {
  FollowingStore store;
  BareSubtask job(JobPlan{pipelineOnFlink({"window.size=1m"}), {.topics = "orders"}});
  EXPECT_THAT([&] { store.take(job.checkpoint()); },
              ThrowsMessage<UsageError>(
                  HasSubstr(R"(window.size is "1m" in the job and "5m" in the store)")));
}

TEST(FollowingAJob, WindowsCloseAsTheJobSaysWhileItHasAnEarlierPipeline) {
  FollowingStore store;
  BareSubtask job(store.plan());
  job.read(order("a", "10:00"), "10:00");
  job.reach("10:20");
  store.take(job.checkpoint());
  store.decide({.action = Action::PipelineChange,
                .settings = {"lateness.allowed=1m", "lateness.cutoff=1m"}});
  EXPECT_THAT(store.report().otherSettings, HasSubstr(R"(lateness.allowed is "30m" in the job)"));
  job.read(order("b", "10:00"), "10:21");
  store.take(job.checkpoint());

  BareSubtask restarted(store.plan(), 0, 1, job.frontier(), job.state());
  restarted.reach("10:21");
  store.take(restarted.checkpoint());
  EXPECT_EQ(store.revisions().back(), "10:00 a final 2 2.00");
  EXPECT_EQ(store.report().otherSettings, "");
  EXPECT_EQ(store.report().fault, "");
}

TEST(FollowingAJob, ARecordThatCouldMixCurrenciesIsInvalidUntilOneIsChosen) {
  for (const bool isChosen : {false, true}) {
    FollowingStore store(isChosen ? Texts{"fields.currency=USD"} : Texts{});
    BareSubtask job(store.plan());
    job.read(order("a", "10:00", R"("$5")"), "10:00");
    job.read(order("b", "10:00", R"("5 €")"), "10:00");
    store.take(job.checkpoint());
    EXPECT_EQ(store.health().activity.fates.onTime, isChosen ? 1 : 0);
    EXPECT_THAT(store.client().entry(1).cause, HasSubstr("fields.currency"));
    EXPECT_EQ(store.client().entry(1).amount, std::nullopt);
    EXPECT_THAT(store.client().verify().problems, IsEmpty());
  }
}

// Partitions are read in any order, the store restarts, and the job changes its parallelism.
TEST(FollowingAJob, ResultsAreTheBatchCountHoweverThePartitionsInterleave) {
  constexpr PartitionId kPartitions = 3;
  const auto clockAt = [](int minute) {
    return fmt::format("{:02}:{:02}", minute / 60, minute % 60);
  };
  for (unsigned seed = 1; seed <= 10; ++seed) {
    std::mt19937 random(seed);
    FollowingStore store({"lateness.allowed=10m", "emit.early_every=30s"}, kPartitions);
    std::vector<std::deque<JobCounter::Outgoing>> topic(kPartitions);
    std::map<WindowKey, Totals> batch;
    std::deque<BareSubtask> subtasks;
    std::map<std::uint64_t, std::string> state;
    JobCounter::Frontier frontier;
    for (int minute = 300; minute < 600; minute += 10) {
      if (minute % 70 == 20) {
        const auto parallelism = static_cast<int>(1 + random() % 3);
        subtasks.clear();
        for (int index = 0; index < parallelism; ++index)
          subtasks.emplace_back(store.plan(), index, parallelism, frontier, state);
      }
      for (int orders = 0; orders < 20 && minute < 500; ++orders) {
        const std::string placed =
            clockAt(minute - static_cast<int>(random() % 200 * (random() % 2)));
        const std::size_t shop = random() % 4;
        const Time start = alignDown(timeOf(placed), std::chrono::minutes(5));
        batch[{{start, start + std::chrono::minutes(5)}, makeKey({std::to_string(shop)})}] +=
            {1, Decimal::fromHundredths(300)};
        subtasks[shop % subtasks.size()].read(
            order(fmt::format("{}-{}", minute, orders), placed, "3", std::to_string(shop)),
            clockAt(minute));
      }
      for (BareSubtask& subtask : subtasks) {
        const auto before = subtask.state();
        subtask.reach(minute < 590 ? clockAt(minute) : "23:00");
        for (JobCounter::Outgoing& one : subtask.checkpoint()) topic[one.partition].push_back(one);
        for (const auto& [route, total] : subtask.state()) {
          if (!before.contains(route) || before.at(route) != total) state[route] = total;
        }
        frontier = subtask.frontier();
      }
    }
    while (!std::ranges::all_of(topic, [](const auto& left) { return left.empty(); })) {
      auto& left = topic[random() % kPartitions];
      const auto end =
          left.begin() + std::min(std::ssize(left), static_cast<std::ptrdiff_t>(random() % 60U));
      store.take({left.begin(), end});
      left.erase(left.begin(), end);
      if (random() % 5 == 0) store.restart();
      if (random() % 5 == 0) store.decide({.action = Action::Approve});
    }
    store.decide({.action = Action::CutoffApprove});

    std::map<WindowKey, Totals> results;
    store.client().results({}, {}, {}, [&](const Result& result) {
      results[result.latest.windowKey] = result.latest.totals;
    });
    EXPECT_TRUE(results == batch) << "seed " << seed;
    EXPECT_EQ(store.health().activity.fates.read(), 400);
    EXPECT_EQ(store.report().fault, "");
    EXPECT_THAT(store.client().verify().problems, IsEmpty());
  }
}

}  // namespace
}  // namespace tidemark::test

#include "engine/health/diagnosis.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <QApplication>
#include <QClipboard>
#include <QSignalSpy>
#include <fstream>
#include <future>

#include "engine/runtime/run.h"
#include "engine/runtime/writer.h"
#include "tests/ui/review_fixture.h"
#include "ui/charts/time_series_chart.h"
#include "ui/overview/desktop_notifier.h"

// The Overview's headline, when results are stale. A running engine is fed through a pipe, and the
// console is attached to its store. The states that need a broker are in tests/kafka.

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

struct Sending {
  Time happened;
  const char* amount = "amount";  // null: it sends nothing
};

class DiagnosisTest : public ReviewTest {
 protected:
  void start(std::vector<std::string> settings = {}) {
    const std::filesystem::path path = scratch.path("pipe");
    ASSERT_EQ(mkfifo(path.c_str(), S_IRUSR | S_IWUSR), 0);
    pipe_.open(path, std::ios::in | std::ios::out);  // which does not wait for a reader
    settings.insert(settings.begin(), "alerts.free_disk=off");
    run_ = std::async(std::launch::async, [this, path, settings] {
      runPipeline({.store = store(), .input = path, .overrides = settings}, control_,
                  {.storeReady = [this] { ready_ = true; }});
    });
  }

  // Partitions 3 and 7 each send an order every two seconds, from 02:00 on.
  void sendFor(Duration length,
               const std::function<Sending(int partition, Time now)>& sending = {}) {
    for (const Time end = now_ + length; now_ < end; now_ += 2s) {
      for (const int partition : {3, 7}) {
        const Sending order = sending ? sending(partition, now_) : Sending{now_};
        if (order.amount == nullptr) continue;
        pipe_ << fmt::format(R"({{"event_id":"{}","event_time":"{}","arrival_time":"{}",)"
                             R"("partition":{},"tenant":"a","region":"eu","{}":1}})",
                             ++sent_, formatIso(order.happened), formatIso(now_), partition,
                             order.amount)
              << '\n';
      }
    }
    pipe_.flush();
    ASSERT_TRUE(eventually([this] { return ready_.load(); }));
    ASSERT_TRUE(
        eventually([this] { return session().status().health.activity.fates.read() == sent_; }));
  }

  void stallPartitionSeven() {
    sendFor(13min + 12s);
    sendFor(47min - 10s, [stuck = now_ - 2s](int partition, Time now) {
      return Sending{partition == 7 ? stuck : now};
    });
  }

  void stop() {
    control_.stop = true;
    if (run_.valid()) run_.get();
  }

  void TearDown() override {
    stop();
    ReviewTest::TearDown();
  }

 private:
  Time now_ = *parseIso("2026-03-02T02:00:00Z");
  std::int64_t sent_ = 0;
  std::fstream pipe_;
  RunControl control_;
  std::atomic<bool> ready_ = false;
  std::future<void> run_;
};

TEST_F(DiagnosisTest, NamesThePartitionThatHoldsTheWatermarkAndLeadsToTheEvidence) {
  start();
  stallPartitionSeven();
  ASSERT_TRUE(says("Results are 47 min behind."));
  EXPECT_TRUE(
      says("Partition 7 is sending nothing newer than 02:13 UTC and holds the "
           "watermark; 10 windows are waiting."));
  EXPECT_THAT(rowsOf("Partitions", 2, {0, 1}),
              ElementsAre("Partition 7 | Holds the watermark", "Partition 3 | Keeping up"));
  EXPECT_THAT(rowsOf("Alerts", 2, {0, 2, 3}),
              ElementsAre("Watermark lag is over 5 min | Firing | since 02:18",
                          HasSubstr("Lateness p99 is over 30 min | Firing")));
  EXPECT_EQ(console().findChild<ui::TimeSeriesChart*>()->data().bands.size(), 1);

  click("Show partition 7");
  EXPECT_TRUE(table("Partitions")->selectionModel()->isRowSelected(0));
  QTest::keyClick(&console(), Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
  ASSERT_TRUE(eventually([] { return !QApplication::clipboard()->text().isEmpty(); }));
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
              AllOf(HasSubstr("orders: Results are 47 min behind.\nPartition 7"),
                    HasSubstr("- Alert: Watermark lag is over 5 min, since 02:18 UTC.")));
  click("Open 10 waiting windows");
  EXPECT_THAT(rowsOf("Results", 10, {4}), testing::Each("Provisional"));
}

TEST_F(DiagnosisTest, IsHealthyAgainOnceThePartitionCatchesUp) {
  start();
  stallPartitionSeven();
  sendFor(10min);
  EXPECT_TRUE(says("Results are up to date."));
  EXPECT_THAT(rowsOf("Alerts", 2, {2}), ElementsAre("Cleared", "Cleared"));
}

TEST_F(DiagnosisTest, NamesASilentPartitionThatIsNotYetIdle) {
  start({"watermark.idle_timeout=1h"});
  sendFor(5min + 2s);
  sendFor(20min, [](int partition, Time now) {
    return Sending{now, partition == 7 ? nullptr : "amount"};
  });
  EXPECT_TRUE(says("Partition 7 has sent nothing newer than 02:05 UTC and holds the watermark"));
}

TEST_F(DiagnosisTest, SeesThatAllIsInvalidNowAfterALongGoodRun) {
  start();
  sendFor(60min);
  sendFor(6min, [](int /*partition*/, Time now) { return Sending{now, "total"}; });
  ASSERT_TRUE(says(R"(Invalid input: field "amount" is missing.)"));
  EXPECT_TRUE(
      says("100.0% of the events in the last 5 min. 360 records are out of the results, the first "
           "since 03:00 UTC."));
  click("Open 360 entries");
  EXPECT_TRUE(says("360 matches"));
}

TEST_F(DiagnosisTest, SeesClocksRunningAhead) {
  start();
  sendFor(30min);
  sendFor(5min, [](int partition, Time now) { return Sending{partition == 7 ? now + 1h : now}; });
  ASSERT_TRUE(says("Producers' clocks are running ahead."));
  click("Open 150 entries");
  EXPECT_THAT(rowsOf("Entries", 150, {6}), testing::Each("Future"));
}

TEST_F(DiagnosisTest, SaysThatAllIsSilentAndTellsTheDesktop) {
  start({"watermark.idle_timeout=1s", "alerts.no_data=2s"});
  sendFor(10min);
  const QSignalSpy raised(console().findChild<ui::DesktopNotifier*>(),
                          &ui::DesktopNotifier::raised);
  ASSERT_TRUE(says("Nothing has arrived since"));

  ASSERT_TRUE(eventually([&] { return !raised.empty(); }));
  EXPECT_EQ(raised.front().front().toString(), "orders: No data has come for 2 s");
}

TEST_F(DiagnosisTest, DoesNotStayGreenWhenTheEngineStops) {
  start();
  sendFor(10min);
  ASSERT_TRUE(says("Results are up to date."));
  const QSignalSpy raised(console().findChild<ui::DesktopNotifier*>(),
                          &ui::DesktopNotifier::raised);
  stop();
  ASSERT_TRUE(says("The engine is not running."));
  EXPECT_TRUE(says("Nothing is being read"));
  EXPECT_THAT(rowsOf("Partitions", 2, {1}), testing::Each("Not being read"));
  ASSERT_EQ(raised.size(), 1);
  EXPECT_EQ(raised.front().front().toString(), "orders: The engine is not running.");
}

TEST_F(DiagnosisTest, ALimitIsEditedInPlaceAuditedAndTakenUpByTheRunningEngine) {
  start({"alerts.lateness_p99=off"});
  stallPartitionSeven();
  click("Edit limits");
  type("Watermark lag", "soon");
  EXPECT_TRUE(says(R"(alerts.watermark_lag is "soon", but must be a duration)"));
  type("Watermark lag", "1h");
  EXPECT_FALSE(buttonIn(console(), "Save 1 change")->isEnabled());
  type("Reason", "partition 7 is a nightly batch");
  click("Save 1 change");
  ASSERT_TRUE(says("Results are up to date."));
  EXPECT_TRUE(eventually([&] { return rowsOf("Alerts", 1, {2}) == Rows{"Cleared"}; }));
  const AuditRecord change = client().auditRecord(client().status().lastAudit);
  EXPECT_EQ(change.why, "partition 7 is a nightly batch");
  EXPECT_THAT(describeAudit(change), HasSubstr(R"(alerts.watermark_lag from "auto" to "1h")"));
}

TEST_F(DiagnosisTest, ADeadPartitionIsNeverUpToDate) {
  start();
  sendFor(10min + 2s);
  sendFor(11min, [](int partition, Time now) {
    return Sending{now, partition == 7 ? nullptr : "amount"};
  });
  ASSERT_TRUE(says("Partition 7 has been silent for 11 min."));
  EXPECT_THAT(
      rowsOf("Partitions", 2, {0, 1, 5}),
      ElementsAre("Partition 7 | Silent | 0/min", HasSubstr("Partition 3 | Keeping up | 3")));
  sendFor(2s);
  EXPECT_TRUE(says("Results are up to date."));
}

TEST_F(DiagnosisTest, TurnsRedWithinSecondsOfInvalidInput) {
  start();
  sendFor(30min);
  sendFor(4s, [](int /*partition*/, Time now) { return Sending{now, "total"}; });
  ASSERT_TRUE(says("Invalid input"));
  EXPECT_EQ(diagnose(session().status()).severity, Severity::Bad);
  EXPECT_EQ(buttonIn(console(), "Overview")->accessibleDescription(), "1 problem");
}

TEST_F(DiagnosisTest, APartitionThatFallsBehindComesFirstBeforeItIsOverTheLimit) {
  start();
  sendFor(10min);
  sendFor(4min, [](int partition, Time now) { return Sending{partition == 7 ? now - 216s : now}; });
  EXPECT_TRUE(eventually([&] {
    return rowsOf("Partitions", 2, {0, 1}) ==
           Rows{"Partition 7 | Behind", "Partition 3 | Keeping up"};
  }));
}

TEST_F(DiagnosisTest, AnOldProblemHidesNoNewOneAndEachLeadsToItsEvidence) {
  start();
  sendFor(20min, [](int partition, Time now) {
    return Sending{now,
                   partition == 3 && alignDown(now, 4s) == now ? R"(amount":"n/a","x)" : "amount"};
  });
  sendFor(8min, [](int partition, Time now) {
    const char* amount = alignDown(now, 4s) == now ? "total" : "amount";
    return Sending{now, partition == 7 ? nullptr : amount};
  });
  ASSERT_TRUE(says("Invalid input: field \"amount\" is missing.\n"));
  EXPECT_TRUE(says("Partition 7 has been silent for 8 min."));
  EXPECT_TRUE(says("300 records are out of the results, the first since 02:00 UTC.\nfor 28 min"));
  QTest::keyClick(&console(), Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_TRUE(eventually([] {
    return QApplication::clipboard()->text().contains("- Also: Partition 7 has been silent");
  }));
  click("Show partition 7");
  EXPECT_TRUE(table("Partitions")->selectionModel()->isRowSelected(0));
  click("Open 300 entries");
  EXPECT_TRUE(says("300 matches"));
}

TEST_F(DiagnosisTest, AFigureAndItsCaptionAreOfOneSpan) {
  start({"lateness.allowed=1m", "watermark.max_lag=1m"});
  sendFor(10min,
          [](int partition, Time now) { return Sending{partition == 7 ? now - 20min : now}; });
  ASSERT_TRUE(says("Lateness p99, last min\n20 min\n▲ Over the 5 min limit"));
  sendFor(80s);
  EXPECT_TRUE(says("Lateness p99, last min\n0 s\np50 0 s"));
  EXPECT_THAT(session().status().alerts,
              testing::Contains(testing::Field(&Alert::kind, AlertKind::LatenessP99)));
}

TEST_F(DiagnosisTest, TheRateFallsToZeroAndTheLagRisesWhenATopicGoesQuiet) {
  start();
  sendFor(10min);
  ASSERT_TRUE(says("Throughput, last min\n1/s"));
  stop();
  // As a topic does while nothing arrives.
  {
    Writer writer(store(), {});
    for (Time now = *writer.engine().clock(), end = now + 3min; now < end;)
      writer.finish({.batch = std::make_unique<Batch>(), .events = {Tick{now += 1s}}});
    writer.commit();
  }
  ASSERT_TRUE(says("Watermark lag\n3.2 min"));
  EXPECT_TRUE(says("Lateness p99, last min\n–"));
  const QList<ui::TimeSeriesChart*> charts = console().findChildren<ui::TimeSeriesChart*>();
  EXPECT_TRUE(
      eventually([&] { return charts.at(0)->data().series.at(0).points.back().value > 180'000; }));
  EXPECT_EQ(charts.at(4)->data().series.at(0).points.back().value, 0);
}

}  // namespace
}  // namespace tidemark::test

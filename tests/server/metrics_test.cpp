#include <set>

#include "engine/base/error.h"
#include "engine/server/metrics_server.h"
#include "engine/server/serving.h"
#include "tests/server/loopback.h"
#include "tests/server/served_store.h"

namespace tidemark::test {
namespace {

using testing::HasSubstr;

using Metrics = ServedStore;

TEST_F(Metrics, AreServedOnLoopbackAndFollowTheStore) {
  std::string notice;
  Serving serving({.metrics = "0"}, store);
  run({kRaiseAlert}, serving.around({.notice = [&](const std::string& text) { notice = text; }}));
  ASSERT_THAT(notice, testing::StartsWith("Metrics are at http://127.0.0.1:"));
  const int port = std::stoi(notice.substr(notice.rfind(':') + 1));

  const std::string page = scrape(port);
  for (const char* series : {
           R"(tidemark_store_readable 1)",
           R"(tidemark_records_total{pipeline="orders",fate="on_time"} 2)",
           R"(tidemark_records_total{pipeline="orders",fate="late"} 0)",
           R"(tidemark_records_total{pipeline="orders",fate="duplicate"} 1)",
           R"(tidemark_records_total{pipeline="orders",fate="quarantined"} 2)",
           R"(tidemark_pending_entries{pipeline="orders",reason="too_late"} 1)",
           R"(tidemark_drop_ratio{pipeline="orders"} 0.5)",
           R"(tidemark_recompute_backlog_amount{pipeline="orders"} 2.5)",
           R"(tidemark_clock_timestamp_seconds{pipeline="orders"} 1772449200)",
           R"(tidemark_watermark_lag_seconds{pipeline="orders"} 10)",
           R"(tidemark_partition_watermark_lag_seconds{pipeline="orders",partition="p\"\\n1"} 10)",
           R"(tidemark_alert_firing{pipeline="orders",alert="free_disk"} 1)",
           R"(tidemark_engine_state{pipeline="orders",state="stopped"} 1)",
       }) {
    EXPECT_THAT(page, HasSubstr(std::string("\n") + series + '\n'));
  }

  std::filesystem::remove(store);
  EXPECT_THAT(scrape(port), testing::AllOf(HasSubstr("\ntidemark_store_readable 0\n"),
                                           testing::Not(HasSubstr("tidemark_records_total"))));
}

TEST_F(Metrics, TheManualListsEachAndTheRulesUseNoOther) {
  Status status;
  status.health.clock = status.health.watermark = status.run.lastRecordAt = Time();
  status.health.partitions.emplace_back();
  status.health.activity.lateness.add({});
  status.recent.activity.lateness.add({});
  status.run.topic = TopicReport{.partitions = {PartitionLag()}};
  status.run.sink.emplace();
  status.pipeline.sink.topic = "out";
  std::set<std::string> served;
  for (const auto& family : metricsOf({status, 0, Deliveries()})) served.insert(family.name);

  const auto namesIn = [](const char* file) {
    std::set<std::string> names;
    const std::string text = contentOf(std::filesystem::path(TIDEMARK_SOURCE) / file);
    for (std::size_t at = 0; (at = text.find("tidemark_", at)) != std::string::npos; ++at) {
      names.insert(text.substr(at, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", at) - at));
    }
    return names;
  };
  EXPECT_EQ(namesIn("docs/monitoring.md"), served);
  EXPECT_THAT(namesIn("packaging/prometheus/rules.yml"), testing::IsSubsetOf(served));
}

TEST_F(Metrics, AnAddressIsOnLoopbackUnlessItSaysOtherwise) {
  for (const char* text : {"9464", ":9464", "localhost:9464"}) {
    EXPECT_EQ(ListenAddress::parse(text, "--metrics").host, "127.0.0.1") << text;
    EXPECT_EQ(ListenAddress::parse(text, "--metrics").port, 9464) << text;
  }
  EXPECT_EQ(ListenAddress::parse("0.0.0.0:1", "--metrics").host, "0.0.0.0");
  EXPECT_EQ(ListenAddress::parse("[::1]:80", "--metrics").host, "::1");
  for (const char* text : {"", "web", "65536", "1,2", "443s", "+80", "1,127.0.0.1:2"}) {
    EXPECT_THROW(std::ignore = ListenAddress::parse(text, "--metrics"), UsageError) << text;
  }
}

TEST_F(Metrics, APortThatIsTakenIsAnError) {
  const Receiver other;
  EXPECT_THROW(Serving({.metrics = std::to_string(other.port())}, store), Error);
}

}  // namespace
}  // namespace tidemark::test

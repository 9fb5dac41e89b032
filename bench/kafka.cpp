// Usage: bench_kafka BROKERS [RECORDS]
//
// How fast a backlog is read, and how soon a live record can be seen in the store. It makes two
// topics, so give it a broker of its own: bench_kafka "$(scripts/kafka start)".

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <thread>

#include "engine/api/client.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/demo/traffic.h"
#include "engine/kafka/producer.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/run.h"
#include "engine/runtime/store_file.h"

namespace tidemark {
namespace {

using namespace std::chrono_literals;
using Stopwatch = std::chrono::steady_clock;

constexpr Duration kLiveFor = 20s;

class TopicBench {
 public:
  TopicBench(const std::string& brokers, const std::string& purpose)
      : topic_(fmt::format("bench-{}-{}", purpose, std::time(nullptr))),
        folder_(std::filesystem::temp_directory_path() / topic_),
        producer_({brokers}, topic_),
        partitions_(producer_.awaitPartitions()),
        options_{.store = folder_ / "bench.db",
                 .overrides = {"source.brokers=" + brokers, "source.topic=" + topic_}} {
    create_directories(folder_);
  }
  ~TopicBench() {
    std::error_code ignored;
    remove_all(folder_, ignored);
  }
  TopicBench(const TopicBench&) = delete;
  TopicBench& operator=(const TopicBench&) = delete;

  void measureBacklog(std::int64_t records) {
    Traffic traffic({.records = records, .partitions = partitions_, .incidents = false});
    for (std::int64_t sent = 0; sent < records; ++sent) send(traffic.next());
    flush();
    options_.untilEnd = true;
    const RunSummary summary = runPipeline(options_, control_);
    fmt::print("backlog: {} in {}, {} a second\n", countOf(summary.fates.read(), "record"),
               describeDuration(summary.took),
               describeCount(summary.fates.read() * 1000 / summary.took.count()));
  }

  // From just before a record is handed to its producer until a query counts it.
  void measureLatency(std::int64_t perSecond) {
    auto run = std::async(std::launch::async, [this] { runPipeline(options_, control_); });
    while (!isStore(options_.store) || !LocalClient(options_.store).status().run.caughtUp) {
      if (run.wait_for(50ms) == std::future_status::ready) return run.get();
    }
    const std::int64_t records = perSecond * (kLiveFor / 1s);
    const Stopwatch::time_point began = Stopwatch::now();
    const auto sentAt = [&](std::int64_t index) { return began + index * 1'000'000us / perSecond; };
    const std::jthread sender([&] { sendLive(records, sentAt); });

    const LocalClient client(options_.store);
    std::vector<Duration> delays;
    while (std::ssize(delays) < records && run.wait_for(10ms) != std::future_status::ready) {
      const std::int64_t read = client.status().health.activity.fates.read();
      for (const auto now = Stopwatch::now(); std::ssize(delays) < read;) {
        delays.push_back(std::chrono::ceil<Duration>(now - sentAt(std::ssize(delays))));
      }
    }
    control_.stop = true;
    run.get();
    std::ranges::sort(delays);
    fmt::print("live, {} a second: visible after {} (p50), {} (p99), {} at most\n",
               describeCount(perSecond), describeDuration(delays[delays.size() / 2]),
               describeDuration(delays[delays.size() * 99 / 100]), describeDuration(delays.back()));
  }

 private:
  void sendLive(std::int64_t records, const auto& sentAt) {
    Traffic traffic({.records = records,
                     .start = wallClockNow(),
                     .span = kLiveFor,
                     .partitions = partitions_,
                     .incidents = false});
    for (std::int64_t sent = 0; sent < records; ++sent) {
      std::this_thread::sleep_until(sentAt(sent));
      MadeOrder order = traffic.next();
      order.arrivesAt = wallClockNow();
      send(order);
    }
    flush();
  }

  void send(const MadeOrder& order) {
    Message message{.value = "",
                    .partition = static_cast<PartitionId>(order.partition),
                    .timestamp = order.arrivesAt};
    formatter_.append(*message.value, order);
    while (!producer_.send(message)) flush();
  }

  void flush() {
    if (!producer_.flush(60s)) throw Error("{}", producer_.explainSilence());
  }

  std::string topic_;
  std::filesystem::path folder_;
  Producer producer_;
  PartitionId partitions_;
  RunOptions options_;
  RunControl control_;
  OrderFormatter formatter_;
};

}  // namespace
}  // namespace tidemark

int main(int argc, char** argv) try {
  using namespace tidemark;
  // Without the colon, a count that slipped into its place would be taken for an address.
  if (argc < 2 || argc > 3 || std::string_view(argv[1]).find(':') == std::string_view::npos) {
    throw UsageError("Usage: bench_kafka HOST:PORT [RECORDS]");
  }
  TopicBench(argv[1], "backlog").measureBacklog(argc == 3 ? std::stoll(argv[2]) : 5'000'000);
  TopicBench(argv[1], "live").measureLatency(5000);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Usage: bench_sinks BROKERS DATABASE_URL [MESSAGES]
//
// How fast a backlog is published, how soon a live revision is in the table, and how long the check
// of a topic takes. It makes a topic and a table, so give it servers of its own:
// bench_sinks "$(scripts/kafka start)" "$(scripts/postgres start)"

#include <future>
#include <thread>

#include "bench/measure.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/pipeline_file.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/run.h"
#include "engine/sink/postgres.h"

namespace tidemark::bench {

namespace {

using namespace std::chrono_literals;

constexpr int kTenants = 50'000;

std::string orderOf(std::int64_t id, Time time, std::int64_t tenant) {
  return fmt::format(
      R"({{"event_id":"{}","event_time":"{}","tenant":"t{}","region":"eu","amount":12.5}})"
      "\n",
      id, formatIso(time), tenant);
}

// Each order has a result to itself.
RunOptions fillStore(const WorkFolder& folder, std::int64_t results) {
  const std::filesystem::path input = folder.write([&](std::ostream& out) {
    for (std::int64_t at = 0; at < results; ++at)
      out << orderOf(at, fromMillis(1'772'000'100'000) + at / kTenants * 5min, at % kTenants);
  });
  const RunOptions options{.store = folder.path("sinks.db"),
                           .input = input,
                           .overrides = {"emit.early_every=off", "lateness.allowed=0s"}};
  runPipeline(options, {});
  return options;
}

// From the end of a window, when its first revision is due, until a query finds its row.
Seconds measureLiveDelay(const WorkFolder& folder, const std::vector<std::string>& sink,
                         Postgres& server, const std::string& table) {
  constexpr Duration kLiveFor = 30s;
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0 || dup2(ends[0], STDIN_FILENO) < 0) throw Error("Cannot make a pipe.");
  RunOptions options{.store = folder.path("live.db"), .input = "-", .overrides = sink};
  options.overrides.insert(
      options.overrides.end(),
      {"name=live", "window.size=100ms", "watermark.out_of_orderness=0s", "lateness.allowed=0s"});
  auto run = std::async(std::launch::async, [&] { runPipeline(options, {}); });
  const Time began = wallClockNow();
  const std::jthread sender([&] {
    for (std::int64_t id = 0; wallClockNow() < began + kLiveFor; ++id) {
      const std::string line = orderOf(id, wallClockNow(), id % 200);
      if (write(ends[1], line.data(), line.size()) < 0) break;
      std::this_thread::sleep_for(500us);
    }
    close(ends[1]);
  });
  std::vector<Duration> delays;
  for (Time seenUpTo = began + 3s; run.wait_for(10ms) != std::future_status::ready;) {
    const Postgres::Rows rows =
        server.run(fmt::format("SELECT (extract(epoch FROM window_end) * 1000)::bigint FROM {} "
                               "WHERE metric = 'live' AND window_start >= $1 ORDER BY window_start",
                               table),
                   {formatIso(seenUpTo)});
    for (const Time now = wallClockNow(); const auto& row : rows) {
      seenUpTo = fromMillis(std::stoll(row[0].value_or("0")));
      delays.push_back(now - seenUpTo);
    }
  }
  run.get();
  if (delays.empty()) throw Error("No live result came.");
  std::ranges::sort(delays);
  return delays[delays.size() * 99 / 100];
}

bool measureSinks(const std::string& brokers, const std::string& url, std::int64_t messages) {
  const std::string name = fmt::format("bench_{}", std::time(nullptr));
  const std::vector<std::string> toTable{"sink.postgres.url=" + url, "sink.postgres.table=" + name};
  const PostgresAddress address(url);
  Postgres server(address, [] {});
  const WorkFolder folder;
  RunOptions options = fillStore(folder, messages);
  Scoreboard board;

  options.overrides = toTable;
  const Seconds backlog = timeOf([&] { runPipeline(options, {}); });
  board.report("A backlog into the table",
               std::stoll(server.run("SELECT count(*) FROM " + name)[0][0].value_or("0")), backlog,
               Seconds(static_cast<double>(messages) / 50'000));
  board.report("A live revision in the table, p99", 0,
               measureLiveDelay(folder, toTable, server, name), 1s);
  server.run("DROP TABLE " + name);

  options.overrides = {"sink.postgres.url=", "sink.postgres.table=", "sink.brokers=" + brokers,
                       "sink.topic=" + name};
  const auto run = [&] {
    runPipeline(options, {});
    return LocalClient(options.store).status().run.sink.value_or(SinkReport()).revisions.published;
  };
  board.measure("A backlog into the topic", {}, run);
  board.measure("A run that has only the topic to check", 2s, run);
  options.takeOverSink = true;
  board.measure("Taking that topic over", {}, run);
  return board.allMet();
}

}  // namespace

}  // namespace tidemark::bench

int main(int argc, char** argv) try {
  if (argc < 3 || argc > 4)
    throw tidemark::UsageError("Usage: bench_sinks HOST:PORT DATABASE_URL [MESSAGES]");
  return tidemark::bench::measureSinks(argv[1], argv[2],
                                       argc == 4 ? std::stoll(argv[3]) : 5'000'000)
             ? 0
             : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Records a second and peak memory of a whole run, from a file to a committed store, for each shape
// of window. All read the same file.

#include <sys/resource.h>
#include <sys/wait.h>

#include "bench/measure.h"
#include "engine/api/client.h"
#include "engine/base/text.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/run.h"

namespace tidemark::bench {
namespace {

constexpr double kLeastShareOfTumbling = 1.0 / 3;
// So that a shorter file is the same traffic for less time.
constexpr std::int64_t kRecordsPerSecond = 1000;

struct Shape {
  std::string_view name;
  std::vector<std::string> settings;
  bool tumbles = false;  // and so is what the shapes after it are measured against
};

// In a process of its own, which gives it a peak of its own. Returns that, in bytes.
std::int64_t runAlone(const RunOptions& options) {
  std::ignore = std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    try {
      runPipeline(options, {});
      _exit(0);
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}\n", error.what());
      _exit(1);
    }
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
    throw Error("The run failed.");
  }
  return usage.ru_maxrss * 1024;
}

bool measureReplay(std::int64_t records) {
  // Keys cost revisions whatever the shape, so each is compared with tumbling over the same keys.
  const std::string byUser = R"(fields.keys=["user_id"])";
  const std::vector<Shape> shapes{
      {"Tumbling, 5 minutes, 201 keys", {}, true},
      {"The same, with distinct users", {"fields.distinct=user_id"}},
      {"One hour, sliding by a minute",
       {"window.type=sliding", "window.size=1h", "window.slide=1m"}},
      {"Tumbling, 100,000 keys", {byUser}, true},
      {"Sessions, 100,000 keys", {"window.type=session", "window.gap=5m", byUser}}};
  const WorkFolder folder;
  const auto input = folder.write([&](std::ostream& out) {
    writeTraffic(out, {.records = records,
                       .span = std::chrono::seconds(records / kRecordsPerSecond),
                       .tenants = 67,
                       .incidents = false});
  });
  fmt::print("{} records, {}\n\n{:<32}{:>11}{:>13}{:>13}{:>12}{:>10}\n", describeCount(records),
             describeBytes(static_cast<std::int64_t>(file_size(input))), "", "Records/s",
             "Of tumbling", "Peak memory", "Revisions", "Store");
  std::optional<Seconds> tumbling;
  bool allMet = true;
  for (const Shape& shape : shapes) {
    const RunOptions options{
        .store = folder.path("store.db"), .input = input, .overrides = shape.settings};
    std::int64_t peak = 0;
    const Seconds took = timeOf([&] { peak = runAlone(options); });
    if (shape.tumbles) tumbling = took;
    const Status status = LocalClient(options.store).status();
    const bool missed = *tumbling / took < kLeastShareOfTumbling;
    allMet = allMet && !missed;
    const double rate = static_cast<double>(status.health.activity.fates.read()) / took.count();
    fmt::print("{:<32}{:>11}{:>12.0f}%{:>13}{:>12}{:>10}{}\n", shape.name,
               describeCount(static_cast<std::int64_t>(rate)), *tumbling / took * 100,
               describeBytes(peak), describeCount(status.health.revisions),
               describeBytes(status.storeBytes), missed ? "  MISSED" : "");
    for (const char* file : {"store.db", "store.db-wal", "store.db-shm"}) remove(folder.path(file));
  }
  return allMet;
}

}  // namespace
}  // namespace tidemark::bench

int main(int argc, char** argv) {
  return tidemark::bench::benchmarkMain({argv, argv + argc}, tidemark::bench::measureReplay);
}

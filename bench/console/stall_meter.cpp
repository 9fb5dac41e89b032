#include "bench/console/stall_meter.h"

#include <fmt/core.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <utility>

namespace tidemark::bench {
namespace {

StallMeter::Millis readClock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

// `place` counts from 1, as proc(5) does.
double fieldOf(const char* file, int place) {
  std::ifstream in(file);
  std::string word;
  while (place-- > 0) in >> word;
  return std::stod(word);
}

double residentMegabytes() {
  return fieldOf("/proc/self/statm", 2) * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

}  // namespace

StallMeter::StallMeter()
    : lastTick_(std::chrono::steady_clock::now()), lastBusy_(readClock(CLOCK_THREAD_CPUTIME_ID)) {
  ticks_.setTimerType(Qt::PreciseTimer);
  QObject::connect(&ticks_, &QTimer::timeout, [this] { tick(); });
  ticks_.start(1);
  fmt::print("{:<36}{:>9}{:>15}{:>15}{:>11}\n", "Stage", "Took", "Longest stall", "Longest busy",
             "Memory");
}

void StallMeter::tick() {
  const auto now = std::chrono::steady_clock::now();
  const Millis busy = readClock(CLOCK_THREAD_CPUTIME_ID);
  longestGap_ = std::max<Millis>(longestGap_, now - std::exchange(lastTick_, now));
  longestBusy_ = std::max(longestBusy_, busy - std::exchange(lastBusy_, busy));
}

void StallMeter::startStage(std::string name) {
  tick();
  if (!stage_.empty()) {
    fmt::print("{:<36}{:>7.1f} s{:>12.0f} ms{:>12.0f} ms{:>8.0f} MB\n", stage_,
               std::chrono::duration<double>(lastTick_ - stageBegan_).count(), longestGap_.count(),
               longestBusy_.count(), residentMegabytes());
    std::fflush(stdout);
    longest_ = std::max(longest_, longestGap_);
  }
  stage_ = std::move(name);
  stageBegan_ = lastTick_;
  longestGap_ = longestBusy_ = {};
}

StallMeter::Millis processAge() {
  constexpr int kStartTimeField = 22;
  const double started =
      fieldOf("/proc/self/stat", kStartTimeField) / static_cast<double>(sysconf(_SC_CLK_TCK));
  return readClock(CLOCK_BOOTTIME) - std::chrono::duration<double>(started);
}

}  // namespace tidemark::bench

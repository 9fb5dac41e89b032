#pragma once

#include <QTimer>
#include <chrono>
#include <string>

namespace tidemark::bench {

// Times the gaps between the turns of the window thread's event loop, with a timer that is due
// every millisecond.
class StallMeter {
 public:
  using Millis = std::chrono::duration<double, std::milli>;

  StallMeter();

  // Prints the line of the stage that this ends.
  void startStage(std::string name);
  [[nodiscard]] Millis longest() const { return longest_; }

 private:
  void tick();

  QTimer ticks_;
  std::string stage_;
  std::chrono::steady_clock::time_point stageBegan_;
  std::chrono::steady_clock::time_point lastTick_;
  Millis lastBusy_{};
  Millis longestGap_{};   // these two are of the stage
  Millis longestBusy_{};  // on a core, which leaves out waiting for one
  Millis longest_{};
};

// Since the system started this process, to 10 ms: loading its libraries is included.
[[nodiscard]] StallMeter::Millis processAge();

}  // namespace tidemark::bench

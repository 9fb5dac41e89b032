#pragma once

#include <absl/container/btree_map.h>

#include <optional>
#include <vector>

#include "engine/base/time.h"

namespace tidemark {

// What windows hold until the watermark is some lag past their end, for many lags at once: the
// most that was ever held, and how long after its end a result was let go.
class OpenLoad {
 public:
  struct Load {
    std::int64_t bytes = 0;
    std::int64_t windowKeys = 0;
  };

  explicit OpenLoad(std::vector<Duration> lags);

  void add(Time end, Load load);
  // For what now stays until a later end.
  void move(Time from, Time to, Load load);
  // `withClock` if it has risen along with the clock since the last call, and not in one jump.
  void follow(Time watermark, Time clock, bool withClock);
  void endInput();
  // Bytes that are held under every lag alike, and count toward the peaks from now on.
  void holdBesides(std::int64_t bytes) { besides_ = bytes; }

  [[nodiscard]] std::int64_t peakBytes(Duration lag) const;
  // Absent if no window and key was ever let go.
  [[nodiscard]] std::optional<Duration> meanDelay(Duration lag) const;

  [[nodiscard]] std::int64_t size() const { return std::ssize(byEnd_); }
  void forgetUpTo(Time end) { byEnd_.erase(byEnd_.begin(), byEnd_.upper_bound(end)); }

 private:
  struct Follower {
    Duration lag{};
    Time nextEnd = kDistantFuture;  // the first that it has not passed
    std::int64_t bytesGone = 0;
    std::int64_t peakBytes = 0;
    std::int64_t statesGone = 0;
    double delayMillis = 0;  // of all those results
  };

  [[nodiscard]] const Follower& followerOf(Duration lag) const;

  [[nodiscard]] std::int64_t bytesOf(const Follower& follower) const {
    return bytes_ - follower.bytesGone + besides_;
  }

  std::vector<Follower> followers_;  // by lag
  std::int64_t besides_ = 0;
  absl::btree_map<Time, Load> byEnd_;
  std::int64_t bytes_ = 0;  // all that was added
  Time watermark_ = kDistantPast;
  Time nextPassing_ = kDistantFuture;  // the watermark at which a follower next has work
};

}  // namespace tidemark

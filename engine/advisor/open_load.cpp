#include "engine/advisor/open_load.h"

#include <algorithm>
#include <cmath>

namespace tidemark {

OpenLoad::OpenLoad(std::vector<Duration> lags) {
  std::ranges::sort(lags);
  for (const Duration lag : lags) {
    if (followers_.empty() || followers_.back().lag != lag) followers_.push_back({lag});
  }
}

void OpenLoad::add(Time end, Load load) {
  const auto [held, isNew] = byEnd_.try_emplace(end);
  held->second.bytes += load.bytes;
  held->second.windowKeys += load.windowKeys;
  bytes_ += load.bytes;
  auto follower = followers_.begin();
  for (; follower != followers_.end() && end + follower->lag <= watermark_; ++follower) {
    follower->bytesGone += load.bytes;
  }
  if (!isNew || follower == followers_.end()) return;
  nextPassing_ = std::min(nextPassing_, end + follower->lag);
  for (; follower != followers_.end(); ++follower) {
    follower->nextEnd = std::min(follower->nextEnd, end);
  }
}

void OpenLoad::move(Time from, Time to, Load load) {
  if (from == to) return;
  add(from, {-load.bytes, -load.windowKeys});
  add(to, load);
}

void OpenLoad::follow(Time watermark, Time clock, bool withClock) {
  watermark_ = watermark;
  if (watermark < nextPassing_) return;
  nextPassing_ = kDistantFuture;
  for (Follower& follower : followers_) {
    const Time frontier = watermark - follower.lag;
    if (follower.nextEnd <= frontier) {
      follower.peakBytes = std::max(follower.peakBytes, bytesOf(follower));
      auto next = byEnd_.lower_bound(follower.nextEnd);
      for (; next != byEnd_.end() && next->first <= frontier; ++next) {
        const auto& [end, load] = *next;
        const Time passedAt = withClock ? clock - (frontier - end) : clock;
        follower.bytesGone += load.bytes;
        follower.statesGone += load.windowKeys;
        follower.delayMillis +=
            static_cast<double>(load.windowKeys) * static_cast<double>((passedAt - end).count());
      }
      follower.nextEnd = next == byEnd_.end() ? kDistantFuture : next->first;
    }
    nextPassing_ = std::min(nextPassing_, follower.nextEnd + follower.lag);
  }
}

void OpenLoad::endInput() {
  for (Follower& follower : followers_) {
    follower.peakBytes = peakBytes(follower.lag);
    follower.bytesGone = bytes_;
    follower.nextEnd = kDistantFuture;
  }
  byEnd_.clear();
}

std::int64_t OpenLoad::peakBytes(Duration lag) const {
  const Follower& follower = followerOf(lag);
  return std::max(follower.peakBytes, bytesOf(follower));
}

std::optional<Duration> OpenLoad::meanDelay(Duration lag) const {
  const Follower& follower = followerOf(lag);
  if (follower.statesGone <= 0) return std::nullopt;
  return Duration(std::llround(follower.delayMillis / static_cast<double>(follower.statesGone)));
}

const OpenLoad::Follower& OpenLoad::followerOf(Duration lag) const {
  return *std::ranges::lower_bound(followers_, lag, {}, &Follower::lag);
}

}  // namespace tidemark

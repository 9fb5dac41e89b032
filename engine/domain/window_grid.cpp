#include "engine/domain/window_grid.h"

namespace tidemark {

TimeRange WindowGrid::timeBucketOf(Time time) const {
  constexpr int kBucketsPerPeriod = 24;
  if (hasSessions()) {
    return stepOf(time, std::max(settings_.maxLength / kBucketsPerPeriod, Duration(1)));
  }
  return slides() ? stepOf(time, settings_.size) : tumblingWindowOf(time);
}

Duration WindowGrid::longestWindow() const {
  constexpr std::chrono::days kDay(1);  // the most that a zone's clocks have ever been set back
  if (hasSessions()) return 2 * settings_.maxLength;
  return settings_.size % kDay == Duration::zero() ? settings_.size + kDay : settings_.size;
}

TimeRange WindowGrid::widen(TimeRange range) const {
  if (range.to <= range.from) return {range.from, range.from};
  const Duration nextPeriod = settings_.cutsAtEveryMultiple ? Duration() : settings_.maxLength;
  if (range.from > kDistantPast) {
    range.from =
        hasSessions() ? periodOf(range.from).from - nextPeriod : locate(range.from).first.from;
  }
  if (range.to < kDistantFuture) {
    const Time last = range.to - Duration(1);
    range.to = hasSessions() ? periodOf(last).to + nextPeriod : locate(last).lastEnd;
  }
  return range;
}

WindowGrid::Cover WindowGrid::locate(Time time) const {
  if (!slides()) {
    const Window window =
        hasSessions() ? stepOf(time, std::chrono::minutes(1)) : tumblingWindowOf(time);
    return {window, window, window.to};
  }
  const Duration size = settings_.size;
  const Duration slide = *settings_.slide;
  const Time first = alignDown(time - size, slide) + slide;
  const Time last = alignDown(time, slide);
  return {.slice = {std::max(last, first + size - slide), std::min(last + slide, first + size)},
          .first = {first, first + size},
          .lastEnd = last + size,
          .windows = static_cast<std::size_t>((last - first) / slide) + 1};
}

Window WindowGrid::tumblingWindowOf(Time time) const {
  using std::chrono::days;
  const Duration size = settings_.size;
  if (size % days(1) != Duration::zero()) return stepOf(time, size);
  const TimeZone& zone = settings_.timeZone;
  const days toMonday(size % days(7) == Duration::zero() ? 4 : 0);  // the epoch was a Thursday
  Time local = alignDown(zone.toLocal(time) - toMonday, size) + toMonday;
  // Where the clocks change across midnight, the local date can disagree with the boundaries.
  if (time < zone.fromLocal(local)) local -= size;
  if (time >= zone.fromLocal(local + size)) local += size;
  return {zone.fromLocal(local), zone.fromLocal(local + size)};
}

}  // namespace tidemark

#include "engine/model/window_grid.h"

namespace tidemark {

TimeRange WindowGrid::widen(TimeRange range) const {
  if (range.to <= range.from) return {range.from, range.from};
  if (range.from > kDistantPast) range.from = locate(range.from).from;
  if (range.to < kDistantFuture) range.to = locate(range.to - Duration(1)).to;
  return range;
}

Window WindowGrid::locate(Time time) const {
  using std::chrono::days;
  const Duration size = settings_.size;
  if (size % days(1) != Duration::zero()) {
    const Time start = alignDown(time, size);
    return {start, start + size};
  }
  const TimeZone& zone = settings_.timeZone;
  const days toMonday(size % days(7) == Duration::zero() ? 4 : 0);  // the epoch was a Thursday
  Time local = alignDown(zone.toLocal(time) - toMonday, size) + toMonday;
  // Where the clocks change across midnight, the local date can disagree with the boundaries.
  if (time < zone.fromLocal(local)) local -= size;
  if (time >= zone.fromLocal(local + size)) local += size;
  return {zone.fromLocal(local), zone.fromLocal(local + size)};
}

}  // namespace tidemark

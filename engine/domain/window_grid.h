#pragma once

#include "engine/config/pipeline.h"
#include "engine/domain/revision.h"

namespace tidemark {

// Where windows lie in time. Tumbling and sliding windows are fixed: they are aligned to the epoch,
// except that tumbling windows of whole days follow the calendar of their time zone, and whole
// weeks begin on Monday. The bounds of a session depend on its events.
class WindowGrid {
 public:
  // What is the same for all the times of a slice.
  struct Cover {
    TimeRange slice;
    Window first;
    Time lastEnd;
    std::size_t windows = 1;
  };

  explicit WindowGrid(WindowSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] bool slides() const { return settings_.slide.has_value(); }
  [[nodiscard]] bool hasSessions() const { return settings_.gap.has_value(); }

  // The fixed windows that hold `time`. For sessions, a minute stands in for them.
  [[nodiscard]] const Cover& coverOf(Time time) {
    if (!last_.slice.contains(time)) last_ = locate(time);
    return last_;
  }
  // The earliest of those. Entries and ids are filed under it.
  [[nodiscard]] Window windowOf(Time time) { return coverOf(time).first; }
  [[nodiscard]] Window windowAt(const Cover& cover, std::size_t index) const {
    const Duration shift = settings_.slide.value_or(Duration()) * static_cast<std::int64_t>(index);
    return {cover.first.from + shift, cover.first.to + shift};
  }
  // The window whose stage decides the fate of an event.
  [[nodiscard]] Window fateWindowOf(Time time) {
    return hasSessions() ? Window{time, time + Duration(1)} : windowOf(time);
  }

  // The session of an event that is alone.
  [[nodiscard]] Window sessionOf(Time time) const {
    return {time, std::min(time + *settings_.gap, cutOf(time))};
  }
  // Where a session that begins at `first` ends at the latest: with its period if it began within
  // a gap of that period's start, and so is long by then, and otherwise with the next period.
  [[nodiscard]] Time cutOf(Time first) const {
    const TimeRange period = periodOf(first);
    const bool isLong = settings_.cutsAtEveryMultiple || first < period.from + *settings_.gap;
    return isLong ? period.to : period.to + settings_.maxLength;
  }
  // Whether a session reaches out of the period that it begins in.
  [[nodiscard]] bool crossesPeriods(Window session) const {
    return session.to > periodOf(session.from).to;
  }
  // From one multiple of max_length to the next.
  [[nodiscard]] TimeRange periodOf(Time time) const { return stepOf(time, settings_.maxLength); }
  // The end of the last window that an event alone would be in.
  [[nodiscard]] Time lastEndOf(Time time) {
    return hasSessions() ? sessionOf(time).to : coverOf(time).lastEnd;
  }

  // What is stored for a key is filed in time buckets, so that a commit writes to few pages.
  [[nodiscard]] TimeRange timeBucketOf(Time time) const;
  // That of a piece of a session.
  [[nodiscard]] Time timeBucketOfPiece(Window piece) const {
    return timeBucketOf(std::min(piece.to, periodOf(piece.from).to) - Duration(1)).from;
  }

  // No window is longer. It needs no time zone.
  [[nodiscard]] Duration longestWindow() const;
  // A range that holds every window that overlaps `range`. An open end stays open.
  [[nodiscard]] TimeRange widen(TimeRange range) const;

 private:
  [[nodiscard]] static TimeRange stepOf(Time time, Duration step) {
    const Time start = alignDown(time, step);
    return {start, start + step};
  }
  [[nodiscard]] Cover locate(Time time) const;
  [[nodiscard]] Window tumblingWindowOf(Time time) const;

  WindowSettings settings_;
  Cover last_{.slice = {Time(), Time()}};
};

}  // namespace tidemark

#include "tests/support/engine/batch.h"

#include <algorithm>
#include <set>

namespace tidemark::test {
namespace {

// The first multiple of max_length that is more than max_length - gap after a session's start.
Time latestEndOf(Time start, const WindowSettings& shape) {
  return alignDown(start + shape.maxLength - *shape.gap, shape.maxLength) + shape.maxLength;
}

Totals totalsOf(const std::vector<const Event*>& events, const Pipeline& pipeline) {
  Totals totals{std::ssize(events)};
  std::set<std::string_view> users;
  for (const Event* event : events) {
    totals.sum += whole(event->amount);
    if (pipeline.hasDistinct() && !event->user.empty()) users.insert(event->user);
  }
  totals.distinct = std::ssize(users);
  return totals;
}

}  // namespace

std::vector<Window> windowsAround(Time time, const WindowSettings& shape) {
  if (shape.gap) return {{time, std::min(time + *shape.gap, latestEndOf(time, shape))}};
  const Duration slide = shape.slide.value_or(shape.size);
  std::vector<Window> windows;
  for (Time start = alignDown(time, slide); start + shape.size > time; start -= slide) {
    windows.insert(windows.begin(), {start, start + shape.size});
  }
  return windows;
}

Values batchOf(std::vector<Event> events, const Pipeline& pipeline) {
  std::ranges::sort(events, {}, [](const Event& event) { return event.happened.time; });
  std::map<std::string, std::map<Window, std::vector<const Event*>>> byKey;
  for (const Event& event : events) {
    auto& members = byKey[event.key];
    for (Window window : windowsAround(event.happened.time, pipeline.window)) {
      if (pipeline.window.gap && !members.empty() && members.rbegin()->first.overlaps(window)) {
        const auto session = members.extract(std::prev(members.end()));
        window.from = session.key().from;
        window.to = std::min(event.happened.time + *pipeline.window.gap,
                             latestEndOf(window.from, pipeline.window));
        members[window] = session.mapped();
      }
      members[window].push_back(&event);
    }
  }
  Values values;
  for (const auto& [key, windows] : byKey) {
    for (const auto& [window, members] : windows) {
      values[{window, makeKey({key})}] = totalsOf(members, pipeline);
    }
  }
  return values;
}

}  // namespace tidemark::test

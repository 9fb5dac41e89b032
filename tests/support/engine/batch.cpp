#include "tests/support/engine/batch.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace tidemark::test {
namespace {

// The first multiple of max_length that is more than max_length - gap after a session's start.
Time latestEndOf(Time start, const WindowSettings& shape) {
  return alignDown(start + shape.maxLength - *shape.gap, shape.maxLength) + shape.maxLength;
}

// In the order of simulatedMeasures().
std::vector<Accumulator> measuresOf(const std::vector<const Event*>& events) {
  std::multiset<int> amounts;
  std::multiset<int> refunds;
  std::set<std::string_view> buyers;
  std::int64_t named = 0;
  for (const Event* event : events) {
    amounts.insert(event->amount);
    if (event->amount < 0) refunds.insert(event->amount);
    if (event->amount > 300 && !event->user.empty()) buyers.insert(event->user);
    named += event->user.empty() ? 0 : 1;
  }
  const auto sumOf = [](const std::multiset<int>& values) {
    return whole(std::reduce(values.begin(), values.end()));
  };
  return {{Aggregate::Average, std::ssize(amounts), sumOf(amounts)},
          {Aggregate::CountDistinct, std::ssize(buyers)},
          {Aggregate::Max, std::ssize(amounts), whole(*amounts.rbegin())},
          {Aggregate::Min, std::ssize(refunds), whole(refunds.empty() ? 0 : *refunds.begin())},
          {Aggregate::Count, named},
          {Aggregate::Sum, std::ssize(refunds), sumOf(refunds)}};
}

Totals totalsOf(const std::vector<const Event*>& events, const Pipeline& pipeline) {
  Totals totals{std::ssize(events)};
  std::set<std::string_view> users;
  for (const Event* event : events) {
    totals.sum += whole(event->amount);
    if (pipeline.hasDistinct() && !event->user.empty()) users.insert(event->user);
  }
  totals.distinct = std::ssize(users);
  if (!pipeline.measures.empty()) totals.measures = measuresOf(events);
  return totals;
}

}  // namespace

Lines simulatedMeasures() {
  return {"measures.a=avg(amount)",
          "measures.b=count(distinct nullif(user, '')) FILTER (WHERE amount > 300)",
          "measures.c=max(amount)",
          "measures.d=min(refund)",
          "measures.e=count(nullif(user, ''))",
          "measures.f=sum(amount) FILTER (WHERE amount < 0)",
          "computed.refund=CASE WHEN amount < 0 THEN amount END"};
}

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

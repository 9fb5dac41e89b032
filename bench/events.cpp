// How long it takes to go from a total to its events, on orders with the usual incidents
// that come in three hours, or in a day.

#include "bench/measure.h"
#include "engine/base/text.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/run.h"

namespace tidemark::bench {
namespace {

using namespace std::chrono_literals;

// One order in ten is too late.
void writeOrders(std::ostream& out, const TrafficSettings& settings) {
  Traffic traffic(settings);
  OrderFormatter formatter;
  std::string line;
  for (std::int64_t number = 0; number < settings.records; ++number) {
    MadeOrder order = traffic.next();
    if (number % 10 == 9) order.placedAt -= 2h;
    line.clear();
    formatter.append(line, order);
    out << line << '\n';
  }
}

// Each query has a client of its own, so SQLite's cache is empty.
bool measureSpan(std::int64_t records, Duration span) {
  const WorkFolder folder;
  const std::filesystem::path store = folder.path("store.db");
  const TrafficSettings settings{.records = records, .span = span, .tenants = 50};
  const auto input = folder.write([&](std::ostream& out) { writeOrders(out, settings); });
  runPipeline({.store = store, .input = input, .overrides = {"recompute.every=off"}}, {});

  Scoreboard board;
  fmt::print("{:<44}{:>12}{:>12}{:>12}\n", "In " + describeDuration(span), "Rows", "Took",
             "Target");
  const Time middle = alignDown(settings.start + (span / 2), 5min);
  const auto events = [&](const EventFilter& filter) {
    std::int64_t found = 0;
    LocalClient(store).events(filter, -1, [&](const CountedEvent& /*event*/) { ++found; });
    return found;
  };
  board.measure("The events of one result", 300ms, [&] {
    return events({.eventTime = {middle, middle + 5min}, .key = {{0, "alder"}, {1, "eu-west"}}});
  });
  board.measure("A search of all events", 8s,
                [&] { return events({.where = "user_id LIKE 'u-0004%' AND amount > 100"}); });
  board.measure("A breakdown of the entries", 2s,
                [&] { return LocalClient(store).entryBreakdown({}, {"region"}).count; });
  board.measure("The same into many values", 2s,
                [&] { return LocalClient(store).entryBreakdown({}, {"user_id", 1000}).count; });
  const ResultFilter then{.windows = {settings.start, settings.start + 24h}, .asOf = middle};
  board.measure("A day as of its middle", 1s,
                [&] { return std::ssize(LocalClient(store).rollUp({then}).rows); });
  board.measure("The same beside now, with causes", {},
                [&] { return std::ssize(LocalClient(store).compare({then, Period::Day}).rows); });
  return board.allMet();
}

bool measureEvents(std::int64_t records) {
  const bool busy = measureSpan(records, 3h);
  return measureSpan(records, 24h) && busy;
}

}  // namespace
}  // namespace tidemark::bench

int main(int argc, char** argv) {
  return tidemark::bench::benchmarkMain({argv, argv + argc}, tidemark::bench::measureEvents);
}

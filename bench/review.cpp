// How long an operator waits on a large store: one record in ten is a pending entry, and a fifth of
// those are approved at once.

#include "bench/measure.h"
#include "engine/api/client.h"
#include "engine/base/text.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/run.h"

namespace tidemark::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t kPageRows = 200;  // as the console's tables read them
constexpr Seconds kPageTarget = 300ms;

// Returns the id of an order that is counted, from the middle.
std::string writeOutage(std::ostream& out, std::int64_t records) {
  Traffic traffic({.records = records, .tenants = 200, .incidents = false});
  OrderFormatter formatter;
  std::string middleId;
  std::string line;
  for (std::int64_t number = 0; number < records; ++number) {
    MadeOrder order = traffic.next();
    if (number % 10 == 9) order.placedAt -= 2h;
    line.clear();
    formatter.append(line, order);
    out << line << '\n';
    if (number == records / 20 * 10) middleId = fmt::format("o-{:010x}", order.id);
  }
  return middleId;
}

// Each page has a client of its own, so SQLite's cache is empty. The table's count is part of it.
void measurePages(Scoreboard& board, const std::filesystem::path& store, std::int64_t pending) {
  const EntryFilter group = entriesOf(LocalClient(store).status().pendingGroups.at(0));
  const auto page = [&](std::string_view what, const EntryFilter& filter, Order<EntryColumn> order,
                        std::int64_t offset = 0) {
    // Event ids are read from the payloads.
    board.measure(what, order.column == EntryColumn::ByEventId ? 1s : kPageTarget, [&] {
      const LocalClient client(store);
      client.entries(filter, order, {offset, kPageRows}, [](const Entry&) {});
      return client.countEntries(filter);
    });
  };
  board.measure("Groups", kPageTarget,
                [&] { return LocalClient(store).status().pendingEntries(); });
  page("A group's first page", group, {});
  page("A page from its middle", group, {}, pending / 2);
  EntryFilter filter = group;
  filter.key = {{0, "alder"}};
  page("Filtered by a key", filter, {});
  filter = group;
  filter.eventTime = {TrafficSettings().start, TrafficSettings().start + 10min};
  page("Filtered by time", filter, {});
  filter = group;
  filter.text = "u-00042";
  page("Filtered by text in the payload", filter, {});
  page("Sorted by amount", group, {EntryColumn::ByAmount, true});
  page("Sorted by event time", group, {EntryColumn::ByEventTime, true});
  page("Sorted by key", group, {EntryColumn::ByKey});
  page("Sorted by event id", group, {EntryColumn::ByEventId});
  page("Sorted by amount, from the middle", group, {EntryColumn::ByAmount}, pending / 2);
}

void measureDecisions(Scoreboard& board, const Client& client, std::int64_t entries) {
  Decision approval{.filter = {.reasons = {Reason::TooLate}}, .why = "a benchmark"};
  client.entries({}, {}, {entries, 1},
                 [&](const Entry& entry) { approval.filter.arrival.to = *entry.arrivedAt; });
  AuditRecord receipt;
  board.measure("Preview and apply", 10s, [&] {
    approval.expect = client.preview(approval).token;
    receipt = client.decide(approval);
    return receipt.effect.applied.count;
  });
  board.measure("Undo", {}, [&] {
    const Decision undo{.action = Action::Undo, .undoes = receipt.id, .why = "a benchmark"};
    return client.decide(undo).effect.rejected.count;
  });
}

bool measureReview(std::int64_t records) {
  const WorkFolder folder;
  const std::filesystem::path store = folder.path("store.db");
  std::string countedId;
  const auto input =
      folder.write([&](std::ostream& out) { countedId = writeOutage(out, records); });

  Scoreboard board;
  fmt::print("{:<44}{:>12}{:>12}{:>12}\n", "", "Rows", "Took", "Target");
  board.measure("Replay", {}, [&] {
    return runPipeline({.store = store, .input = input, .overrides = {"recompute.every=off"}}, {})
        .fates.read();
  });
  measurePages(board, store, records / 10);
  const LocalClient client(store);
  board.measure("Trace a counted event", 1s, [&] { return std::ssize(client.trace(countedId)); });
  const std::string heldId = client.entry(records / 20).eventId.value();
  board.measure("Trace a quarantined event", 1s, [&] { return std::ssize(client.trace(heldId)); });
  measureDecisions(board, client, records / 50);
  board.measure("Reconcile", {}, [&] { return client.reconcile({}).total.batch.count; });
  board.measure("Verify", {}, [&] {
    const Verification found = client.verify();
    if (found.problemCount > 0) throw Error("The store is wrong: {}", found.problems.front());
    return found.records;
  });
  return board.allMet();
}

}  // namespace
}  // namespace tidemark::bench

int main(int argc, char** argv) {
  return tidemark::bench::benchmarkMain({argv, argv + argc}, tidemark::bench::measureReview);
}

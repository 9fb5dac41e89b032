// How long the engine's thread takes over a decision or a scheduled recompute of very many entries,
// and for how long at a stretch it reads no record meanwhile.

#include <absl/strings/str_replace.h>

#include "bench/measure.h"
#include "engine/config/pipeline_file.h"
#include "engine/decisions/request.h"
#include "engine/runtime/run.h"
#include "engine/runtime/writer.h"
#include "engine/store/audit_table.h"
#include "engine/store/reader_pool.h"

namespace tidemark::bench {
namespace {

using namespace std::chrono_literals;

constexpr Seconds kLongestHold = 1s;

struct Shape {
  std::string_view name;
  int tenants = 0;  // each in four regions
  std::vector<std::string> settings;
};

// Of each ten records, one is too late, and one has its amount under another name.
void writeIncidents(std::ostream& out, std::int64_t records, int tenants) {
  Traffic traffic({.records = records, .tenants = tenants, .incidents = false});
  OrderFormatter formatter;
  std::string line;
  for (std::int64_t number = 0; number < records; ++number) {
    MadeOrder order = traffic.next();
    if (number % 10 == 9) order.placedAt -= 2h;
    line.clear();
    formatter.append(line, order);
    if (number % 10 == 4) absl::StrReplaceAll({{R"("amount")", R"("total")"}}, &line);
    out << line << '\n';
  }
}

bool measureShape(std::int64_t records, Shape shape) {
  const WorkFolder folder;
  const std::filesystem::path store = folder.path("store.db");
  const auto input =
      folder.write([&](std::ostream& out) { writeIncidents(out, records, shape.tenants); });
  shape.settings.emplace_back("recompute.every=off");
  runPipeline({.store = store, .input = input, .overrides = shape.settings, .keepOpen = true}, {});

  Writer writer(store, {});
  const auto tick = [&](Duration later) {
    writer.finish(
        {.batch = std::make_unique<Batch>(), .events = {Tick{*writer.engine().clock() + later}}});
    writer.commit();
  };
  const auto entriesOf = [&](AuditId id) {
    const Effect effect = auditById(writer.database(), id).effect;
    return effect.applied.count + effect.rejected.count + effect.reopened.count;
  };
  Scoreboard board;
  AuditId last = 0;
  const auto decide = [&](std::string_view what, const Decision& decision) {
    Request request =
        ReaderPool(store).read([&](Database& db) { return prepareRequest(db, decision, {}); });
    request.id = what;
    const std::string spooled = pack(request);
    // It commits as often as a run does, which counts toward the hold.
    auto goneOnAt = std::chrono::steady_clock::now();
    auto committedAt = goneOnAt;
    Seconds longest{};
    const auto pause = [&] {
      const auto now = std::chrono::steady_clock::now();
      longest = std::max<Seconds>(longest, now - std::exchange(goneOnAt, now));
      if (now - committedAt < 500ms) return;
      writer.commit();
      committedAt = now;
    };
    board.measure(what, {},
                  [&] { return entriesOf(last = writer.decide(unpack<Request>(spooled), pause)); });
    longest = std::max<Seconds>(longest, std::chrono::steady_clock::now() - goneOnAt);
    board.report("  its revisions and longest hold",
                 auditById(writer.database(), last).effect.revisions, longest, kLongestHold);
  };

  // A running engine has its ids in memory, which a change of settings makes sure of.
  writer.changePipeline(withOverrides(writer.pipeline()->pipeline, {"emit.early_every=1m"}), "",
                        "");
  tick(1s);
  fmt::print("{:<44}{:>12}{:>12}{:>12}\n", shape.name, "Entries", "Took", "Target");
  decide("Approve", {.action = Action::Approve, .filter = {.reasons = {Reason::TooLate}}});
  decide("Undo that, which rejects them", {.action = Action::Undo, .undoes = last});
  decide("Undo that, which reopens them", {.action = Action::Undo, .undoes = last});
  writer.changePipeline(withOverrides(writer.pipeline()->pipeline, {"recompute.every=1s"}), "", "");
  board.measure("The scheduled recompute", kLongestHold, [&] {
    tick(1s);
    return entriesOf(lastAuditId(writer.database()));
  });
  decide("Retry with another field", {.action = Action::Retry,
                                      .filter = {.reasons = {Reason::Invalid}},
                                      .settings = {"fields.amount=total"}});
  return board.allMet();
}

bool measureHolds(std::int64_t records) {
  bool allMet = measureShape(records, {"200 keys", 50});
  allMet &=
      measureShape(records, {"200 keys, sessions", 50, {"window.type=session", "window.gap=1s"}});
  allMet &= measureShape(records, {"10,000 keys", 2'500});
  return allMet;
}

}  // namespace
}  // namespace tidemark::bench

int main(int argc, char** argv) {
  return tidemark::bench::benchmarkMain({argv, argv + argc}, tidemark::bench::measureHolds);
}

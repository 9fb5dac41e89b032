#include "ui/replay/demo.h"

#include <algorithm>
#include <fstream>

#include "engine/base/error.h"
#include "engine/runtime/local_client.h"
#include "ui/core/scratch_folder.h"

namespace tidemark::ui {
namespace {

constexpr double kStorySpeed = 60;
constexpr double kIncidentSpeed = 300;

void writeOrders(const std::vector<MadeOrder>& orders, const std::filesystem::path& path) {
  OrderFormatter formatter;
  std::string lines;
  for (const MadeOrder& order : orders) {
    formatter.append(lines, order);
    lines += '\n';
  }
  std::ofstream file(path, std::ios::binary);
  if (!(file << lines).flush()) {
    throw Error("Cannot write the demo's orders to {}. Is the disk full?", path.string());
  }
}

// The viewer may have changed the windows or the keys, so the engine says which window and key it
// is.
WindowKey windowKeyToWatch(const Client& rehearsal, const ScenarioOutline& outline) {
  std::optional<WindowKey> windowKey;
  for (const std::string& key : {outline.region, std::string()}) {
    rehearsal.results({.windows = {outline.focus, outline.focus + Duration(1)}, .keyText = key}, {},
                      {0, 1}, [&](const Result& result) { windowKey = result.latest.windowKey; });
    if (windowKey) return *windowKey;
  }
  throw Error("With these settings the demo has no result to follow. Change them back.");
}

// The clock moves only as records arrive, so a revision is written by the first one after it is
// due.
void planStory(const Client& rehearsal, const std::vector<MadeOrder>& orders, Demo& demo) {
  std::vector<Time>& stops = demo.plan.stops;
  for (const Revision& revision : rehearsal.history(demo.windowKey)) {
    demo.steps.push_back(revision.kind);
    const auto next =
        std::ranges::lower_bound(orders, revision.emittedAt, {}, &MadeOrder::arrivesAt);
    if (next != orders.end()) stops.push_back(next->arrivesAt);
  }
  rehearsal.proposals({}, [&](const Proposal& proposal) {
    if (proposal.windowKey != demo.windowKey) return;
    demo.steps.push_back(RevisionKind::Approved);
    rehearsal.entries(entriesOf(proposal), {EntryColumn::ByArrival, true}, {0, 1},
                      [&](const Entry& last) { stops.push_back(*last.arrivedAt); });
  });
  std::ranges::sort(stops);
  stops.erase(std::ranges::unique(stops).begin(), stops.end());
}

}  // namespace

Demo prepareDemo(Scenario scenario, const std::vector<std::string>& overrides, std::uint64_t seed) {
  const auto folder = std::make_shared<ScratchFolder>();
  const std::vector<MadeOrder> orders = ordersOf(scenario, seed);
  Demo demo{.scenario = scenario, .outline = outlineOf(scenario)};
  RunOptions options{.input = folder->path() / "demo-orders.jsonl",
                     .overrides = demo.outline.settings};
  options.overrides.insert(options.overrides.end(), overrides.begin(), overrides.end());
  writeOrders(orders, options.input);
  const bool isStory = scenario == Scenario::Story;
  demo.plan = {.options = options,
               .speed = isStory ? kStorySpeed : kIncidentSpeed,
               .paused = isStory,
               .span = demo.outline.span,
               .keep = folder};

  if (demo.outline.playsFrom > demo.outline.span.from) demo.plan.startAt = demo.outline.playsFrom;
  options.store = folder->path() / "rehearsal.db";
  options.trial = true;
  runPipeline(options, RunControl());
  const LocalClient rehearsal(options.store);
  demo.windowKey = windowKeyToWatch(rehearsal, demo.outline);
  if (isStory) planStory(rehearsal, orders, demo);
  if (demo.outline.peak) demo.plan.stops = {*demo.outline.peak};
  return demo;
}

}  // namespace tidemark::ui

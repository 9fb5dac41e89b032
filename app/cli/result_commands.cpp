#include "app/cli/filters.h"
#include "app/cli/list_rows.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/runtime/local_client.h"

namespace tidemark {
namespace {

constexpr std::array kResultColumns{"window", "key", "count", "sum", "revision", "emitted"};

struct WindowKeyOptions {
  RangeOptions windows;
  KeyOptions keys;
  std::string text;

  void declare(Command command) {
    windows.declare(command, "windows");
    keys.declare(command);
    command.option({"--text", "TEXT", "Only keys that contain this, whatever the case"}, text);
  }
  [[nodiscard]] ResultFilter filter(const Pipeline& pipeline) const {
    return {.windows = windows.range(), .key = keys.matches(pipeline), .keyText = text};
  }
};

struct ResultOptions {
  WindowKeyOptions windowKeys;
  bool onlyFinal = false;
  std::vector<std::string> states;
  PageOptions paging{kResultColumns};
  std::optional<std::string> every;
  std::vector<std::string> groupBy;
};

std::vector<std::size_t> keyFieldsNamed(const std::vector<std::string>& names,
                                        const Pipeline& pipeline) {
  const std::vector<std::string>& keys = pipeline.fields.keys;
  std::vector<std::size_t> fields;
  for (const std::string& name : names) {
    if (name.empty()) continue;
    fields.push_back(std::ranges::find(keys, name) - keys.begin());
    if (fields.back() < keys.size()) continue;
    throw UsageError("--group-by takes a key field or '', not \"{}\". This pipeline has {}.",
                     printable(name), keys.empty() ? "none" : printable(inWords(keys)));
  }
  return fields;
}

void listRollUps(const Invocation& invocation, const Client& client, const Pipeline& pipeline,
                 const ResultFilter& filter, const ResultOptions& options) {
  RollUpRequest request{.filter = filter,
                        .every = choice<Period>("--every", *options.every),
                        .zone = options.windowKeys.windows.zone().value_or(TimeZone())};
  if (!options.groupBy.empty()) request.groupBy = keyFieldsNamed(options.groupBy, pipeline);
  const auto order = options.paging.order<ResultColumn>();
  if (order.column > ResultColumn::BySum)
    throw UsageError("With --every, --sort takes window, key, count or sum.");
  RollUps found = client.rollUp(request);
  found.sort(order);
  if (const std::int64_t limit = options.paging.page.limit;
      limit >= 0 && limit < std::ssize(found.rows))
    found.rows.resize(limit);
  listRows<RollUp>(invocation, found.describedBy(pipeline), "No results match.",
                   [&](const auto& visit) { std::ranges::for_each(found.rows, visit); });
}

void listResults(const Invocation& invocation, const ResultOptions& options) {
  if (options.onlyFinal && !options.states.empty()) {
    throw UsageError("Give --final or --state, not both.");
  }
  const LocalClient client(invocation.store);
  const Pipeline pipeline = client.status().pipeline;
  ResultFilter filter = options.windowKeys.filter(pipeline);
  filter.states = choices<ResultState>("--state", options.states);
  if (options.onlyFinal) filter.states = {ResultState::Final, ResultState::Settled};
  if (options.every) return listRollUps(invocation, client, pipeline, filter, options);
  if (!options.groupBy.empty()) throw UsageError("--group-by needs --every, such as --every day.");
  const auto order = options.paging.order<ResultColumn>();
  listRows<Result>(
      invocation, pipeline, filter == ResultFilter() ? "No results yet." : "No results match.",
      [&](const auto& visit) { client.results(filter, order, options.paging.page, visit); });
}

void addResults(Command program) {
  const Command command = program.add("results", "List the latest total of each window and key");
  const auto options = std::make_shared<ResultOptions>();
  command.flag("--final", "Only closed windows: final and settled", options->onlyFinal);
  command.option({"--state", "STATE", describeChoices(kNames<ResultState>) + "; may be repeated"},
                 options->states);
  command.option({"--every", "PERIOD", "Add up by " + describeChoices(kNames<Period>)},
                 options->every);
  command.option(
      {"--group-by", "KEY", "With --every: keep only this key field; may be repeated, or ''"},
      options->groupBy);
  options->windowKeys.declare(command);
  options->paging.declare(command);
  command.takesStoreAndFormat();
  command.explain(
      "A provisional result can still change by itself, a final one by a recompute, and a settled\n"
      "one only with an approval.",
      {"results --from 2026-03-02T10:00 --to 2026-03-02T11:00 --key region=eu-west",
       "results --every day --group-by tenant --zone Europe/Paris",
       "results --sort sum --desc --limit 10", "results --final --format csv > totals.csv"});
  command.does([options](const Invocation& invocation) { listResults(invocation, *options); });
}

void addRevisions(Command program) {
  const Command command = program.add("revisions", "List every revision in the order written");
  const auto options = std::make_shared<WindowKeyOptions>();
  options->declare(command);
  command.takesStoreAndFormat();
  command.explain("A consumer keeps the highest revision of each window and key.",
                  {"revisions --from 2026-03-02T10:00 --to 2026-03-02T10:05 --key tenant=alder",
                   "revisions --format json"});
  command.does([options](const Invocation& invocation) {
    const LocalClient client(invocation.store);
    const Pipeline pipeline = client.status().pipeline;
    const ResultFilter filter = options->filter(pipeline);
    listRows<Revision>(invocation, pipeline,
                       filter == ResultFilter() ? "No revisions yet." : "No revisions match.",
                       [&](const auto& visit) { client.revisions(filter, visit); });
  });
}

}  // namespace

void addResultCommands(Command program) {
  addResults(program);
  addRevisions(program);
}

}  // namespace tidemark

#include "app/cli/connecting.h"
#include "app/cli/filters.h"
#include "app/cli/list_rows.h"
#include "app/cli/output_file.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/output/report_page.h"

namespace tidemark {
namespace {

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
  PageOptions paging{kNames<ResultColumn>};
  std::optional<std::string> every;
  std::vector<std::string> groupBy;
  std::optional<std::string> asOf;
};

void listRollUps(const Invocation& invocation, const Client& client, const Pipeline& pipeline,
                 const ResultFilter& filter, const ResultOptions& options) {
  RollUpRequest request{.filter = filter,
                        .every = choice<Period>("--every", *options.every),
                        .zone = options.windowKeys.windows.zone().value_or(TimeZone())};
  request.groupBy = keyFieldsNamed(options.groupBy, pipeline);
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
  const auto client = connect(invocation);
  const Pipeline pipeline = client->status().pipeline;
  ResultFilter filter = options.windowKeys.filter(pipeline);
  filter.states = choices<ResultState>("--state", options.states);
  if (options.onlyFinal) filter.states = {ResultState::Final, ResultState::Settled};
  if (options.asOf)
    filter.asOf = timeOption("--as-of", *options.asOf,
                             options.windowKeys.windows.zone().value_or(TimeZone()));
  if (options.every) return listRollUps(invocation, *client, pipeline, filter, options);
  if (!options.groupBy.empty()) throw UsageError("--group-by needs --every, such as --every day.");
  const auto order = options.paging.order<ResultColumn>();
  listRows<Result>(
      invocation, pipeline, filter == ResultFilter() ? "No results yet." : "No results match.",
      [&](const auto& visit) { client->results(filter, order, options.paging.page, visit); });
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
  command.option({"--as-of", "TIME", "As they were published when the clock was there"},
                 options->asOf);
  options->windowKeys.declare(command);
  options->paging.declare(command);
  command.takesStoreAndFormat();
  command.explain(
      "A provisional result can still change by itself, a final one by a recompute, and a settled\n"
      "one only with an approval.",
      {"results --from 2026-03-02T10:00 --to 2026-03-02T11:00 --key region=eu-west",
       "results --every day --group-by tenant --zone Europe/Paris",
       "results --every day --as-of 2026-03-03T09:00", "results --sort sum --desc --limit 10",
       "results --final --format csv > totals.csv"});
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
    const auto client = connect(invocation);
    const Pipeline pipeline = client->status().pipeline;
    const ResultFilter filter = options->filter(pipeline);
    listRows<Revision>(invocation, pipeline,
                       filter == ResultFilter() ? "No revisions yet." : "No revisions match.",
                       [&](const auto& visit) { client->revisions(filter, visit); });
  });
}

struct ReportOptions {
  std::string file;
  WindowKeyOptions windowKeys;
  std::optional<std::string> since;
  std::vector<std::string> groupBy;
};

void writeReport(const Invocation& invocation, const ReportOptions& options) {
  // It replaces the file, so a slip must not name the store or a recording.
  if (!options.file.ends_with(".html") && !options.file.ends_with(".htm"))
    throw UsageError("The report is a web page, so its name must end in .html, as \"{}\" does not.",
                     printable(options.file));
  const RangeOptions& period = options.windowKeys.windows;
  if (!period.from || !period.to)
    throw UsageError(
        "Say which period with --from and --to, such as --from 2026-03-02 --to 2026-03-03.");
  const auto client = connect(invocation);
  const Pipeline pipeline = client->status().pipeline;
  const TimeZone zone = period.zone().value_or(TimeZone());
  ResultFilter filter = options.windowKeys.filter(pipeline);
  if (options.since) filter.asOf = timeOption("--since", *options.since, zone);
  const CompareRequest request =
      reportRequest(filter, zone, keyFieldsNamed(options.groupBy, pipeline));
  const Comparison found = client->compare(request, cancellableProgress());
  OutputFile file(options.file, true);
  writeReportPage(file.open(false), pipeline, request, found, wallClockNow());
  file.finish();
  say(fmt::format("Wrote {}, with {}.", printable(options.file),
                  countOf(std::ssize(found.causes), "cause of change", "causes of change")));
}

void addReport(Command program) {
  const Command command = program.add("report", "Write a page on how a period's totals changed");
  const auto options = std::make_shared<ReportOptions>();
  command.option({"FILE", "", "The page to write, such as monday.html", true}, options->file);
  command.option(
      {"--since", "TIME", "Compare with this time on the clock (default: when first final)"},
      options->since);
  command.option({"--group-by", "KEY", "List only by this key field; may be repeated, or ''"},
                 options->groupBy);
  options->windowKeys.declare(command);
  command.takesStore();
  command.explain(
      "It has the totals then and now, each change with its cause, who decided it and why, and "
      "what\n"
      "is still pending. --from and --to are required. The page needs no other file.",
      {"report monday.html --from 2026-03-02 --to 2026-03-03 --zone Europe/Paris",
       "report monday.html --from 2026-03-02 --to 2026-03-03 --since 2026-03-03T09:00"});
  command.does([options](const Invocation& invocation) { writeReport(invocation, *options); });
}

}  // namespace

void addResultCommands(Command program) {
  addResults(program);
  addReport(program);
  addRevisions(program);
}

}  // namespace tidemark

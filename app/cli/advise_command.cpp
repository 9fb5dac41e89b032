#include <iostream>
#include <ranges>
#include <utility>

#include "app/cli/connecting.h"
#include "app/cli/filters.h"
#include "app/cli/pipeline_options.h"
#include "app/cli/terminal.h"
#include "engine/advisor/advisor.h"
#include "engine/advisor/analysis_report.h"
#include "engine/advisor/recommendation.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/setting.h"
#include "engine/runtime/run.h"
#include "engine/runtime/store_file.h"

namespace tidemark {
namespace {

struct AdviseOptions {
  std::string file;
  PipelineOptions pipeline;
  std::optional<std::string> target;
  std::optional<std::string> maxState;
  std::vector<std::string> allowed;
  std::vector<std::string> outOfOrderness;
  RangeOptions arrivals;
};

// Nobody aims to count 1% of their events, so a bare number up to 1 is a share.
Decimal targetPercent(std::string_view text) {
  const Decimal one = *Decimal::parse("1");
  const bool marked = text.ends_with('%');
  Decimal value =
      Decimal::parseAmount(text.substr(0, text.size() - (marked ? 1 : 0))).value_or(Decimal());
  if (!marked && value <= one) value = Decimal::fromBillionths(value.billionths() * 100);
  if (value > Decimal() && value.billionths() <= one.billionths() * 100) return value;
  throw UsageError("--target takes a percentage, such as 99.9%, not \"{}\".", printable(text));
}

Goal goalOf(const AdviseOptions& options) {
  Goal goal;
  if (options.target) goal.percent = targetPercent(*options.target);
  try {
    if (options.maxState) goal.maxStateBytes = parseSize(*options.maxState);
  } catch (const UsageError& error) {
    throw UsageError("--max-state {}, not \"{}\".", error.what(), printable(*options.maxState));
  }
  return goal;
}

std::vector<Duration> choicesToTry(std::string_view option, const std::vector<std::string>& lists) {
  std::vector<Duration> choice;
  for (const std::string& list : lists) {
    for (const auto item : std::views::split(list, ',')) {
      const std::string text(item.begin(), item.end());
      const std::optional<Duration> wait = parseDuration(trimmed(text));
      if (!wait) {
        throw UsageError("{} takes durations, such as 0s,5m,1h30m, not \"{}\".", option,
                         printable(text));
      }
      choice.push_back(*wait);
    }
  }
  return choice;
}

// The store's pipeline, as the options change it.
Pipeline pipelineToTry(const Invocation& invocation, const RunOptions& run) {
  if (run.store != invocation.store || !isRemote(invocation)) return pipelineOf(run);
  if (!run.config.empty())
    return pipelineOf({.store = {}, .config = run.config, .overrides = run.overrides});
  return withOverrides(connect(invocation)->status().pipeline, run.overrides);
}

LatenessAnalysis analyseInput(const Invocation& invocation, const AdviseOptions& options) {
  RunOptions run{.store = invocation.store, .input = options.file};
  options.pipeline.applyTo(run);
  treatTomlAsConfig(run);
  // Looking into a pipe would take its first bytes.
  const bool namesStore = std::filesystem::is_regular_file(run.input) && isStore(run.input);
  if (namesStore) run.store = std::exchange(run.input, {});
  const Pipeline pipeline = pipelineToTry(invocation, run);
  if (run.input.empty() && !run.config.empty() && !namesStore) run.input = pipeline.source.file;

  AnalysisPlan plan{{choicesToTry("--out-of-orderness", options.outOfOrderness),
                     choicesToTry("--allowed", options.allowed)},
                    options.arrivals.range()};
  ProgressBar bar;
  plan.progress = [&](std::string_view stage, double done) { bar.show(stage, done); };
  plan.notice = observerOn(bar).notice;
  return run.input.empty() ? connect({run.store})->analyseLateness(pipeline, plan)
                           : analyseRecording(run.input, pipeline, run.store.parent_path(), plan);
}

void advise(const Invocation& invocation, const AdviseOptions& options) {
  const Goal goal = goalOf(options);
  const LatenessAnalysis analysis = analyseInput(invocation, options);
  const Recommendation advice = recommend(analysis, goal);
  const bool forPeople = invocation.format == Format::Table;
  if (forPeople) {
    writeAnalysisTables(std::cout, analysis, advice);
  } else {
    writeForecasts(std::cout, invocation.format, analysis, goal);
  }
  writeRecommendation(forPeople ? std::cout : std::cerr, analysis, advice);
}

}  // namespace

void addAdviseCommand(Command program) {
  const Command command = program.add("advise", "Find how long to wait for late events");
  const auto options = std::make_shared<AdviseOptions>();
  command.option({"FILE", "", "A recording, a pipeline file or a store (default: --store)"},
                 options->file);
  command.option({"--target", "PERCENT", "The events to count with no recompute (default: 99.9%)"},
                 options->target);
  command.option({"--max-state", "SIZE", "The most state to allow (default: store.max_state)"},
                 options->maxState);
  command.option({"--allowed", "LIST", "The values to try: 5m,30m,2h (default: from the data)"},
                 options->allowed);
  command.option({"--out-of-orderness", "LIST", "Likewise"}, options->outOfOrderness);
  options->arrivals.declare(command, "records that arrived");
  options->pipeline.declareSettings(command);
  command.takesStoreAndFormat();
  command.explain(
      "It replays the records under many values of lateness.allowed and\n"
      "watermark.out_of_orderness at once, and changes nothing. The fates are exactly those of a\n"
      "run; state and delays are estimates. CSV and JSON have a row for every pair of values.",
      {"advise", "advise orders.jsonl --target 99.99% --max-state 512MiB",
       "advise --allowed 5m,30m,2h --out-of-orderness 10s --format csv"});
  command.does([options](const Invocation& invocation) { advise(invocation, *options); });
}

}  // namespace tidemark

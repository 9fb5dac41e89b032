#include <utility>

#include "app/cli/command.h"
#include "app/cli/run_summary.h"
#include "app/cli/terminal.h"
#include "engine/model/error.h"
#include "engine/model/text.h"
#include "engine/runtime/run.h"

namespace tidemark {
namespace {

struct RunArguments {
  RunOptions options;
  std::string config;
  std::optional<std::string> speed;
};

double speedOf(const std::string& text) {
  const std::optional<Decimal> speed = Decimal::parseAmount(text);
  if (speed && *speed > Decimal()) return speed->approximate();
  throw UsageError("--speed takes a number above 0, such as 60, not \"{}\".", printable(text));
}

RunSummary runWithProgress(const RunOptions& options, const RunControl& control) {
  ProgressBar bar;
  RunObserver observer;
  observer.progress = [&](const RunProgress& now) {
    bar.show(now.stage, now.done, now.records > 0 ? countOf(now.records, "record") : "");
  };
  observer.notice = [&](const std::string& notice) {
    bar.clear();
    say(notice);
  };
  return runPipeline(options, control, observer);
}

void run(const Invocation& invocation, const RunArguments& arguments) {
  RunOptions options = arguments.options;
  options.store = invocation.store;
  options.config = arguments.config;
  if (options.input.ends_with(".toml")) {
    if (!options.config.empty()) throw UsageError("FILE and --config are both pipeline files.");
    options.config = std::exchange(options.input, {});
  }
  static RunControl control;
  if (arguments.speed) control.speed = speedOf(*arguments.speed);
  flagInterrupts(control.stop);
  sayRunSummary(invocation, runWithProgress(options, control));
}

}  // namespace

void addRunCommand(Command program) {
  const Command command = program.add("run", "Read a recording into a store");
  const auto arguments = std::make_shared<RunArguments>();
  command.option({"FILE", "", "JSON Lines or CSV, gzipped or not; - for standard input"},
                 arguments->options.input);
  command.option({"--config", "FILE", "The pipeline file (default: the store's pipeline)"},
                 arguments->config);
  command.option({"--set", "KEY=VALUE", "Override one setting of the pipeline; may be repeated"},
                 arguments->options.overrides);
  command.flag("--keep-open", "Leave windows open at the end, as more input will follow",
               arguments->options.keepOpen);
  command.option({"--speed", "N", "Play N seconds of the recording a second (default: flat out)"},
                 arguments->speed);
  command.takesStore();
  command.explain(
      "Without FILE it reads the pipeline's source.file. The store is made if it is not there, "
      "and\n"
      "only records that it has not seen are read. Ctrl-C saves; the same command goes on.",
      {"run orders.jsonl", "run --config orders.toml --store orders.db",
       "run sales.csv --set fields.event_time=sold_at --set 'fields.keys=[\"shop\"]'",
       "run monday.jsonl --keep-open"});
  command.does([arguments](const Invocation& invocation) { run(invocation, *arguments); });
}

}  // namespace tidemark

#include "app/cli/command.h"
#include "app/cli/connecting.h"
#include "app/cli/pipeline_options.h"
#include "app/cli/run_summary.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/runtime/run.h"
#include "engine/server/serving.h"

namespace tidemark {
namespace {

struct RunArguments {
  RunOptions options;
  ServingOptions serving;
  PipelineOptions pipeline;
  std::optional<std::string> speed;
};

double speedOf(const std::string& text) {
  const std::optional<Decimal> speed = Decimal::parseAmount(text);
  if (speed && *speed > Decimal()) return speed->approximate();
  throw UsageError("--speed takes a number above 0, such as 60, not \"{}\".", printable(text));
}

RunSummary runWithProgress(const RunOptions& options, const RunControl& control,
                           const ServingOptions& wanted) {
  ProgressBar bar;
  Serving serving(wanted, options.store);
  return runPipeline(options, control, serving.around(observerOn(bar)));
}

void run(const Invocation& invocation, const RunArguments& arguments) {
  RunOptions options = arguments.options;
  requireFile(invocation, "run");
  options.store = invocation.store;
  arguments.pipeline.applyTo(options);
  treatTomlAsConfig(options);
  if (!options.input.empty() && arguments.pipeline.topic) {
    throw UsageError("Name either FILE or --topic, not both.");
  }
  static RunControl control;
  if (arguments.speed) control.speed = speedOf(*arguments.speed);
  flagInterrupts(control.stop);
  sayRunSummary(invocation, runWithProgress(options, control, arguments.serving));
}

}  // namespace

void addRunCommand(Command program) {
  const Command command = program.add("run", "Read a recording or a topic into a store");
  const auto arguments = std::make_shared<RunArguments>();
  command.option(
      {"FILE", "", "JSON, CSV, Avro, a dump of a topic, or a pipeline file; - for standard input"},
      arguments->options.input);
  arguments->pipeline.declare(command);
  command.flag("--keep-open", "Leave windows open at the end, as more input will follow",
               arguments->options.keepOpen);
  command.option({"--speed", "N", "Play N seconds of the recording a second (default: flat out)"},
                 arguments->speed);
  command.flag("--until-end", "Stop at the topic's present end", arguments->options.untilEnd);
  command.flag("--count-again", "Count a file without ids though the store has its records",
               arguments->options.countAgain);
  command.flag("--abandon-unread", "Go on without the rest of a file that was left half read",
               arguments->options.abandonUnread);
  command.flag("--accept-new-topic",
               "If the topic was made again or cut, read on from where it differs",
               arguments->options.acceptNewTopic);
  command.flag("--take-over-sink", "Replace what another store has published of this metric",
               arguments->options.takeOverSink);
  command.flag("--trial", "Publish and commit nothing; the store changes as in any run",
               arguments->options.trial);
  command.option({"--metrics", "ADDRESS", "Serve Prometheus at PORT on loopback, or at IP:PORT"},
                 arguments->serving.metrics);
  command.option({"--webhook", "URL", "Post alerts there; '${NAME}' reads the environment"},
                 arguments->serving.webhook);
  command.takesStoreFile();
  command.explain(
      "Without FILE it reads the pipeline's file or topic. The store is made if it is not there,\n"
      "and only records that it has not seen are read. Ctrl-C saves; the same command goes on.",
      {"run orders.jsonl", "run --config orders.toml --store orders.db",
       "run sales.csv --set fields.event_time=sold_at --set 'fields.keys=[\"shop\"]'",
       "run monday.jsonl --keep-open", "run --brokers localhost:9092 --topic orders"});
  command.does([arguments](const Invocation& invocation) { run(invocation, *arguments); });
}

}  // namespace tidemark

#include "app/cli/command.h"
#include "app/cli/output_file.h"
#include "app/cli/pipeline_options.h"
#include "app/cli/send_traffic.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/config/topic_list.h"
#include "engine/demo/traffic.h"

namespace tidemark {
namespace {

struct GenerateOptions {
  std::string file;
  TrafficSettings traffic;
  std::int64_t seed = 1;
  std::optional<std::string> span;
  PipelineOptions pipeline;
  bool atOnce = false;
  bool calm = false;
  bool force = false;

  [[nodiscard]] TrafficSettings settings() const {
    TrafficSettings chosen = traffic;
    chosen.seed = seed;
    chosen.incidents = !calm;
    if (span) chosen.span = parseDuration(*span).value_or(Duration());
    if (chosen.span < std::chrono::minutes(1)) {
      throw UsageError("--span takes a duration of 1m or more, such as 3h, not \"{}\".",
                       printable(*span));
    }
    return chosen;
  }
};

void generate(const GenerateOptions& options) {
  const TrafficSettings settings = options.settings();
  if (options.file.empty() != options.pipeline.anyGiven()) {
    throw UsageError("Name either a FILE to write, or a topic with --brokers and --topic.");
  }
  if (!options.file.empty()) {
    OutputFile file(options.file, options.force);
    writeTraffic(file.open(false), settings);
    return file.finish();
  }
  RunOptions named;
  options.pipeline.applyTo(named);
  const SourceSettings source = pipelineOf(named).source;
  if (source.topic.empty() || TopicList(source.topic).size() > 1)
    throw UsageError("Name one topic with --topic.");
  const std::int64_t sent = sendTraffic(source.cluster, source.topic, settings, options.atOnce);
  say(fmt::format("Sent {} to {}.", countOf(sent, "record"), source.topic));
}

}  // namespace

void addGenerateCommand(Command program) {
  constexpr std::int64_t kMostRecords = 1'000'000'000'000;
  const Command command = program.add("generate", "Write made-up orders to a file or a topic");
  const auto options = std::make_shared<GenerateOptions>();
  TrafficSettings& traffic = options->traffic;
  command.option({"FILE", "", "The JSON Lines to write; - for standard output"}, options->file);
  command.number({"--records", "N", "How many (default: 150000)"}, traffic.records, 1,
                 kMostRecords);
  command.number({"--seed", "N", "The same seed gives the same file (default: 1)"}, options->seed,
                 0);
  command.option({"--span", "DURATION", "About how long they take to arrive (default: 3h)"},
                 options->span);
  command.number({"--tenants", "N", "Each sells in three regions (default: 6)"}, traffic.tenants,
                 1);
  command.number({"--partitions", "N", "How many (default: 8; a topic has its own)"},
                 traffic.partitions, 1);
  command.flag("--calm", "No incidents: only ordinary lateness and retries", options->calm);
  command.flag("--shop", "With views, refunds, cents and two currencies, as shop.toml reads them",
               traffic.asShop);
  command.flag("--force", "Replace FILE if it exists", options->force);
  options->pipeline.declare(command);
  command.flag("--at-once", "Fill the topic with the file's orders, in place of live ones",
               options->atOnce);
  command.takesStore();
  command.explain(
      "The default pipeline reads them. The incidents are a slow partition, a mobile outage, a\n"
      "forgotten till, a renamed field, a fast clock, and a few conflicting or broken orders.",
      {"generate orders.jsonl", "generate - --records 10000000 --calm | tidemark run -",
       "generate --brokers localhost:9092 --topic orders"});
  command.does([options](const Invocation&) { generate(*options); });
}

}  // namespace tidemark

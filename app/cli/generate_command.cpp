#include <filesystem>
#include <fstream>
#include <iostream>

#include "app/cli/command.h"
#include "engine/model/error.h"
#include "engine/model/text.h"
#include "engine/traffic/traffic.h"

namespace tidemark {
namespace {

struct GenerateOptions {
  std::string file;
  TrafficSettings traffic;
  std::int64_t seed = 1;
  std::optional<std::string> span;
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
  if (options.file == "-") {
    writeTraffic(std::cout, settings);
    return;
  }
  if (!options.force && std::filesystem::is_regular_file(options.file)) {
    throw Error("{} exists. Name another file, or replace it with --force.",
                printable(options.file));
  }
  std::ofstream file(options.file, std::ios::binary);
  writeTraffic(file, settings);
  if (file.flush()) return;
  throw Error("Cannot write {}: {}.", printable(options.file),
              std::generic_category().message(errno));
}

}  // namespace

void addGenerateCommand(Command program) {
  constexpr std::int64_t kMostRecords = 1'000'000'000'000;
  const Command command = program.add("generate", "Write a recording of made-up orders");
  const auto options = std::make_shared<GenerateOptions>();
  TrafficSettings& traffic = options->traffic;
  command.option({"FILE", "", "The JSON Lines to write; - for standard output", true},
                 options->file);
  command.number({"--records", "N", "How many (default: 150000)"}, traffic.records, 1,
                 kMostRecords);
  command.number({"--seed", "N", "The same seed gives the same file (default: 1)"}, options->seed,
                 0);
  command.option({"--span", "DURATION", "About how long they take to arrive (default: 3h)"},
                 options->span);
  command.number({"--tenants", "N", "Each sells in three regions (default: 6)"}, traffic.tenants,
                 1);
  command.number({"--partitions", "N", "How many (default: 8)"}, traffic.partitions, 1);
  command.flag("--calm", "No incidents: only ordinary lateness and retries", options->calm);
  command.flag("--force", "Replace FILE if it exists", options->force);
  command.explain(
      "The default pipeline reads them. The incidents are a slow partition, a mobile outage, a\n"
      "forgotten till, a renamed field, a fast clock, and a few conflicting or broken orders.",
      {"generate orders.jsonl", "generate - --records 10000000 --calm | tidemark run -"});
  command.does([options](const Invocation&) { generate(*options); });
}

}  // namespace tidemark

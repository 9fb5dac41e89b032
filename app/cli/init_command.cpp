#include <filesystem>
#include <iostream>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/infer/sample.h"

namespace tidemark {
namespace {

struct InitArguments {
  std::string file;
  std::string records;
  std::vector<std::string> settings;
};

void init(const InitArguments& arguments) {
  const std::atomic<bool> neverStop = false;
  SourceSettings source = withOverrides({}, arguments.settings).source;
  if (!arguments.records.empty()) source.records = arguments.records;
  const Sample sample = Sample::ofFile(arguments.file, source, neverStop);
  const std::string name = arguments.file == "-" ? "standard input" : printable(arguments.file);
  if (sample.size() == 0) throw Error("{} has no records to guess a pipeline from.", name);
  Guess guess = sample.guess();
  guess.pipeline = withOverrides(guess.pipeline, arguments.settings);
  if (!source.schema.empty())
    guess.pipeline.source.schema =
        std::filesystem::absolute(source.schema).lexically_normal().string();
  const std::vector<Problem> problems = sample.preview(guess.pipeline, 0).problems;
  if (sample.fields().empty()) {
    throw Error("No pipeline can be guessed from {}. {}", name,
                problems.empty() ? "" : problems[0].text);
  }
  // Where the output is saved is not known, so a relative path could point anywhere.
  if (std::filesystem::is_regular_file(arguments.file)) {
    guess.pipeline.source.file =
        std::filesystem::absolute(arguments.file).lexically_normal().string();
  }
  std::cout << fmt::format("# Guessed from {} {} of {} ({}).\n",
                           sample.isWhole() ? "the" : "the first", countOf(sample.size(), "record"),
                           name, sample.form())
            << "# Check it, save it, and run it with: tidemark run --config PIPELINE.toml\n"
            << formatGuess(guess, problems);
  for (const Problem& problem : problems) say(problem.text);
}

}  // namespace

void addInitCommand(Command program) {
  const Command command = program.add("init", "Print a pipeline file guessed from a recording");
  const auto arguments = std::make_shared<InitArguments>();
  command.option({"FILE", "", "Any file that `run` reads; - for standard input", true},
                 arguments->file);
  command.option({"--records", "PATH", "The list of records in a JSON document (default: found)"},
                 arguments->records);
  command.option({"--set", "KEY=VALUE", "A setting to keep, such as source.registry.url=URL"},
                 arguments->settings);
  command.takesStore();
  command.explain(
      "It looks at the first 20,000 records for the id, the times, the keys and the amount, and\n"
      "suggests a window and a lateness. Comments give the reason for each guess.",
      {"init sales.csv > sales.toml", "run --config sales.toml"});
  command.does([arguments](const Invocation&) { init(*arguments); });
}

}  // namespace tidemark

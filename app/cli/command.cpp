#include "app/cli/command.h"

#include <CLI/CLI.hpp>

#include <map>

#include "app/about/version.h"
#include "app/cli/completion.h"
#include "app/cli/values.h"
#include "engine/base/error.h"
#include "engine/base/log.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/secrets.h"

namespace tidemark {
namespace {

// The command that the words so far have chosen, and those words.
std::pair<const CLI::App*, std::string> chosenCommand(const CLI::App& program) {
  const CLI::App* app = &program;
  std::string words = app->get_name();
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    words += ' ' + app->get_name();
  }
  return {app, words};
}

std::string describeUnexpected(const CLI::App& app, const std::string& word) {
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  } else {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  }
  const std::string nearest = nearestName(word.substr(0, word.find('=')), known);
  return fmt::format(
      "\"{}\" is not expected here.{}",
      printable(word.starts_with('-') ? word.substr(0, word.find('=')) : withoutSecretValue(word)),
      nearest.empty() ? "" : fmt::format(" The nearest is {}.", nearest));
}

std::string describeMistake(const CLI::ParseError& error) {
  const std::string message = printable(error.what());
  if (error.get_name() != "ArgumentMismatch") return message + '.';
  return fmt::format("{} needs exactly one value.", message.substr(0, message.find_first_of(": ")));
}

CLI::Option* declare(CLI::App& app, const Command::Option& option,
                     const std::function<void(const std::string&)>& take) {
  const auto takeAll = [take](const CLI::results_t& values) {
    for (const std::string& value : values) take(value);
    return true;
  };
  return app.add_option(option.name, takeAll, option.help)
      ->type_name(option.value)
      ->required(option.required);
}

CommandOutline outlineOf(const CLI::App& app) {
  CommandOutline outline{app.get_name()};
  for (const CLI::Option* option : app.get_options()) {
    if (!option->nonpositional()) continue;
    (option->get_expected_min() == 0 ? outline.flags : outline.options)
        .push_back(option->get_name());
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    outline.commands.push_back(outlineOf(*command));
  }
  return outline;
}

}  // namespace

struct Command::Program {
  // One for all commands, so that --store means the same before a command's name as after it.
  Invocation invocation;
  std::map<const CLI::App*, Work> work;
};

void Command::runProgram(int argc, char** argv, const std::function<void(Command)>& declare) {
  CLI::App app("Event-time totals that stay correct when events come late, twice or broken.",
               "tidemark");
  app.set_version_flag("--version", describeVersion("tidemark", servingLibraries()));
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(26);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("REQUIRED", "");
  app.group("Commands");
  Program program;
  declare(Command(program, app));
  if (argc > 1 && std::string_view(argv[1]) == "--complete") {
    for (const std::string& word : completionsOf(outlineOf(app), {argv + 2, argv + argc})) {
      std::cout << word << '\n';
    }
    return;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& helpOrVersion) {
    app.exit(helpOrVersion);
    return;
  } catch (const CLI::ParseError& error) {
    const auto [command, words] = chosenCommand(app);
    const std::vector<std::string> extra = app.remaining(true);
    throw UsageError(
        "{} See `{} --help`.",
        extra.empty() ? describeMistake(error) : describeUnexpected(*command, extra.front()),
        words);
  }
  const auto work = program.work.find(chosenCommand(app).first);
  if (work == program.work.end()) {
    std::cerr << app.help();
    throw UsageError("Name a command.");
  }
  work->second(program.invocation);
}

Command Command::add(const std::string& name, const std::string& summary) const {
  return {*program_, *app_->add_subcommand(name, summary)->footer("")};
}

void Command::explain(const std::string& text, const std::vector<std::string>& examples) const {
  std::string footer = text.empty() ? "Examples:" : text + "\n\nExamples:";
  for (const std::string& example : examples) footer += "\n  tidemark " + example;
  app_->footer(footer);
}

void Command::flag(const std::string& name, const std::string& help, bool& into) const {
  app_->add_flag(name, into, help);
}

void Command::option(const Option& option, std::string& into) const {
  declare(*app_, option, [&into](const std::string& value) { into = value; });
}

void Command::option(const Option& option, std::optional<std::string>& into) const {
  declare(*app_, option, [&into](const std::string& value) { into = value; });
}

void Command::option(const Option& option, std::vector<std::string>& into) const {
  CLI::Option* added =
      declare(*app_, option, [&into](const std::string& value) { into.push_back(value); });
  added->take_all();
  if (added->get_positional()) added->expected(1, -1)->allow_extra_args();
}

void Command::number(const Option& option, std::int64_t& into, std::int64_t least,
                     std::int64_t most) const {
  declare(*app_, option, [&into, least, most, name = option.name](const std::string& value) {
    into = wholeNumber(name, value, least, most);
  });
}

void Command::takesStore() const {
  option({"--store", "PATH", "The store, or its URL on a server (default: tidemark.db)"},
         program_->invocation.store);
  takesLogLevel("off");
}

void Command::takesStoreFile() const {
  option({"--store", "PATH", "The store's file (default: tidemark.db)"},
         program_->invocation.store);
  takesLogLevel("off");
}

void Command::takesLogLevel(std::string_view byDefault) const {
  declare(*app_,
          {"--log-level", "LEVEL",
           fmt::format("Log to standard error: debug, info, warning, error or off (default: {})",
                       byDefault)},
          [&given = program_->invocation.hasLogLevel](const std::string& value) {
            const std::optional<LogLevel> level = named<LogLevel>(value);
            if (!level)
              throw UsageError("--log-level takes debug, info, warning, error or off, not \"{}\".",
                               printable(value));
            setLogLevel(*level);
            given = true;
          });
}

void Command::takesStoreAndFormat() const {
  takesStore();
  takesFormat();
}

void Command::takesFormat() const {
  declare(*app_,
          {"--format", "FORMAT",
           "table (the default), json, csv, or exact-csv: unguarded, for programs"},
          [&format = program_->invocation.format](const std::string& value) {
            format = choice<Format>("--format", value);
          });
}

void Command::does(Work work) const {
  program_->work[app_] = std::move(work);
}

}  // namespace tidemark

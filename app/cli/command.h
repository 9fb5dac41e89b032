#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/output/listing.h"

namespace CLI {
class App;
}

namespace tidemark {

// What a command says about the options that most of them share.
struct Invocation {
  std::string store = "tidemark.db";
  Format format = Format::Table;
  bool hasLogLevel = false;
};

// Declares a command. CLI11 takes long to compile, so only command.cpp sees it.
// The variables that options fill must live as long as the action does.
class Command {
 public:
  // A command fails by throwing Error.
  using Work = std::function<void(const Invocation&)>;

  struct Option {
    std::string name;   // "--why", or "FILE" for an argument
    std::string value;  // what help calls its value
    std::string help;
    bool required = false;
  };

  // Declares the program, parses the command line and does what it says. Throws UsageError.
  static void runProgram(int argc, char** argv, const std::function<void(Command)>& declare);

  [[nodiscard]] Command add(const std::string& name, const std::string& summary) const;
  // Shown below the options. Each example is what follows "tidemark".
  void explain(const std::string& text, const std::vector<std::string>& examples) const;

  void flag(const std::string& name, const std::string& help, bool& into) const;
  void option(const Option& option, std::string& into) const;
  void option(const Option& option, std::optional<std::string>& into) const;
  void option(const Option& option, std::vector<std::string>& into) const;  // may be repeated
  void number(const Option& option, std::int64_t& into, std::int64_t least,
              std::int64_t most = INT64_MAX) const;
  void takesLogLevel(std::string_view byDefault) const;
  void takesFormat() const;
  // These two take the log's level too.
  void takesStore() const;
  void takesStoreFile() const;
  void takesStoreAndFormat() const;

  void does(Work work) const;

 private:
  struct Program;
  Command(Program& program, CLI::App& app) : program_(&program), app_(&app) {}

  Program* program_;
  CLI::App* app_;
};

// Each is in a file of its own.
void addRunCommand(Command program);
void addRecordCommand(Command program);
void addInitCommand(Command program);
void addHealthCommands(Command program);
void addResultCommands(Command program);
void addEventCommands(Command program);
void addSettingCommands(Command program);
void addQuarantineCommands(Command program);
void addReviewCommands(Command program);
void addRequestCommands(Command program);
void addServerCommands(Command program);
void addExplainingCommands(Command program);
void addAdviseCommand(Command program);
void addBackupCommand(Command program);
void addGenerateCommand(Command program);

}  // namespace tidemark

#include <csignal>
#include <iostream>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/infer/sample.h"
#include "engine/output/row_writer.h"

namespace tidemark {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

void declareCommands(Command program) {
  program.takesStore();
  addRunCommand(program);
  addRecordCommand(program);
  addInitCommand(program);
  addHealthCommands(program);
  addResultCommands(program);
  addEventCommands(program);
  addQuarantineCommands(program);
  addReviewCommands(program);
  addRequestCommands(program);
  addSettingCommands(program);
  addExplainingCommands(program);
  addAdviseCommand(program);
  addBackupCommand(program);
  addServerCommands(program);
  addGenerateCommand(program);
  program.explain(
      "`tidemark COMMAND --help` explains a command. The exit status is 0 when it is done, 2 for\n"
      "wrong usage or a wrong pipeline, and 1 for anything else that failed or was refused.",
      {"generate orders.jsonl", "run orders.jsonl", "results --key region=eu-west", "quarantine"});
}

int fail(int status, std::string_view message) {
  say(std::string("tidemark: ").append(message));
  return status;
}

}  // namespace
}  // namespace tidemark

int main(int argc, char** argv) {
  using namespace tidemark;
  std::ios::sync_with_stdio(false);
  // A file that grows past its limit is then a failed write, which gets a message.
  std::signal(SIGXFSZ, SIG_IGN);
  // `| head` ends a listing quietly, whatever the parent process ignores.
  std::signal(SIGPIPE, SIG_DFL);
  try {
    Command::runProgram(argc, argv, declareCommands);
    finishOutput(std::cout);
    return 0;
  } catch (const SettingsNeeded& error) {
    return fail(kWrongUsage, error.withCommand({argv, argv + argc}));
  } catch (const UsageError& error) {
    return fail(kWrongUsage, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "Out of memory. What was committed is safe; run again with more.");
  } catch (const std::exception& error) {
    return fail(kFailed, error.what());
  }
}

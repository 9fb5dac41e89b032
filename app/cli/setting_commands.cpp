#include <iostream>

#include "app/cli/connecting.h"
#include "app/cli/deciding.h"
#include "app/cli/terminal.h"
#include "engine/base/text.h"
#include "engine/base/whole_file.h"

namespace tidemark {
namespace {

void addSet(Command program) {
  const Command command = program.add("set", "Change settings of a store, beside its engine too");
  const auto settings = std::make_shared<std::vector<std::string>>();
  command.option({"SETTING", "", "KEY=VALUE, such as lateness.allowed=1h", true}, *settings);
  decides(command, Action::PipelineChange,
          [settings](Decision& decision, const Pipeline&) { decision.settings = *settings; });
  command.explain(
      "The change is audited, and applies from now on. It outlives a restart, until the pipeline\n"
      "file gives that key a new value. --dry-run says what it would close, settle or delete.",
      {"set store.retention=3d --dry-run",
       "set recompute.every=10m --why 'finance reads at nine'"});
}

void checkAgainstStore(const Invocation& invocation, const std::string& file) {
  const PipelineCheck check = connect(invocation)->checkPipeline(readWholeFile(file), file);
  const std::string store = printable(invocation.store);
  std::cout << (check.change.empty()
                    ? fmt::format("{} is valid, and {} has these settings already.\n",
                                  printable(file), store)
                    : fmt::format("{} is valid. In {} it would change {}.\n", printable(file),
                                  store, printable(check.change)));
  std::vector<std::string> more = check.notices;
  more.push_back(check.shortening);
  if (check.sideEffects.any()) more.push_back(describeSideEffects(check.sideEffects));
  for (const std::string& text : more) {
    if (!text.empty()) std::cout << text << '\n';
  }
}

void addCheck(Command program) {
  const Command command = program.add("check", "Check a pipeline file, and change nothing");
  const auto file = std::make_shared<std::string>();
  command.option({"FILE", "", "A pipeline file", true}, *file);
  command.takesStore();
  command.explain(
      "It says what a run would change in the store. If there is none yet, it tries the pipeline\n"
      "on the first records of its source. It exits 2 if `run` would refuse the pipeline.",
      {"check orders.toml --store orders.db"});
  command.does([file](const Invocation& invocation) {
    if (hasStore(invocation)) return checkAgainstStore(invocation, *file);
    const std::vector<std::string> notices = checkNewPipeline({.config = *file});
    std::cout << fmt::format("{} is valid. There is no store {} yet.\n", printable(*file),
                             printable(invocation.store));
    for (const std::string& notice : notices) std::cout << notice << '\n';
  });
}

}  // namespace

void addSettingCommands(Command program) {
  addSet(program);
  addCheck(program);
}

}  // namespace tidemark

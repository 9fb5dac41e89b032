#include "app/cli/completion.h"

#include <algorithm>

#include "engine/config/setting_table.h"
#include "engine/output/listing.h"

namespace tidemark {
namespace {

template <class Enum>
std::vector<std::string> everyName() {
  return {kNames<Enum>.begin(), kNames<Enum>.end()};
}

std::vector<std::string> valuesOfOption(std::string_view option) {
  if (option == "--format") return everyName<Format>();
  if (option == "--reason") return everyName<Reason>();
  if (option == "--status") return everyName<EntryStatus>();
  std::vector<std::string> keys;
  if (Pipeline pipeline; option == "--set") {
    for (const Setting& setting : settingsOf(pipeline)) keys.push_back(setting.key + '=');
  }
  return keys;
}

}  // namespace

std::vector<std::string> completionsOf(const CommandOutline& program,
                                       std::vector<std::string> words) {
  const std::string typed = words.empty() ? "" : words.back();
  if (!words.empty()) words.pop_back();
  const CommandOutline* command = &program;
  std::string awaitingValue;
  for (const std::string& word : words) {
    const auto inner = std::ranges::find(command->commands, word, &CommandOutline::name);
    if (!awaitingValue.empty()) {
      awaitingValue.clear();
    } else if (std::ranges::count(command->options, word) > 0) {
      awaitingValue = word;
    } else if (inner != command->commands.end()) {
      command = &*inner;
    }
  }

  std::vector<std::string> found;
  if (!awaitingValue.empty()) {
    found = valuesOfOption(awaitingValue);
  } else if (typed.starts_with('-')) {
    found = command->flags;
    found.insert(found.end(), command->options.begin(), command->options.end());
  } else {
    for (const CommandOutline& inner : command->commands) found.push_back(inner.name);
  }
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(typed); });
  std::ranges::sort(found);
  return found;
}

}  // namespace tidemark

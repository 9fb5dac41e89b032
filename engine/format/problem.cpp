#include "engine/format/problem.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/config/secrets.h"
#include "engine/config/setting_value.h"

namespace tidemark {
namespace {

// The words of a command, ready to be pasted: without its secrets, and without the --set options
// that the choice replaces.
std::string commandFor(std::span<char* const> words, const SettingsNeeded::Choice& choice) {
  std::string command;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::string_view option = word.substr(0, word.find('='));
    if (option != "--set" && option != "--webhook") {
      command += " " + asShellWord(word);
      continue;
    }
    const bool isNext = option == word && at + 1 < words.size();
    const std::string_view value =
        isNext ? words[++at] : word.substr(std::min(option.size() + 1, word.size()));
    const std::string key = std::string(trimmed(value.substr(0, value.find('=')))) + '=';
    if (std::ranges::any_of(choice.assignments,
                            [&](const std::string& one) { return one.starts_with(key); }))
      continue;
    command += fmt::format(" {} {}", option,
                           asShellWord(option == "--set" ? withoutSecretValue(value)
                                                         : variableInPlaceOf("webhook", value)));
  }
  for (const std::string& setting : choice.assignments) command += " --set " + asShellWord(setting);
  return command;
}

std::string withChoices(std::string message, const std::vector<SettingsNeeded::Choice>& choices,
                        std::span<char* const> words) {
  for (const SettingsNeeded::Choice& choice : choices) {
    message += fmt::format("\n{}\n {}", choice.label, commandFor(words, choice));
  }
  return message;
}

}  // namespace

SettingsNeeded::SettingsNeeded(const std::string& cause, std::vector<Choice> choices)
    : UsageError("{}", withChoices(cause, choices, {})),
      cause_(cause),
      choices_(std::move(choices)) {}

std::string SettingsNeeded::withCommand(std::span<char* const> words) const {
  return withChoices(cause_, choices_, words);
}

std::string assignment(std::string_view key, const std::string& text) {
  const bool bare = !text.empty() &&
                    (absl::ascii_isalpha(text[0]) || text[0] == '%' || text[0] == '_') &&
                    text == trimmed(text) && text != "true" && text != "false" && text != "inf" &&
                    text != "nan" && text == printable(text);
  return fmt::format("{}={}", key, bare ? text : SettingValue{{text}}.toToml());
}

std::string assignment(std::string_view key, const std::vector<std::string>& list) {
  return fmt::format("{}={}", key, SettingValue{list, true}.toToml());
}

}  // namespace tidemark

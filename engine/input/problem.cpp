#include "engine/input/problem.h"

#include <absl/strings/ascii.h>

#include "engine/model/setting_value.h"
#include "engine/model/text.h"

namespace tidemark {
namespace {

std::string withChoices(std::string message, const std::vector<SettingsNeeded::Choice>& choices,
                        const std::string& command) {
  for (const SettingsNeeded::Choice& choice : choices) {
    message += fmt::format("\n{}\n {}", choice.label, command);
    for (const std::string& setting : choice.assignments)
      message += " --set " + asShellWord(setting);
  }
  return message;
}

}  // namespace

SettingsNeeded::SettingsNeeded(const std::string& cause, std::vector<Choice> choices)
    : UsageError("{}", withChoices(cause, choices, "")),
      cause_(cause),
      choices_(std::move(choices)) {}

std::string SettingsNeeded::withCommand(std::span<char* const> words) const {
  std::string command;
  for (const char* word : words) command += " " + asShellWord(word);
  return withChoices(cause_, choices_, command);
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

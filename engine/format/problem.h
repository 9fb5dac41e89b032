#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/base/error.h"

namespace tidemark {

// What is wrong with a pipeline, going by the records of an input.
struct Problem {
  struct Remedy {
    std::string label;       // "Day first: 3 April 2026"
    std::string assignment;  // for withOverrides(): fields.time_format="%d/%m/%Y %H:%M"
  };

  std::string setting;  // "fields.amount", or empty if it is about no single one
  std::string text;     // printable
  bool stopsRun = false;
  std::vector<Remedy> remedies;
};

// A run cannot go on as it is, but would with other settings.
class SettingsNeeded : public UsageError {
 public:
  struct Choice {
    std::string label;
    std::vector<std::string> assignments;
  };

  // what() gives each choice as --set options.
  SettingsNeeded(const std::string& cause, std::vector<Choice> choices);

  // The message with each choice as a whole command, given the words of the one that failed.
  [[nodiscard]] std::string withCommand(std::span<char* const> words) const;

 private:
  std::string cause_;
  std::vector<Choice> choices_;
};

// KEY=VALUE, with no more quotes than it takes for VALUE to be read as this text.
[[nodiscard]] std::string assignment(std::string_view key, const std::string& text);
[[nodiscard]] std::string assignment(std::string_view key, const std::vector<std::string>& list);

}  // namespace tidemark

#pragma once

#include <string>
#include <vector>

// What the scripts in packaging/completion ask of the program, so that they never go out of date.

namespace tidemark {

struct CommandOutline {
  std::string name;
  std::vector<std::string> flags;
  std::vector<std::string> options;  // which take a value
  std::vector<CommandOutline> commands;
};

// The last of `words` is the one being typed. With no answer, the shell offers files.
[[nodiscard]] std::vector<std::string> completionsOf(const CommandOutline& program,
                                                     std::vector<std::string> words);

}  // namespace tidemark

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/names.h"

// Reads the values of options. Each function throws UsageError, naming `option`.

namespace tidemark {

[[nodiscard]] std::int64_t wholeNumber(std::string_view option, std::string_view text,
                                       std::int64_t least, std::int64_t most = INT64_MAX);

using Choices = std::span<const char* const>;

// "a, b or c"
[[nodiscard]] std::string describeChoices(Choices choices);
[[nodiscard]] std::size_t indexOfChoice(std::string_view option, std::string_view text,
                                        Choices choices);

template <class Enum>
[[nodiscard]] Enum choice(std::string_view option, std::string_view text) {
  return static_cast<Enum>(indexOfChoice(option, text, kNames<Enum>));
}

template <class Enum>
[[nodiscard]] std::vector<Enum> choices(std::string_view option,
                                        const std::vector<std::string>& texts) {
  std::vector<Enum> chosen;
  chosen.reserve(texts.size());
  for (const std::string& text : texts) chosen.push_back(choice<Enum>(option, text));
  return chosen;
}

}  // namespace tidemark

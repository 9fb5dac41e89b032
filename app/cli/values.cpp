#include "app/cli/values.h"

#include <algorithm>
#include <charconv>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace tidemark {

std::int64_t wholeNumber(std::string_view option, std::string_view text, std::int64_t least,
                         std::int64_t most) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && end == text.end() && value >= least && value <= most) return value;
  throw UsageError("{} takes a whole number from {}{}, not \"{}\".", option, least,
                   most == INT64_MAX ? " up" : fmt::format(" to {}", most), printable(text));
}

std::string describeChoices(Choices choices) {
  return inWords({choices.begin(), choices.end()}, "or");
}

std::size_t indexOfChoice(std::string_view option, std::string_view text, Choices choices) {
  const auto found = std::ranges::find_if(choices, [&](const char* name) { return name == text; });
  if (found != choices.end()) return found - choices.begin();
  throw UsageError("{} takes {}, not \"{}\".", option, describeChoices(choices), printable(text));
}

}  // namespace tidemark

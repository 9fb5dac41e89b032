#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/decimal.h"
#include "engine/base/time.h"

// Figures and users' text as people read them, the same in the CLI and the console.

namespace tidemark {

[[nodiscard]] std::string describeCount(std::int64_t count);         // 1,634
[[nodiscard]] std::string describeAmount(Decimal amount);            // 55,270.32
[[nodiscard]] std::string describeAmountChange(Decimal change);      // +501.85
[[nodiscard]] std::string describeCountChange(std::int64_t change);  // +3
[[nodiscard]] std::string describeDuration(Duration duration);       // 1.2 s, 47 min, 2 h 05 min
[[nodiscard]] std::string describeBytes(std::int64_t bytes);         // 135 MB
[[nodiscard]] std::string describeRatio(double ratio);               // 0.15%
[[nodiscard]] std::string describeTime(Time time);                   // 2026-03-02 10:00:00

// "1 entry", "1,634 entries". The plural is `one` with an s unless it is given.
[[nodiscard]] std::string countOf(std::int64_t count, std::string_view one,
                                  std::string_view many = {});

// Valid UTF-8 on one line with nothing that a terminal would act on: other bytes become escapes.
// Text longer than `maxCharacters` ends in an ellipsis.
[[nodiscard]] std::string printable(std::string_view text, std::size_t maxCharacters = SIZE_MAX);

// For a chat, where <!channel>, <@U1>, <https://a|b> and @here would call people or make links.
[[nodiscard]] std::string withoutMentions(std::string_view text);

// As it must be typed in a command that a message suggests.
[[nodiscard]] std::string asShellWord(std::string_view word);

// "a, b and c".
[[nodiscard]] std::string inWords(const std::vector<std::string>& items,
                                  std::string_view conjunction = "and");
// The same for a list that may be long: "a, b, c, d, e and 7 more".
[[nodiscard]] std::string someInWords(std::vector<std::string> items);

// The length of the valid UTF-8 character that `text` starts with, or 0.
[[nodiscard]] std::size_t utf8Length(std::string_view text);
[[nodiscard]] bool isUtf8(std::string_view text);
// With U+FFFD for each byte that is not UTF-8.
[[nodiscard]] std::string asValidUtf8(std::string_view bytes);

// Appends `text` in JSON's quotes and escapes. Bytes that are not UTF-8 become U+FFFD.
void appendJsonString(std::string& out, std::string_view text);

// Without the spaces, tabs and line ends around it.
[[nodiscard]] constexpr std::string_view trimmed(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace tidemark

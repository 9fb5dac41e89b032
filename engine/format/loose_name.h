#pragma once

#include <absl/strings/ascii.h>

#include <string>
#include <string_view>

namespace tidemark {

[[nodiscard]] constexpr bool partsWords(char byte) {
  return byte == '_' || byte == ' ' || byte == '-' || byte == '.';
}

// What `Event ID`, `eventId` and `EVENT_ID` have in common: "eventid".
[[nodiscard]] inline std::string looseName(std::string_view name) {
  std::string letters;
  for (const char byte : name) {
    if (!partsWords(byte)) letters += absl::ascii_tolower(byte);
  }
  return letters.empty() ? std::string(name) : letters;
}

// How much of the start of `text` spells the `letters` of a loose name, or 0.
[[nodiscard]] inline std::size_t spelledAtStart(std::string_view text, std::string_view letters) {
  std::size_t at = 0;
  for (const char letter : letters) {
    while (at < text.size() && partsWords(text[at])) ++at;
    if (at == text.size() || absl::ascii_tolower(text[at++]) != letter) return 0;
  }
  while (at < text.size() && partsWords(text[at])) ++at;
  return at;
}

}  // namespace tidemark

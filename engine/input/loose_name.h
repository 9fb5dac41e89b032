#pragma once

#include <string>
#include <string_view>

namespace tidemark {

[[nodiscard]] constexpr bool partsWords(char byte) {
  return byte == '_' || byte == ' ' || byte == '-' || byte == '.';
}

[[nodiscard]] constexpr char lowerCase(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

// What `Event ID`, `eventId` and `EVENT_ID` have in common: "eventid".
[[nodiscard]] inline std::string looseName(std::string_view name) {
  std::string letters;
  for (const char byte : name) {
    if (!partsWords(byte)) letters += lowerCase(byte);
  }
  return letters.empty() ? std::string(name) : letters;
}

// Whether `text` begins with the `letters` of a loose name. Returns its length then, or else 0.
[[nodiscard]] constexpr std::size_t spelledAtStart(std::string_view text,
                                                   std::string_view letters) {
  std::size_t at = 0;
  for (const char letter : letters) {
    while (at < text.size() && partsWords(text[at])) ++at;
    if (at == text.size() || lowerCase(text[at++]) != letter) return 0;
  }
  while (at < text.size() && partsWords(text[at])) ++at;
  return at;
}

}  // namespace tidemark

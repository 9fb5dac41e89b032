#pragma once

#include <optional>
#include <string>
#include <string_view>

// What is done to JSON as plain text: the checks that simdjson's On-Demand parser leaves out for
// values that it is not asked to convert, and short cuts that need no parser.

namespace tidemark {

// Of the number that `text` starts with, or 0.
[[nodiscard]] std::size_t jsonNumberLength(std::string_view text);
[[nodiscard]] inline bool isJsonNumber(std::string_view token) {
  return !token.empty() && jsonNumberLength(token) == token.size();
}
[[nodiscard]] bool hasValidEscapes(std::string_view token);

// Looks for one field without parsing. See FieldReader::glance and FieldReader::mayHold.
class JsonFieldSearch {
 public:
  explicit JsonFieldSearch(const std::string& name);

  [[nodiscard]] std::string_view glance(std::string_view record);
  [[nodiscard]] bool mayHold(std::string_view records);

 private:
  std::size_t find(std::string_view text);

  std::string quotedName_;
  std::string needle_;                 // the last step of the name, and its closing quote
  std::string letters_;                // of that step, as a loose name
  std::optional<std::size_t> rarest_;  // the place in needle_ of the byte to search for
};

}  // namespace tidemark

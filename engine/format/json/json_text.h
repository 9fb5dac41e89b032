#pragma once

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

  [[nodiscard]] std::string_view glance(std::string_view record) const;
  [[nodiscard]] bool mayHold(std::string_view records) const;

 private:
  std::string quotedName_;
  std::string needle_;   // the last step of the name, and its closing quote
  std::string letters_;  // of that step, as a loose name
};

}  // namespace tidemark

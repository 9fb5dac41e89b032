#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

namespace tidemark {

// Follows a JSON object or list to its end without parsing it. It notices enough of what is not
// JSON that a lost quote or bracket is seen before the next record ends.
class BracketScan {
 public:
  enum class State : std::uint8_t { Open, Closed, Broken };

  // The first byte of all must be an opening bracket. Returns how many bytes it took.
  std::size_t feed(std::string_view bytes);
  [[nodiscard]] State state() const { return state_; }

 private:
  static constexpr std::size_t kDeepest = 1024;

  std::size_t feedString(std::string_view bytes, std::size_t at);
  [[nodiscard]] State stateAfter(char byte);

  State state_ = State::Open;
  std::bitset<kDeepest> isList_;  // by depth
  std::size_t depth_ = 0;
  char last_ = ':';  // outside strings, and not a space
  bool inString_ = false;
  bool escaped_ = false;
};

[[nodiscard]] constexpr bool isJsonSpace(char byte) {
  return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

// The length, with its quotes, of the string that `text` starts with; 0 if `text` ends first.
[[nodiscard]] std::size_t jsonStringLength(std::string_view text);

// The longest list of objects among those that keys alone lead to.
struct RecordList {
  std::string path;  // as source.records has it; empty if there is no such list
  std::size_t objects = 0;
  std::size_t bytes = 0;
};
// `document` may be cut off.
[[nodiscard]] RecordList findRecordList(std::string_view document);

}  // namespace tidemark

#include "engine/format/json/json_members.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include "engine/base/text.h"
#include "engine/format/json/bracket_scan.h"

namespace tidemark {
namespace {

std::size_t jsonValueLength(std::string_view text) {
  if (text.starts_with('"')) return jsonStringLength(text);
  if (!text.starts_with('{') && !text.starts_with('[')) {
    return std::min(text.find_first_of(",}] \t\r\n"), text.size());
  }
  BracketScan scan;
  const std::size_t length = scan.feed(text);
  return scan.state() == BracketScan::State::Closed ? length : 0;
}

std::optional<char32_t> takeCodeUnit(std::string_view& text) {
  std::uint16_t unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u") ||
      std::from_chars(&text[2], &text[2] + 4, unit, 16).ptr != &text[2] + 4) {
    return std::nullopt;
  }
  text.remove_prefix(6);
  return unit;
}

}  // namespace

JsonMembers::JsonMembers(std::string_view object) : rest_(trimmed(object)) {}

bool JsonMembers::advance() {
  if (!take(before_)) {
    if (before_ == '{') rest_ = {};
    return false;
  }
  before_ = ',';
  const std::size_t keyLength = rest_.starts_with('"') ? jsonStringLength(rest_) : 0;
  const std::string_view quoted = rest_.substr(0, keyLength);
  rest_ = trimmed(rest_.substr(keyLength));
  const std::size_t length = keyLength > 0 && take(':') ? jsonValueLength(rest_) : 0;
  if (length == 0) {
    rest_ = {};
    return false;
  }
  key_ = quoted.substr(1, keyLength - 2);
  value_ = rest_.substr(0, length);
  rest_ = trimmed(rest_.substr(length));
  return true;
}

bool JsonMembers::take(char wanted) {
  if (!rest_.starts_with(wanted)) return false;
  rest_ = trimmed(rest_.substr(1));
  return true;
}

bool appendUnescaped(std::string& out, std::string_view quoted) {
  constexpr std::string_view kEscapes = R"("\/bfnrt)";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  std::string_view text = quoted.substr(1, quoted.size() - 2);
  while (true) {
    const std::size_t plain = std::min(text.find('\\'), text.size());
    out.append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.size() < 2) return text.empty();
    if (const std::size_t escape = kEscapes.find(text[1]); escape != std::string_view::npos) {
      out += kMeanings[escape];
      text.remove_prefix(2);
      continue;
    }
    std::optional<char32_t> code = takeCodeUnit(text);
    if (!code) return false;
    std::string_view after = text;
    if (const char32_t next = takeCodeUnit(after).value_or(0);
        U16_IS_LEAD(*code) && U16_IS_TRAIL(next)) {
      code = U16_GET_SUPPLEMENTARY(*code, next);
      text = after;
    }
    // Half a pair gives three bytes that are not UTF-8, so two such ids stay different.
    std::array<std::uint8_t, U8_MAX_LENGTH> bytes{};
    int length = 0;
    U8_APPEND_UNSAFE(bytes, length, *code);  // NOLINT: ICU's macro has its own style
    out.append(bytes.begin(), bytes.begin() + length);
  }
}

JsonItems::JsonItems(std::string_view list) : rest_(trimmed(list)) {}

bool JsonItems::advance() {
  if (!rest_.starts_with(std::exchange(before_, ','))) return false;
  rest_ = trimmed(rest_.substr(1));
  value_ = rest_.substr(0, jsonValueLength(rest_));
  rest_ = trimmed(rest_.substr(value_.size()));
  return !value_.empty();
}

}  // namespace tidemark

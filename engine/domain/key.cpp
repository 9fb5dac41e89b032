#include "engine/domain/key.h"

#include <charconv>

#include "engine/base/text.h"

namespace tidemark {

Key makeKey(const std::vector<std::string>& parts) {
  Key key = "[";
  for (const std::string& part : parts) {
    if (key.size() > 1) key += ',';
    appendJsonString(key, part);
  }
  return key + ']';
}

// Only appendJsonString's escapes occur: \", \\ and \u00XX.
std::vector<std::string> keyParts(std::string_view key) {
  std::vector<std::string> parts;
  bool inside = false;
  for (std::size_t at = 0; at < key.size(); ++at) {
    if (key[at] == '"') {
      inside = !inside;
      if (inside) parts.emplace_back();
    } else if (inside && key.substr(at, 2) == "\\u" && at + 6 <= key.size()) {
      int code = 0;
      std::from_chars(&key[at + 2], &key[at + 2] + 4, code, 16);
      parts.back() += static_cast<char>(code);
      at += 5;
    } else if (inside) {
      if (key[at] == '\\' && at + 1 < key.size()) ++at;
      parts.back() += key[at];
    }
  }
  return parts;
}

std::string describeKey(std::string_view key) {
  std::string text;
  for (const std::string& part : keyParts(key)) {
    if (!text.empty()) text += " / ";
    text += part.empty() ? "(empty)" : printable(part);
  }
  return text.empty() ? "all" : text;
}

}  // namespace tidemark

#include "engine/input/json_text.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "engine/model/text.h"

namespace tidemark {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

bool skipDigits(std::string_view& text) {
  const std::size_t before = text.size();
  while (!text.empty() && text[0] >= '0' && text[0] <= '9') text.remove_prefix(1);
  return text.size() < before;
}

bool skipOne(std::string_view& text, char wanted) {
  const bool found = text.starts_with(wanted);
  if (found) text.remove_prefix(1);
  return found;
}

}  // namespace

bool isJsonNumber(std::string_view token) {
  skipOne(token, '-');
  if (!skipOne(token, '0') && !skipDigits(token)) return false;
  if (skipOne(token, '.') && !skipDigits(token)) return false;
  if (skipOne(token, 'e') || skipOne(token, 'E')) {
    if (!skipOne(token, '+')) skipOne(token, '-');
    if (!skipDigits(token)) return false;
  }
  return token.empty();
}

bool hasValidEscapes(std::string_view token) {
  for (std::size_t at = token.find('\\'); at != kNotFound; at = token.find('\\', at + 2)) {
    const std::string_view escape = token.substr(at + 1, 5);
    const bool valid = escape.starts_with('u')
                           ? std::ranges::count_if(escape, absl::ascii_isxdigit) == 4
                           : escape.find_first_of(R"("\/bfnrt)") == 0;
    if (!valid) return false;
  }
  return true;
}

JsonFieldSearch::JsonFieldSearch(const std::string& name)
    : quotedName_('"' + name + '"'), needle_(name.substr(name.rfind('.') + 1) + '"') {}

// With no nesting and no escapes, a quoted name before a colon can only be one of the record's
// keys.
std::string_view JsonFieldSearch::glance(std::string_view record) {
  const std::size_t found = find(record);
  if (found == kNotFound) return {};
  const std::string_view before = record.substr(0, found + needle_.size());
  if (!before.ends_with(quotedName_) || before.find('{', 1) != kNotFound) return {};
  std::string_view rest = trimmed(record.substr(before.size()));
  if (!skipOne(rest, ':') || record.find('\\') != kNotFound) return {};
  rest = trimmed(rest);
  if (skipOne(rest, '"')) return rest.substr(0, rest.find('"'));
  const std::string_view token = trimmed(rest.substr(0, rest.find_first_of(",}")));
  return isJsonNumber(token) ? token : "";
}

bool JsonFieldSearch::mayHold(std::string_view records) {
  return records.find('\\') != kNotFound || find(records) != kNotFound;
}

// memchr for a byte that is rare in these records is several times as fast as memmem.
std::size_t JsonFieldSearch::find(std::string_view text) {
  if (!rarest_) {
    const std::string_view sample = text.substr(0, 4096);
    const auto uses = [&](char byte) { return std::ranges::count(sample, byte); };
    rarest_ = std::ranges::min_element(needle_, {}, uses) - needle_.begin();
  }
  const char byte = needle_[*rarest_];
  for (std::size_t at = text.find(byte, *rarest_); at != kNotFound; at = text.find(byte, at + 1)) {
    if (text.substr(at - *rarest_).starts_with(needle_)) return at - *rarest_;
  }
  return kNotFound;
}

}  // namespace tidemark

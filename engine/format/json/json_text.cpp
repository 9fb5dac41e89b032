#include "engine/format/json/json_text.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/base/text_search.h"
#include "engine/format/loose_name.h"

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

// memchr for a byte that is rare in the records is several times as fast as memmem.
std::size_t rarestIn(std::string_view records, std::string_view bytes) {
  const std::string_view sample = records.substr(0, 2048);
  const auto uses = [&](char byte) { return std::ranges::count(sample, byte); };
  return std::ranges::min_element(bytes, {}, uses) - bytes.begin();
}

}  // namespace

std::size_t jsonNumberLength(std::string_view text) {
  std::string_view rest = text;
  skipOne(rest, '-');
  if (!skipOne(rest, '0') && !skipDigits(rest)) return 0;
  if (skipOne(rest, '.') && !skipDigits(rest)) return 0;
  if (skipOne(rest, 'e') || skipOne(rest, 'E')) {
    if (!skipOne(rest, '+')) skipOne(rest, '-');
    if (!skipDigits(rest)) return 0;
  }
  return text.size() - rest.size();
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
    : quotedName_('"' + name + '"'),
      needle_(name.substr(name.rfind('.') + 1) + '"'),
      letters_(looseName(name.substr(name.rfind('.') + 1))) {}

// With no nesting and no escapes, a quoted name before a colon can only be one of the record's
// keys.
std::string_view JsonFieldSearch::glance(std::string_view record) const {
  const std::size_t found = findText(record, needle_);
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

bool JsonFieldSearch::mayHold(std::string_view records) const {
  if (letters_.empty() || partsWords(letters_[0]) || records.find('\\') != kNotFound) return true;
  const std::size_t rarest = rarestIn(records, letters_);
  for (const char byte : {letters_[rarest], absl::ascii_toupper(letters_[rarest])}) {
    for (std::size_t at = records.find(byte); at != kNotFound; at = records.find(byte, at + 1)) {
      std::size_t start = at;
      for (std::size_t left = rarest; left > 0 && start > 0;)
        left -= partsWords(records[--start]) ? 0 : 1;
      if (spelledAtStart(records.substr(start), letters_) > 0) return true;
    }
  }
  return false;
}

}  // namespace tidemark

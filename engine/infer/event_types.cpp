#include "engine/infer/event_types.h"

#include <absl/strings/str_join.h>
#include <fmt/format.h>

#include "engine/expression/expression.h"
#include "engine/infer/sampled_fields.h"

namespace tidemark {

bool isNamedLikeEventType(std::string_view field) {
  const SampledField named{.words = wordsOf(field)};
  return named.endsWithWord("type kind event action eventtype typ") ||
         (named.hasWord("event") && named.endsWithWord("name"));
}

std::string filterWithout(const std::string& filter, const std::string& field,
                          const std::vector<std::string>& types) {
  const std::string list = absl::StrJoin(
      types, ", ", [](std::string* out, const std::string& type) { *out += spellText(type); });
  const std::string test = fmt::format("coalesce({}, '') NOT IN ({})", spellField(field), list);
  return filter.empty() ? test : fmt::format("({}) AND {}", filter, test);
}

}  // namespace tidemark

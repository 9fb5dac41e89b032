#pragma once

#include <absl/strings/str_replace.h>

#include <string>
#include <string_view>

#include "engine/base/text.h"

namespace tidemark {

// Anyone's text, for an element or a quoted attribute.
[[nodiscard]] inline std::string asHtml(std::string_view text) {
  return absl::StrReplaceAll(
      printable(text),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

}  // namespace tidemark

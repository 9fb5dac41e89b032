#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/format/layout.h"

namespace tidemark {

// Finds the separator and the header. Nothing if it takes more than `text` to tell.
[[nodiscard]] std::optional<Layout> csvLayout(std::string_view text, Head head,
                                              const FieldSettings& fields, const std::string& file);

}  // namespace tidemark

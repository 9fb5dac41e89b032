#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/format/layout.h"

namespace tidemark {

// Whether a line is one JSON object, or was meant to be.
[[nodiscard]] bool isObjectLine(std::string_view line);

// `lines` are the first of `text` that are not blank, trimmed. `records` is source.records.
// Nothing if the text is not JSON.
[[nodiscard]] std::optional<Layout> jsonLayout(std::string_view text,
                                               const std::vector<std::string_view>& lines,
                                               const std::string& records);

// The first records of a text in memory.
[[nodiscard]] std::vector<std::string_view> firstRecords(std::string_view text,
                                                         const Layout& layout, std::size_t most);

}  // namespace tidemark

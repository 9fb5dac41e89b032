#pragma once

#include <string_view>

namespace tidemark {

// As std::string_view::find, but several times as fast where the first byte of `wanted` is common.
[[nodiscard]] std::size_t findText(std::string_view text, std::string_view wanted,
                                   std::size_t from = 0);

}  // namespace tidemark

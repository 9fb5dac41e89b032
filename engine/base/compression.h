#pragma once

#include <string>
#include <string_view>

namespace tidemark {

// With zstd. Any thread may call it.
[[nodiscard]] std::string compress(std::string_view bytes);

}  // namespace tidemark

#pragma once

#include <string>
#include <string_view>

namespace tidemark {

// With zstd. Any thread may call it.
[[nodiscard]] std::string compress(std::string_view bytes);

// Replaces `out` with the bytes and then `padding` more. False if they cannot be decompressed.
[[nodiscard]] bool decompress(std::string_view compressed, std::string& out,
                              std::size_t padding = 0);

}  // namespace tidemark

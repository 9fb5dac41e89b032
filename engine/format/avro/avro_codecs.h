#pragma once

#include <cstdint>
#include <string>

namespace tidemark {

enum class AvroCodec : std::uint8_t { Null, Deflate, Snappy, Zstandard };

inline constexpr std::size_t kLargestAvroBlock = std::size_t{64} << 20;

// Throws Error with a clause, for one that is not read.
[[nodiscard]] AvroCodec avroCodecNamed(std::string_view name);
// Throws MalformedRecord if it is damaged, or would be larger than that.
[[nodiscard]] std::string inflateAvroBlock(AvroCodec codec, std::string_view block);

}  // namespace tidemark

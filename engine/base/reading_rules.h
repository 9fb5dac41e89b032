#pragma once

#include <cstdint>

namespace tidemark {

// The version of the rules by which bytes become records. A store keeps it with each source, for
// where its records begin and end, and with each pipeline, for what their values mean. So a stored
// record is read as it first was, whatever has been corrected since. Stores hold these numbers.
enum class ReadingRules : std::uint8_t { Format1, Format2 };

inline constexpr ReadingRules kLatestRules = ReadingRules::Format2;

}  // namespace tidemark

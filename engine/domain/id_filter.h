#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/domain/record.h"

namespace tidemark {

// A Bloom filter of a journal block's ids. At nine bits an id it lets a search for one id skip 97
// blocks in 100, where an index on ids would halve the speed of ingestion.
[[nodiscard]] std::string makeIdFilter(std::span<const Record> records);
[[nodiscard]] bool mayHold(std::string_view filter, const HashedId& id);

}  // namespace tidemark

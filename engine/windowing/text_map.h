#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <string>

#include "engine/model/hash.h"

namespace tidemark {

// Looked up by std::string_view, once or more for each record.
template <class Value>
using TextMap = absl::flat_hash_map<std::string, Value, TextHash, std::equal_to<>>;

}  // namespace tidemark

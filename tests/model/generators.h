#pragma once

#include <cstdint>

#include "tests/support/property.h"

namespace tidemark::test {

// From all of [least, limit) in every case, where RapidCheck would start near `least`.
inline std::int64_t anyIn(std::int64_t least, std::int64_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, limit));
}

}  // namespace tidemark::test

#pragma once

#include <cstdint>
#include <tuple>

#include "engine/input/input_buffer.h"
#include "engine/model/dialect.h"
#include "engine/model/record.h"

namespace tidemark {

// The start of a line in a file's content.
struct LineStart {
  std::int64_t offset = 0;
  std::int64_t line = 1;

  static auto packed(auto& self) { return std::tie(self.offset, self.line); }
};

struct Layout {
  Dialect dialect;
  LineStart body;  // past a byte order mark and a header
};

// Reads as much of the start of a file as it takes to tell, and consumes none of it.
// Throws Error, naming the form, for one that is not read.
[[nodiscard]] Layout recogniseLayout(InputBuffer& buffer, bool keepOpen, const StopFlag& stop);

}  // namespace tidemark

#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace tidemark {

// How a source's bytes are laid out. It is decided once and stored with the source, so that a
// stored record is always read the same way.
struct Dialect {
  enum class Syntax : std::uint8_t { Json, Csv };

  Syntax syntax = Syntax::Json;
  char separator = ',';
  std::vector<std::string> columns;

  static auto packed(auto& self) { return std::tie(self.syntax, self.separator, self.columns); }
};

}  // namespace tidemark

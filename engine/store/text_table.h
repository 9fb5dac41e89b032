#pragma once

#include <cstdint>
#include <string_view>

#include "engine/base/text_map.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Keys, causes and other texts that many rows repeat. Those rows hold the text's number.
class TextTable {
 public:
  explicit TextTable(Database& db) : db_(db) {}

  // Adds the text if it is new.
  [[nodiscard]] std::int64_t numberOf(std::string_view text);

 private:
  Database& db_;
  TextMap<std::int64_t> recent_;
  std::size_t recentBytes_ = 0;
};

}  // namespace tidemark

#include "engine/store/text_table.h"

namespace tidemark {

std::int64_t TextTable::numberOf(std::string_view text) {
  constexpr std::size_t kMostBytesInMemory = std::size_t{32} << 20;
  constexpr std::size_t kBytesBesideText = 80;
  if (const auto known = recent_.find(text); known != recent_.end()) return known->second;

  auto number = db_.first<std::int64_t>("SELECT id FROM texts WHERE text = ?", LastingText{text});
  if (number == 0) {
    db_.run("INSERT OR FAIL INTO texts VALUES (NULL, ?)", LastingText{text});
    number = db_.lastInsertedId();
  }
  if (recentBytes_ > kMostBytesInMemory) {
    recent_.clear();
    recentBytes_ = 0;
  }
  recentBytes_ += text.size() + kBytesBesideText;
  recent_.emplace(text, number);
  return number;
}

}  // namespace tidemark

#include "engine/domain/id_filter.h"

#include <cstring>

namespace tidemark {
namespace {

// All five bits of an id lie in one word, so that adding it is one write.
using FilterWord = std::uint64_t;
constexpr std::size_t kIdsPerWord = 7;

std::size_t wordStartOf(const HashedId& id, std::size_t bytes) {
  return (std::uint64_t{id.low} * (bytes / sizeof(FilterWord)) >> 32) * sizeof(FilterWord);
}

FilterWord filterBitsOf(const HashedId& id) {
  const auto bit = [&](int shift) { return FilterWord{1} << (id.high >> shift & 63); };
  return bit(0) | bit(6) | bit(12) | bit(18) | bit(24);
}

FilterWord filterWordAt(std::string_view filter, std::size_t start) {
  FilterWord word = 0;
  std::memcpy(&word, filter.data() + start, sizeof word);
  return word;
}

}  // namespace

std::string makeIdFilter(std::span<const Record> records) {
  std::string filter((records.size() / kIdsPerWord + 1) * sizeof(FilterWord), '\0');
  bool hasIds = false;
  for (const Record& record : records) {
    if (!record.id) continue;
    const std::size_t start = wordStartOf(*record.id, filter.size());
    const FilterWord word = filterWordAt(filter, start) | filterBitsOf(*record.id);
    std::memcpy(&filter[start], &word, sizeof word);
    hasIds = true;
  }
  return hasIds ? filter : std::string();
}

bool mayHold(std::string_view filter, const HashedId& id) {
  return filter.size() >= sizeof(FilterWord) &&
         (filterBitsOf(id) & ~filterWordAt(filter, wordStartOf(id, filter.size()))) == 0;
}

}  // namespace tidemark

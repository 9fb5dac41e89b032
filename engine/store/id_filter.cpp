#include "engine/store/id_filter.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t kFilterBitsPerId = 10;
constexpr std::uint32_t kFilterProbes = 5;

std::size_t filterBit(const HashedId& id, std::uint32_t probe, std::size_t bytes) {
  const std::uint32_t mixed = static_cast<std::uint32_t>(id.high) + probe * id.low;
  return (std::uint64_t{mixed} * bytes * 8) >> 32;
}

}  // namespace

std::string makeIdFilter(std::span<const Record> records) {
  const auto ids = std::ranges::count_if(records, [](const Record& r) { return r.id.has_value(); });
  std::string filter((ids * kFilterBitsPerId + 7) / 8, '\0');
  for (const Record& record : records) {
    if (!record.id) continue;
    for (std::uint32_t probe = 0; probe < kFilterProbes; ++probe) {
      const std::size_t bit = filterBit(*record.id, probe, filter.size());
      filter[bit / 8] = static_cast<char>(filter[bit / 8] | (1 << (bit % 8)));
    }
  }
  return filter;
}

bool mayHold(std::string_view filter, const HashedId& id) {
  if (filter.empty()) return false;
  for (std::uint32_t probe = 0; probe < kFilterProbes; ++probe) {
    const std::size_t bit = filterBit(id, probe, filter.size());
    if ((filter[bit / 8] & (1 << (bit % 8))) == 0) return false;
  }
  return true;
}

}  // namespace tidemark

#include "engine/domain/record.h"

#include <fmt/core.h>

#include "engine/base/hash.h"
#include "engine/base/text.h"

namespace tidemark {

HashedId HashedId::of(std::string_view id, std::string_view key, Decimal amount) {
  const Hash128 hash = hash128(id);
  const Int128 billionths = amount.billionths();
  const std::uint64_t seed = static_cast<std::uint64_t>(billionths) ^
                             static_cast<std::uint64_t>(billionths >> 64) * 0x9E3779B97F4A7C15;
  return {hash.high, static_cast<std::uint32_t>(hash.low),
          static_cast<std::uint32_t>(hash64(key, seed))};
}

std::string describeCause(const Record& invalid) {
  constexpr std::size_t kMostShown = 80;
  if (invalid.value.empty()) return printable(invalid.cause);
  return fmt::format("{}: \"{}\"", printable(invalid.cause), printable(invalid.value, kMostShown));
}

std::string describeFault(const Record& invalid, const RawRecord& raw) {
  std::string text = raw.hasOffset()
                         ? fmt::format("Partition {}, offset {}: ", invalid.partition, raw.offset)
                         : fmt::format("Line {}: ", raw.line);
  text += describeCause(invalid);
  if (raw.defect == Defect::Oversize && !raw.hasOffset())
    text += fmt::format("; it starts at byte {}", raw.offset);
  return text + ".";
}

}  // namespace tidemark

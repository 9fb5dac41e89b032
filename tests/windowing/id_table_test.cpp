#include "engine/windowing/id_table.h"

#include <map>

#include "tests/support/property.h"

namespace tidemark::test {
namespace {

// Few tags, at both ends of the table, so that ids share homes and their runs wrap round.
HashedId crowdedId(std::uint32_t number) {
  return {.high = number % 7 - std::uint64_t{3}, .low = number, .fingerprint = ~number};
}

TEST(IdTable, HoldsWhatWasAddedAndNotRemoved) {
  constexpr std::uint32_t kIds = 40;
  checkProperty(100, [] {
    IdTable table;
    std::map<std::uint32_t, IdTable::Handle> held;
    const auto anyId = rc::gen::resize(100, rc::gen::inRange<std::uint32_t>(0, kIds));
    for (const std::uint32_t number : *rc::gen::container<std::vector<std::uint32_t>>(anyId)) {
      if (const auto known = held.extract(number)) {
        table.remove({&known.mapped(), 1});
      } else {
        held[number] = table.add(crowdedId(number));
      }
      for (std::uint32_t other = 0; other < kIds; ++other) {
        const HashedId* found = table.find(crowdedId(other));
        RC_ASSERT((found != nullptr) == held.contains(other));
        if (found != nullptr) RC_ASSERT(found->fingerprint == ~other);
      }
    }
  });
}

}  // namespace
}  // namespace tidemark::test

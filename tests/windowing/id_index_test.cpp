#include "engine/windowing/id_index.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <vector>

#include "engine/domain/id_table.h"

namespace tidemark::test {
namespace {

using testing::Contains;
using testing::IsEmpty;

using IdsByWindow = std::map<Time, std::vector<IdPrefix>>;

// Adds a window at a time and forgets the oldest, as a long run does. `mask` crowds the ids.
void expectNoneMissedOrLeft(int windows, int idsInEach, int kept, IdPrefix mask) {
  std::mt19937_64 random(windows);
  IdIndex index;
  IdsByWindow held;
  const auto forgetOldest = [&] {
    const auto oldest = held.extract(held.begin());
    index.removeAll(oldest.key(), oldest.mapped());
    index.dropWindowsUpTo(oldest.key());
    return oldest.mapped();
  };
  for (int window = 1; window <= windows; ++window) {
    const Time end = fromMillis(window);
    for (int left = idsInEach; left > 0; --left)
      index.add(end, held[end].emplace_back(random() >> (64 - kIdPrefixBits) & mask));
    if (window > kept) forgetOldest();
  }
  // As after a restart, with a count that is far too low.
  IdIndex loaded;
  loaded.load(index.size() * 3 / 4, [&](const PrefixVisitor& take) {
    for (const auto& [end, ids] : held) take(end, ids);
  });
  ASSERT_EQ(loaded.size(), index.size());
  for (const auto& [end, ids] : held) {
    for (const IdPrefix id : ids) ASSERT_THAT(loaded.windowsOf(id), Contains(end));
  }
  std::vector<IdPrefix> gone;
  while (!held.empty()) {
    for (const auto& [end, ids] : held.size() % (kept / 4) == 0 ? held : IdsByWindow()) {
      for (const IdPrefix id : ids) ASSERT_THAT(index.windowsOf(id), Contains(end));
    }
    gone = forgetOldest();
  }
  EXPECT_EQ(index.size(), 0);
  for (const IdPrefix id : gone) ASSERT_THAT(index.windowsOf(id), IsEmpty());
}

TEST(IdIndex, NamesTheWindowOfEveryIdWhileWindowsComeAndGo) {
  expectNoneMissedOrLeft(12, 30'000, 8, ~IdPrefix{0});
}

TEST(IdIndex, DoesSoWithMoreWindowsThanTags) {
  expectNoneMissedOrLeft(700, 20, 600, ~IdPrefix{0});
}

TEST(IdIndex, DoesSoWhereIdsCrowdOneShardOrOneHome) {
  expectNoneMissedOrLeft(60, 30, 8, 0x000FFF'FFFF);
  expectNoneMissedOrLeft(60, 30, 8, 0x000C00'00FF);
}

TEST(IdIndex, TakesUnderFiveBytesForEachMoreIdAndSeldomNamesAWindowInVain) {
  constexpr std::int64_t kIds = 3'000'000;
  constexpr std::int64_t kSpareBytes = 8 << 20;
  std::mt19937_64 random(1);
  IdIndex index;
  std::int64_t inVain = 0;
  for (std::int64_t added = 0; added < kIds; ++added) {
    const IdPrefix id = random() >> (64 - kIdPrefixBits);
    inVain += std::ssize(index.windowsOf(id));
    index.add(fromMillis(added / 100'000), id);
  }
  EXPECT_LT(index.bytes(), 5 * kIds + kSpareBytes);
  EXPECT_LT(inVain, 200);  // 65 are likely: the square of the ids, over 2 to the 37th
}

TEST(IdTable, FindsEachIdWithItsFingerprintAndListsWhatIsUnsaved) {
  IdTable table;
  // They share few homes, at the end of the table, so that their runs wrap round.
  const auto idOf = [](std::uint32_t number) {
    return HashedId{number, ~(number % 3), number + 7};
  };
  for (std::uint32_t number = 0; number < 100; ++number) {
    EXPECT_EQ(table.find(idOf(number)), nullptr);
    table.add(idOf(number));
    if (number == 59) {
      EXPECT_EQ(table.takeUnsaved().size(), 60U);
    }
  }
  for (std::uint32_t number = 0; number < 100; ++number)
    EXPECT_EQ(table.find(idOf(number))->fingerprint, number + 7);
  EXPECT_EQ(table.takeUnsaved().front().high, 60U);
  EXPECT_THAT(table.takeUnsaved(), IsEmpty());
}

}  // namespace
}  // namespace tidemark::test

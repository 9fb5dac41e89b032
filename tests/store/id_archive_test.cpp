#include "engine/store/ids/id_archive.h"

#include <gtest/gtest.h>

#include "engine/domain/id_filter.h"
#include "engine/store/schema.h"
#include "tests/support/scratch.h"

namespace tidemark::test {
namespace {

// Each has a fingerprint of its own.
std::vector<HashedId> idsFrom(int first, int count) {
  std::vector<HashedId> ids;
  for (int number = first; number < first + count; ++number) {
    ids.push_back(HashedId::of(std::to_string(number), "[]", Decimal::fromBillionths(number)));
  }
  return ids;
}

int countFound(IdArchive& archive, Time window, const std::vector<HashedId>& ids) {
  int found = 0;
  for (const HashedId& id : ids) {
    const std::optional<HashedId> first = archive.findClosed(window, {id.high, id.low});
    if (first && first->fingerprint == id.fingerprint) ++found;
  }
  return found;
}

class IdArchiveTest : public testing::Test {
 protected:
  static constexpr Time kFirst = fromMillis(10);
  static constexpr Time kSecond = fromMillis(20);

  Scratch folder;
  std::unique_ptr<Database> db = openForWriting(folder.path("store.db"), {});
};

TEST_F(IdArchiveTest, FindsEveryArchivedIdAndNoOther) {
  IdArchive archive(*db);
  Time window = kFirst;
  for (const int count : {0, 1, 100, 300, 5000}) {
    window += Duration(10);
    archive.archive(window, idsFrom(0, count));
    EXPECT_EQ(countFound(archive, window, idsFrom(0, count + 100)), count);
  }
  EXPECT_EQ(countFound(archive, kFirst, idsFrom(0, 100)), 0);
}

TEST_F(IdArchiveTest, FindsIdsWhoseHashesBeginAlikeOrAtAnyDistance) {
  std::vector<HashedId> ids{{.high = UINT64_MAX}};
  std::uint64_t prefix = 0;
  for (const int step : {0, 1, 254, 255, 256, 70'000}) {
    prefix += step;
    // More than a bucket holds.
    for (std::uint32_t low = 0; low < 300; ++low) ids.push_back({prefix << 40, low, low});
  }
  IdArchive archive(*db);
  archive.archive(kFirst, ids);
  EXPECT_EQ(countFound(archive, kFirst, ids), std::ssize(ids));
}

TEST_F(IdArchiveTest, ArchivingAWindowEmptiesOnlyItsOwnLog) {
  IdArchive archive(*db);
  archive.logOpen(kFirst, idsFrom(0, 3));
  archive.logOpen(kSecond, idsFrom(3, 4));
  archive.logOpen(kSecond, idsFrom(7, 1));
  archive.archive(kFirst, idsFrom(0, 3));
  std::size_t logged = 0;
  IdArchive(*db).readOpen([&](Time, std::span<const HashedId> ids) { logged += ids.size(); });
  EXPECT_EQ(logged, 5U);
}

TEST_F(IdArchiveTest, LateIdsSurviveRestartsAndMerges) {
  constexpr std::size_t kMostLate = 50;
  IdArchive(*db).archive(kFirst, idsFrom(0, 200));
  for (int round = 0; round < 10; ++round) {
    IdArchive archive(*db, kMostLate);
    for (const HashedId& id : idsFrom(200 + round * 20, 20)) archive.addLate(kFirst, id);
    for (const HashedId& id : idsFrom(round * 15, 15)) archive.addLate(kSecond, id);
    archive.flush(kDistantPast);
    EXPECT_EQ(archive.countChecked(kDistantPast), 235 + round * 35);
    EXPECT_EQ(countFound(archive, kFirst, idsFrom(0, 500)), 220 + round * 20);
    EXPECT_EQ(countFound(archive, kSecond, idsFrom(0, 500)), 15 + round * 15);
  }
  EXPECT_LE(db->first<std::size_t>("SELECT sum(length(ids)) FROM id_log"),
            4 * kMostLate * sizeof(HashedId));
}

TEST(IdFilter, HoldsEveryIdOfItsBlockAndFewOthers) {
  std::vector<Record> records;
  for (const HashedId& id : idsFrom(0, 4000)) records.push_back({.id = id});
  const std::string filter = makeIdFilter(records);
  const auto mayBeThere = [&](const HashedId& id) { return mayHold(filter, id); };
  EXPECT_TRUE(std::ranges::all_of(idsFrom(0, 4000), mayBeThere));
  // Five bits for each of seven ids in a word let 2.2% of the others pass.
  EXPECT_LT(std::ranges::count_if(idsFrom(4000, 10'000), mayBeThere), 300);
  EXPECT_FALSE(mayHold(makeIdFilter({}), *records[0].id));
}

}  // namespace
}  // namespace tidemark::test

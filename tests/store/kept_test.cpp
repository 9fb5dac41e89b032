#include <gmock/gmock.h>
#include <zlib.h>

#include <array>
#include <set>

#include "engine/runtime/local_client.h"
#include "engine/store/schema.h"
#include "tests/store/faulty_disk.h"
#include "tests/store/foreign_sql.h"
#include "tests/store/story.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string gunzipped(const std::filesystem::path& path) {
  std::string bytes;
  std::array<char, 65536> room{};
  gzFile file = gzopen(path.c_str(), "rb");
  for (int got = 0; (got = gzread(file, room.data(), room.size())) > 0;) {
    bytes.append(room.data(), got);
  }
  gzclose(file);
  return bytes;
}

void readDecideAndRunOn(const std::filesystem::path& store, const std::string& firstInput) {
  const LocalClient client(store);
  ASSERT_THAT(client.verify().problems, IsEmpty());
  EXPECT_EQ(client.status().health.activity.fates, (FateCounts{3, 0, 1, 0, 3}));
  EXPECT_EQ(client.auditRecord(1).why, "a till was offline");
  EXPECT_EQ(client.entry(3).eventId, "broken");
  EXPECT_EQ(client.trace("closed").size(), 2);
  EXPECT_FALSE(client.timeline({}, 100).samples.empty());
  const char* results = "SELECT count, sum, distinct_count FROM results WHERE is_final";
  EXPECT_THAT(foreignSql(store, results), ElementsAre("1|1.00|1", "2|10.00|2"));

  client.decide({.action = Action::CutoffApprove, .why = "it is right"});
  client.decide({.action = Action::Undo, .undoes = 1, .why = "it was a test"});
  // It knows how far it has read, the ids of a closed and an open window, and who was counted.
  runLines(store,
           firstInput +
               "closed,2026-03-02T10:00:00Z,2026-03-02T11:01:00Z,0,north,u1,2.00\n"
               "open,2026-03-02T11:00:00Z,2026-03-02T11:01:00Z,0,north,u1,4.00\n"
               "new,2026-03-02T11:01:00Z,2026-03-02T11:01:00Z,0,north,u1,32.00\n",
           false);
  EXPECT_EQ(client.status().health.activity.fates, (FateCounts{4, 0, 3, 0, 3}));
  EXPECT_THAT(foreignSql(store, results), ElementsAre("2|17.00|2", "1|2.00|1", "2|36.00|1"));
  EXPECT_THAT(client.verify().problems, IsEmpty());
}

const std::filesystem::path kKept = std::filesystem::path(TIDEMARK_SOURCE) / "tests/store/kept";

// If this fails, users' stores will too. Change the program, not the kept files.
TEST(KeptStores, OfEveryFormatCanBeReadDecidedOnAndContinued) {
  int stores = 0;
  for (const auto& file : std::filesystem::directory_iterator(kKept)) {
    if (!file.path().filename().string().starts_with("format-")) continue;
    SCOPED_TRACE(file.path());
    const Scratch folder;
    readDecideAndRunOn(folder.write("kept.db", gunzipped(file)), contentOf(kKept / "first.csv"));
    ++stores;
  }
  EXPECT_GE(stores, 2);
}

// Format 1 took \N and NULL for ids, so it counted the first of each and held the next as a
// conflict.
TEST(KeptStores, ReadTheirRecordsAsTheyFirstDidAndNewOnesByTheLatestRules) {
  const Scratch folder;
  const std::filesystem::path store =
      folder.write("kept.db", gunzipped(kKept / "missing-ids-format-1.db.gz"));
  EXPECT_THAT(LocalClient(store).verify().problems, IsEmpty());
  EXPECT_THAT(foreignSql(store, "PRAGMA user_version"), ElementsAre("1"));
  EXPECT_EQ(LocalClient(store).status().health.activity.fates, (FateCounts{4, 0, 0, 0, 1}));

  runLines(store, contentOf(kKept / "missing-ids.csv") + "\\N,2026-03-02T10:06:00Z,acme,eu,32\n",
           false);
  EXPECT_THAT(foreignSql(store, "PRAGMA user_version"), ElementsAre("2"));
  EXPECT_EQ(LocalClient(store).status().health.activity.fates, (FateCounts{4, 0, 0, 0, 2}));
  EXPECT_EQ(LocalClient(store).entry(1).reason, Reason::Conflict);
  EXPECT_EQ(LocalClient(store).entry(2).reason, Reason::Invalid);
  EXPECT_THAT(foreignSql(store, "SELECT sum FROM results"), ElementsAre("27.00"));
  EXPECT_THAT(LocalClient(store).verify().problems, IsEmpty());
}

TEST(KeptStores, AnswerAsTheyDidOnceTheyAreMigratedAlsoToAConsoleThatWasAttached) {
  for (const char* name : {"format-1-tumbling.db.gz", "format-1-sessions.db.gz"}) {
    const Scratch folder;
    const std::filesystem::path store = folder.write("kept.db", gunzipped(kKept / name));
    const LocalClient console(store);
    const std::string before = allAnswers(console);
    std::vector<std::string> stages;
    std::ignore = openForWriting(
        store, {}, [&](std::string_view stage, double /*done*/) { stages.emplace_back(stage); });
    EXPECT_THAT(stages, testing::Contains("Migrating the store"));
    EXPECT_THAT(foreignSql(store, "PRAGMA user_version"), ElementsAre("2"));
    EXPECT_EQ(allAnswers(console), before);
    EXPECT_THAT(console.verify().problems, IsEmpty());

    // A migrated store keeps its large pages, and a backup of it has small ones.
    console.backUp(folder.path("copy.db"), {});
    EXPECT_THAT(foreignSql(folder.path("copy.db"), "PRAGMA page_size"), ElementsAre("4096"));
    EXPECT_EQ(allAnswers(LocalClient(folder.path("copy.db"))), before);
    EXPECT_THAT(LocalClient(folder.path("copy.db")).verify().problems, IsEmpty());
  }
}

TEST(KeptStores, KnowACopyWithANewTimeOfAnIdThatFormat1Archived) {
  const Scratch folder;
  const std::filesystem::path store =
      folder.write("kept.db", gunzipped(kKept / "format-1-tumbling.db.gz"));
  runLines(store, contentOf(kKept / "first.csv") +
                      "closed,2026-03-02T11:01:00Z,2026-03-02T11:01:00Z,0,north,u1,2.00\n");
  EXPECT_EQ(LocalClient(store).status().health.activity.fates, (FateCounts{3, 0, 2, 0, 3}));
}

void faultEachWriteOfTheMigration(DiskFault fault) {
  const std::string kept = gunzipped(kKept / "format-1-tumbling.db.gz");
  const Scratch first;
  const std::string answers = allAnswers(LocalClient(first.write("kept.db", kept)));
  std::set<std::string> formatsLeft;
  for (int change = 0, changes = 1; change <= changes; ++change) {
    const Scratch folder;
    const std::filesystem::path store = folder.write("kept.db", kept);
    {
      FaultyDisk disk(fault, change);
      std::ignore = failureOf([&] { std::ignore = openForWriting(store, {}); });
      changes = disk.changes();
      std::mt19937 random(change);
      if (fault == DiskFault::PowerLoss) disk.dropUnsynced(0.5, random);
    }
    const FaultyDisk mended;  // which spares the time of real syncs
    ASSERT_THAT(LocalClient(store).verify().problems, IsEmpty()) << change;
    ASSERT_EQ(allAnswers(LocalClient(store)), answers) << change;
    formatsLeft.insert(foreignSql(store, "PRAGMA user_version").at(0));
    LocalClient(store).decide({.action = Action::CutoffApprove, .why = "it is right"});
    ASSERT_THAT(LocalClient(store).verify().problems, IsEmpty()) << change;
  }
  EXPECT_THAT(formatsLeft, ElementsAre("1", "2"));
}

TEST(KeptStores, APowerLossAtAnyWriteOfTheMigrationLeavesAWholeStore) {
  faultEachWriteOfTheMigration(DiskFault::PowerLoss);
}

TEST(KeptStores, SoDoesAFullDisk) {
  faultEachWriteOfTheMigration(DiskFault::Full);
}

TEST(KeptStores, SoDoesOneFailedWrite) {
  faultEachWriteOfTheMigration(DiskFault::OneError);
}

}  // namespace
}  // namespace tidemark::test

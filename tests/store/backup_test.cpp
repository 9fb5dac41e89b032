#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "engine/base/error.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/store_file.h"
#include "tests/store/faulty_disk.h"
#include "tests/store/story.h"

namespace tidemark::test {
namespace {

using testing::HasSubstr;

class Backup : public testing::Test {
 protected:
  void SetUp() override { makeStoryStore(store); }

  Scratch folder;
  std::filesystem::path store = folder.path("100% sure?#.db");
  std::filesystem::path copy = folder.path("copy.db");
};

TEST_F(Backup, ACopyMadeBesideTheEngineRunsOnToTheSameResults) {
  std::atomic<bool> done = false;
  std::thread engine([&] {
    for (int percent = 82; percent <= 100; percent += 2) runLines(store, storyInput(percent));
    done = true;
  });
  std::vector<std::filesystem::path> copies;
  while (copies.empty() || (!done && copies.size() < 5)) {
    copies.push_back(folder.path(fmt::format("copy{}.db", copies.size())));
    EXPECT_EQ(failureOf([&] { backUpStore(store, copies.back()); }), "");
  }
  engine.join();
  for (const std::filesystem::path& each : copies) {
    EXPECT_THAT(LocalClient(each).verify().problems, testing::IsEmpty());
    runLines(each, storyInput(100));
    EXPECT_TRUE(allAnswers(LocalClient(each)) == allAnswers(LocalClient(store))) << each;
  }
}

TEST_F(Backup, AFullDiskOrACancelLeavesTheOldCopyAndNoDraft) {
  folder.write("copy.db", "the old one");
  {
    FaultyDisk disk(DiskFault::Full, 10);
    EXPECT_THAT(failureOf([&] { backUpStore(store, copy); }),
                HasSubstr("copy.db: database or disk is full"));
  }
  EXPECT_THROW(backUpStore(store, copy, [](auto, auto) { throw Cancelled(); }), Cancelled);
  EXPECT_TRUE(contentOf(copy) == "the old one");
  EXPECT_FALSE(exists(folder.path("copy.db-draft")));
}

TEST_F(Backup, ACopySurvivesAPowerLossRightAfterIt) {
  {
    FaultyDisk disk;
    // The disk knows the file by the name that SQLite wrote it under.
    backUpStore(store, copy);
    rename(copy, folder.path("copy.db-draft"));
    std::mt19937 random(1);
    disk.dropUnsynced(0, random);
    rename(folder.path("copy.db-draft"), copy);
  }
  EXPECT_TRUE(allAnswers(LocalClient(copy)) == allAnswers(LocalClient(store)));
}

TEST_F(Backup, AMissingFolderIsToldByTheNameThatWasGiven) {
  EXPECT_THAT(failureOf([&] { backUpStore(store, folder.path("absent/copy.db")); }),
              HasSubstr("absent/copy.db: No such file or directory"));
}

TEST_F(Backup, NeverReplacesWhatIsInUse) {
  backUpStore(store, copy);
  const LocalClient reader(copy);
  const auto refusalOf = [&](const std::filesystem::path& to) {
    return failureOf([&] { backUpStore(store, to); });
  };
  EXPECT_THAT(refusalOf(copy), HasSubstr("in use"));
  EXPECT_THAT(refusalOf(store), HasSubstr("the store itself"));
  EXPECT_THAT(refusalOf(store.string() + "-wal"), HasSubstr("the store's own files"));
  EXPECT_THAT(refusalOf(folder.path()), HasSubstr("not a file"));
}

TEST_F(Backup, ReplacesACopyThatAReaderLeftAnEmptyLogBeside) {
  backUpStore(store, copy);
  folder.write("copy.db-wal", "");
  EXPECT_EQ(failureOf([&] { backUpStore(store, copy); }), "");
  EXPECT_THAT(LocalClient(copy).verify().problems, testing::IsEmpty());
}

TEST_F(Backup, OfTwoToOneNameOneWins) {
  {
    const auto backUp = [&] { static_cast<void>(failureOf([&] { backUpStore(store, copy); })); };
    const std::jthread first(backUp);
    const std::jthread second(backUp);
  }
  EXPECT_TRUE(allAnswers(LocalClient(copy)) == allAnswers(LocalClient(store)));
}

}  // namespace
}  // namespace tidemark::test

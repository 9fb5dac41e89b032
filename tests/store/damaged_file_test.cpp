#include <gmock/gmock.h>

#include <random>

#include "engine/runtime/local_client.h"
#include "engine/runtime/store_file.h"
#include "engine/store/sqlite/database.h"
#include "engine/store/sqlite/page_checksums.h"
#include "tests/store/faulty_disk.h"
#include "tests/store/foreign_sql.h"
#include "tests/store/story.h"

namespace tidemark::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

class DamagedFile : public testing::Test {
 protected:
  void SetUp() override {
    makeStoryStore(store);
    intact = contentOf(store);
    for (const Question& question : storeQuestions())
      honest.push_back(question(LocalClient(store)));
  }

  // Every answer is right or refused, and if one is refused, verify does not pass.
  void expectNoLies(const std::string& bytes) {
    const Scratch other;
    const std::filesystem::path copy = other.write("orders.db", bytes);
    std::unique_ptr<Client> client;
    if (const std::string failure =
            failureOf([&] { client = std::make_unique<LocalClient>(copy); });
        !client) {
      EXPECT_THAT(failure, HasSubstr("orders.db"));
      ++noticed;
      return;
    }
    bool passes = false;
    std::ignore = failureOf([&] { passes = client->verify().problemCount == 0; });
    noticed += passes ? 0 : 1;
    for (std::size_t at = 0; at < honest.size(); ++at) {
      const std::string failure = failureOf(
          [&] { EXPECT_TRUE(storeQuestions()[at](*client) == honest[at]) << "question " << at; });
      EXPECT_TRUE(failure.empty() || !passes) << failure;
    }
  }

  FaultyDisk disk;  // with no fault: it spares the time of real syncs
  Scratch folder;
  std::filesystem::path store = folder.path("orders.db");
  std::string intact;
  std::vector<std::string> honest;
  std::mt19937 random{1};
  std::size_t noticed = 0;
};

TEST_F(DamagedFile, AFlippedBitInAnyPageIsNoticed) {
  const std::size_t pages = intact.size() / kPageBytes;
  for (std::size_t page = 0; page < pages; ++page) {
    std::string bytes = intact;
    // Rows lie at the end of a page.
    const std::size_t at = (page + 1) * kPageBytes - kChecksumBytes - 1 - random() % 200;
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
    SCOPED_TRACE(at);
    expectNoLies(bytes);
  }
  EXPECT_EQ(noticed, pages);
}

TEST_F(DamagedFile, PagesThatWereFreedInTheCommitThatMadeThemAreSealedToo) {
  Database(store).execute(
      "PRAGMA secure_delete = OFF; BEGIN; INSERT INTO saved_windows VALUES (-1, zeroblob(9000000));"
      "DELETE FROM saved_windows WHERE id = -1; COMMIT");
  ASSERT_GT(std::stoi(foreignSql(store, "PRAGMA freelist_count").at(0)), 200);
  EXPECT_THAT(LocalClient(store).verify().problems, IsEmpty());
  std::string bytes = contentOf(store);
  ++bytes[bytes.size() - 100];
  expectNoLies(bytes);
  EXPECT_EQ(noticed, 1);
}

TEST_F(DamagedFile, AChangedHeaderGivesNoWrongAnswer) {
  for (const std::size_t at :
       {0, 16, 18, 19, 20, 21, 24, 28, 31, 35, 39, 43, 47, 55, 59, 60, 63, 67, 68, 95, 103}) {
    std::string bytes = intact;
    bytes[at] = static_cast<char>(bytes[at] ^ 0x11);
    SCOPED_TRACE(at);
    expectNoLies(bytes);
  }
}

TEST_F(DamagedFile, AFileThatIsCutOffOrHasAHoleIsNoticed) {
  const std::array<std::size_t, 7> sizes{
      0, 50, 4096, kPageBytes, intact.size() / 2, intact.size() - kPageBytes, intact.size() - 100};
  for (const std::size_t size : sizes) expectNoLies(intact.substr(0, size));
  expectNoLies(std::string(intact).replace(5UL * kPageBytes, kPageBytes, kPageBytes, '\0'));
  EXPECT_EQ(noticed, sizes.size() + 1);
}

TEST_F(DamagedFile, VerifyNamesTheTableAndNothingIsBuiltOnIt) {
  const std::size_t page = std::stoul(
      foreignSql(store, "SELECT rootpage FROM sqlite_schema WHERE name = 'latest'").at(0));
  std::string bytes = intact;
  ++bytes[page * kPageBytes - 1000];
  folder.write("orders.db", bytes);
  EXPECT_THAT(LocalClient(store).verify().problems,
              Contains(HasSubstr(fmt::format("checksum in page {} of the table latest", page))));
  EXPECT_THAT(failureOf([&] { runLines(store, storyInput(100)); }), HasSubstr("is damaged"));
  EXPECT_THAT(failureOf([&] { backUpStore(store, folder.path("copy.db")); }),
              HasSubstr("is damaged"));
  EXPECT_FALSE(exists(folder.path("copy.db")));
}

TEST_F(DamagedFile, WhatAnotherProgramWroteIsRefusedAndCanBeSalvaged) {
  for (const char* sql : {"ANALYZE", "VACUUM", "CREATE INDEX mine ON revision_rows (key)"}) {
    SCOPED_TRACE(sql);
    folder.write("orders.db", intact);
    foreignSql(store, sql);
    EXPECT_THAT(failureOf([&] { std::ignore = allAnswers(LocalClient(store)); }),
                HasSubstr("backup --salvage"));
    EXPECT_GT(salvageStore(store, folder.path("copy.db")), 0);
    const LocalClient copy(folder.path("copy.db"));
    EXPECT_THAT(copy.verify().problems, IsEmpty());
    EXPECT_EQ(revisionsOf(copy), honest.front());
  }
}

TEST_F(DamagedFile, AnotherProgramMayRecoverTheLogAndMoveItIntoTheFile) {
  {
    Database db(store);
    db.checkpointOnClose(false);
    db.execute("UPDATE engine_state SET commits = 777");
  }
  std::filesystem::remove(folder.path("orders.db-shm"));
  EXPECT_THAT(foreignSql(store, "SELECT commits FROM engine_state"), testing::ElementsAre("777"));
  ASSERT_FALSE(exists(folder.path("orders.db-wal")));
  EXPECT_EQ(LocalClient(store).status().commits, 777);
  EXPECT_THAT(LocalClient(store).verify().problems, IsEmpty());
}

}  // namespace
}  // namespace tidemark::test

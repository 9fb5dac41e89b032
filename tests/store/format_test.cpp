#include <gmock/gmock.h>

#include <map>

#include "engine/runtime/local_client.h"
#include "engine/runtime/store_file.h"
#include "tests/store/foreign_sql.h"
#include "tests/store/story.h"

namespace tidemark::test {
namespace {

// The index of the log is only shared memory.
std::map<std::string, std::string> filesIn(const Scratch& folder) {
  std::map<std::string, std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    if (!file.path().string().ends_with("-shm")) files[file.path()] = contentOf(file);
  }
  return files;
}

void expectRefusedUntouched(const Scratch& folder, const std::string& words) {
  const std::filesystem::path store = folder.path("orders.db");
  std::filesystem::remove(folder.path("orders.db-lock"));
  const auto before = filesIn(folder);
  EXPECT_THAT(failureOf([&] { LocalClient{store}; }), testing::HasSubstr(words));
  EXPECT_THAT(failureOf([&] { runLines(store, storyInput(50)); }), testing::HasSubstr(words));
  EXPECT_THAT(failureOf([&] { salvageStore(store, folder.path("copy.db")); }),
              testing::HasSubstr(words));
  EXPECT_TRUE(filesIn(folder) == before);
}

TEST(StoreFormat, ANewerStoreIsRefusedUntouchedEvenAfterACrash) {
  for (const bool leaveLog : {false, true}) {
    const Scratch folder;
    runLines(folder.path("orders.db"), storyInput(10));
    foreignSql(folder.path("orders.db"), "PRAGMA user_version = 1000", leaveLog);
    expectRefusedUntouched(folder, "has format 1000");
  }
}

TEST(StoreFormat, SoIsSomeoneElsesDatabaseWithPagesOfTheSameSize) {
  for (const bool leaveLog : {false, true}) {
    const Scratch folder;
    foreignSql(folder.path("orders.db"),
               "PRAGMA page_size = 32768; PRAGMA journal_mode = WAL; CREATE TABLE notes (text)",
               leaveLog);
    expectRefusedUntouched(folder, "is not a Tidemark store");
  }
}

TEST(StoreFormat, SoIsOneWithAnotherApplicationId) {
  const Scratch folder;
  runLines(folder.path("orders.db"), storyInput(10));
  foreignSql(folder.path("orders.db"), "PRAGMA application_id = 7");
  EXPECT_FALSE(isStore(folder.path("orders.db")));
  expectRefusedUntouched(folder, "is not a Tidemark store");
}

}  // namespace
}  // namespace tidemark::test

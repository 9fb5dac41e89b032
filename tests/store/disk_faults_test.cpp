#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "engine/runtime/local_client.h"
#include "engine/runtime/store_file.h"
#include "tests/store/faulty_disk.h"
#include "tests/store/story.h"

namespace tidemark::test {
namespace {

using testing::HasSubstr;

// One command in the life of a store, the file before it, and what it must lead to.
struct LifeStep {
  std::function<void(const std::filesystem::path&)> perform;
  std::string fileBefore;
  std::string answersAfter;
  int changes = 0;
};

// A console that is attached while the step runs.
std::unique_ptr<Client> attachTo(const std::filesystem::path& store) {
  return exists(store) ? std::make_unique<LocalClient>(store) : nullptr;
}

std::vector<LifeStep> lifeOfAStore() {
  const Scratch folder;
  const std::filesystem::path store = folder.path("orders.db");
  std::vector<LifeStep> steps;
  const auto live = [&](const std::function<void(const std::filesystem::path&)>& perform) {
    LifeStep& step = steps.emplace_back(LifeStep{perform, exists(store) ? contentOf(store) : ""});
    {
      FaultyDisk disk;
      {
        const std::unique_ptr<Client> console = attachTo(store);
        perform(store);
      }
      step.changes = disk.changes();
    }
    step.answersAfter = allAnswers(LocalClient(store));
  };
  live([](const auto& path) {
    runLines(path, storyInput(30), true, {"recompute.every=off", "window.size=15m"});
  });
  live([](const auto& path) { runLines(path, storyInput(80), true, {"lateness.allowed=20m"}); });
  live([approval = approvalFor(LocalClient(store))](const auto& path) {
    LocalClient(path).decide(approval);
  });
  live([](const auto& path) { runLines(path, storyInput(100), false); });
  return steps;
}

void faultOneChange(const LifeStep& step, DiskFault fault, int change) {
  const Scratch folder;
  const std::filesystem::path store = folder.path("orders.db");
  if (!step.fileBefore.empty()) folder.write("orders.db", step.fileBefore);
  std::string failure;
  std::string shown;
  {
    FaultyDisk disk(fault, change);
    {
      const std::unique_ptr<Client> console = attachTo(store);
      failure = failureOf([&] { step.perform(store); });
      if (console) shown = revisionsOf(*console);
    }
    std::mt19937 random(change);
    if (fault == DiskFault::PowerLoss)
      disk.dropUnsynced(std::array{0.0, 0.5, 0.98}[change % 3], random);
  }

  FaultyDisk mended;  // which spares the time of real syncs
  if (!shown.empty()) {
    ASSERT_TRUE(revisionsOf(LocalClient(store)).starts_with(shown)) << "what was shown is gone";
  }
  if (!failure.empty()) {  // or else it said that it was done, and must be
    EXPECT_THAT(failure, HasSubstr("orders.db"));
    EXPECT_THAT(failure, HasSubstr("run the same command again"));
    ASSERT_EQ(failureOf([&] { step.perform(store); }), "");
  }
  const LocalClient client(store);
  ASSERT_TRUE(allAnswers(client) == step.answersAfter) << "after: " << failure;
  ASSERT_THAT(client.verify().problems, testing::IsEmpty());
}

// TIDEMARK_EVERY_WRITE=1 leaves no change out.
void faultEachStep(DiskFault fault) {
  const bool every =
      std::getenv("TIDEMARK_EVERY_WRITE") != nullptr;  // NOLINT(concurrency-mt-unsafe)
  int number = 0;
  for (const LifeStep& step : lifeOfAStore()) {
    ++number;
    ASSERT_GE(step.changes, 5);
    testing::Test::RecordProperty(fmt::format("changes_in_step_{}", number), step.changes);
    for (int change = step.changes; change >= 0; change -= every ? 1 : step.changes / 12 + 1) {
      SCOPED_TRACE(fmt::format("step {}, change {} of {}", number, change, step.changes));
      ASSERT_NO_FATAL_FAILURE(faultOneChange(step, fault, change));
    }
  }
}

TEST(DiskFaults, PowerLossAtAnyWriteLosesNothingThatWasShownAndCountsNothingTwice) {
  faultEachStep(DiskFault::PowerLoss);
}

TEST(DiskFaults, OneFailedWriteStopsTheCommandAndItCanBeRunAgain) {
  faultEachStep(DiskFault::OneError);
}

TEST(DiskFaults, AFullDiskStopsTheCommandAndItGoesOnOnceThereIsRoom) {
  faultEachStep(DiskFault::Full);
}

TEST(DiskFaults, TheFaultyDiskDoesLoseWhatIsNotSynced) {
  const Scratch folder;
  FaultyDisk disk;
  disk.ignoreSyncs();
  runLines(folder.path("orders.db"), storyInput(30));
  ASSERT_TRUE(isStore(folder.path("orders.db")));
  std::mt19937 random(1);
  disk.dropUnsynced(0, random);
  EXPECT_FALSE(isStore(folder.path("orders.db")));
}

}  // namespace
}  // namespace tidemark::test

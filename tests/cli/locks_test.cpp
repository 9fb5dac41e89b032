#include <gmock/gmock.h>

#include <fstream>

#include "engine/api/client.h"
#include "engine/runtime/local_client.h"
#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

// This process has the store open, as a console would, and the program is the other process.
class StoreLocks : public ProgramTest {
 protected:
  void SetUp() override {
    folder.write("in.jsonl", orderLine("now", "13:00", "13:00", "1") +
                                 orderLine("late", "10:00", "13:00", "2"));
    succeed({"run", "in.jsonl", "--keep-open", "--set", "recompute.every=off"});
  }

  [[nodiscard]] bool hasLog() const { return exists(folder.path("tidemark.db-wal")); }

  const std::filesystem::path store = folder.path("tidemark.db");
};

TEST_F(StoreLocks, OutlastALookIntoTheStoresFiles) {
  const LocalClient client(store);
  const AuditId approval = client.decide({.by = "ann", .why = "an outage"}).id;
  ASSERT_EQ(client.countAudit({}), 1);
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    std::ifstream(file.path()).peek();
  }
  succeed({"results"});
  EXPECT_TRUE(hasLog());
  succeed({"undo", std::to_string(approval), "--why", "a mistake"});
  EXPECT_EQ(client.countAudit({}), 2);
  EXPECT_EQ(client.verify().problemCount, 0);
}

TEST_F(StoreLocks, EndWithTheLastConnectionWhicheverThatIs) {
  auto first = std::make_unique<LocalClient>(store);
  auto second = std::make_unique<LocalClient>(store);
  ASSERT_EQ(first->countAudit({}) + second->countAudit({}), 0);
  first.reset();
  succeed({"quarantine", "reject", "--all", "--why", "a test"});
  EXPECT_TRUE(hasLog());
  second.reset();
  EXPECT_FALSE(hasLog());
}

}  // namespace
}  // namespace tidemark::test

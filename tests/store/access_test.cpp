#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "engine/runtime/local_client.h"
#include "engine/runtime/spool.h"
#include "engine/runtime/store_file.h"
#include "engine/store/sqlite/file_access.h"
#include "tests/store/story.h"

namespace tidemark::test {
namespace {

using testing::HasSubstr;

// Modes mean nothing to root, so root runs as nobody for as long as this lives.
class Unprivileged {
 public:
  Unprivileged() { EXPECT_TRUE(!wasRoot_ || seteuid(kNobody) == 0); }
  ~Unprivileged() { EXPECT_TRUE(!wasRoot_ || seteuid(0) == 0); }
  Unprivileged(const Unprivileged&) = delete;
  Unprivileged& operator=(const Unprivileged&) = delete;

  static constexpr uid_t kNobody = 65534;

 private:
  bool wasRoot_ = geteuid() == 0;
};

class Access : public testing::Test {
 protected:
  void SetUp() override {
    chmod(folder.path().c_str(), 0777);
    makeStoryStore(store);
  }
  void TearDown() override { chmod(folder.path().c_str(), 0700); }

  [[nodiscard]] struct stat statOf(const char* suffix) const {
    struct stat found{};
    EXPECT_EQ(stat((store.string() + suffix).c_str(), &found), 0) << suffix;
    return found;
  }
  [[nodiscard]] std::string modesOf(const std::vector<const char*>& suffixes) const {
    std::string modes;
    for (const char* suffix : suffixes)
      modes += fmt::format("{:o} ", statOf(suffix).st_mode & 07777);
    return modes;
  }

  Scratch folder;
  std::filesystem::path store = folder.path("orders.db");
};

TEST_F(Access, EverythingIsPrivateWhateverTheUmask) {
  const mode_t before = umask(0);
  store = folder.path("new.db");
  makeStoryStore(store);
  const LocalClient client(store);
  const SpooledRequest request(store, {});
  backUpStore(store, folder.path("new.db.copy"));
  umask(before);
  EXPECT_EQ(modesOf({"", "-wal", "-shm", "-lock", "-spool", ".copy"}), "600 600 600 600 700 600 ");
}

TEST_F(Access, TheFilesBesideAStoreFollowItsModeBothWays) {
  for (const auto& [mode, modes] : {std::pair(0660, "660 660 2770 "), {0640, "640 640 700 "}}) {
    chmod(store.c_str(), mode);
    runLines(store, storyInput(80));
    const LocalClient client(store);
    const SpooledRequest request(store, {});
    EXPECT_EQ(modesOf({"-wal", "-lock", "-spool"}), modes);
  }
}

TEST_F(Access, AStoreHasTheSameSizeThroughALink) {
  const LocalClient client(store);  // which keeps the log from being folded into the file
  runLines(store, storyInput(90));
  ASSERT_GT(statOf("-wal").st_size, 0);
  create_symlink(store, folder.path("link.db"));
  EXPECT_EQ(LocalClient(folder.path("link.db")).status().storeBytes, client.status().storeBytes);
}

TEST_F(Access, RootLeavesNothingThatLocksTheOwnerOut) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give files away";
  ASSERT_EQ(chown(store.c_str(), Unprivileged::kNobody, Unprivileged::kNobody), 0);
  runLines(store, storyInput(90));
  const SpooledRequest request(store, {});
  EXPECT_EQ(statOf("-lock").st_uid, Unprivileged::kNobody);
  EXPECT_EQ(statOf("-spool").st_uid, Unprivileged::kNobody);
}

TEST_F(Access, AStoreThatCannotBeWrittenIsReadAndNothingIsLeftBesideIt) {
  const std::string answers = allAnswers(LocalClient(store));
  EXPECT_EQ(describeReadOnly(store), "");
  for (const auto& [file, parent] : {std::pair(0444, 0777), {0444, 0555}, {0666, 0555}}) {
    chmod(store.c_str(), file);
    chmod(folder.path().c_str(), parent);
    const Unprivileged user;
    const Scratch own;
    EXPECT_THAT(describeReadOnly(store), HasSubstr(file == 0444 ? "the file" : "its folder"));
    const LocalClient client(store);
    EXPECT_TRUE(allAnswers(client) == answers);
    EXPECT_THAT(client.verify().problems, testing::IsEmpty());
    const Decision reject{.action = Action::Reject, .why = "noise"};
    EXPECT_GT(client.preview(reject).effect.rejected.count, 0);
    EXPECT_EQ(failureOf([&] { client.decide(reject); }), describeReadOnly(store));
    EXPECT_EQ(failureOf([&] { runLines(store, storyInput(100)); }), describeReadOnly(store));
    backUpStore(store, own.path("copy.db"));
    EXPECT_TRUE(allAnswers(LocalClient(own.path("copy.db"))) == answers);
    EXPECT_FALSE(exists(folder.path("orders.db-wal")));
  }
}

TEST_F(Access, AReaderWhoCannotWriteFollowsWhatTheOwnerWrites) {
  const auto asReader = [&](const std::function<void()>& read) {
    chmod(store.c_str(), 0444);
    const Unprivileged user;
    read();
  };
  const auto ownerRuns = [&](int percent) {
    chmod(store.c_str(), 0644);
    runLines(store, storyInput(percent));
    return revisionsOf(LocalClient(store));
  };
  std::unique_ptr<Client> reader;
  asReader([&] { reader = std::make_unique<LocalClient>(store); });
  const std::string later = ownerRuns(90);
  asReader([&] { EXPECT_TRUE(revisionsOf(*reader) == later); });

  // With no log there is no lock to take, so a change in the middle of a query must be noticed.
  bool changed = false;
  const auto changeOnce = [&](const Revision&) {
    if (!std::exchange(changed, true)) last_write_time(store, last_write_time(store) + Duration(9));
  };
  EXPECT_THAT(failureOf([&] { reader->revisions({}, changeOnce); }), HasSubstr("changed while"));
}

}  // namespace
}  // namespace tidemark::test

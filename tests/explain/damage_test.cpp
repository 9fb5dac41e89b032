#include "engine/base/error.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/store_file.h"
#include "engine/store/sqlite/database.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

constexpr const char* kUnguard =
    "DROP TRIGGER revisions_are_never_changed; DROP TRIGGER revisions_are_never_removed;";

// Revisions 1 and 2 are of a settled window, 3 to 5 of a closed one, and 6 of an open one.
class Damage : public testing::Test {
 protected:
  void SetUp() override {
    run.at("10:00").receive({"settled", "10:00", 1});
    run.at("12:00").receive({"closed", "12:00", 2});
    run.at("12:50").receive({"open", "12:50", 4});
    run.receive({"applied", "12:01", 8});
    run.decide({.action = Action::Approve});
    run.reach("13:00");
    run.receive({"pending", "10:01", 16});
    run.stop();
    ASSERT_THAT(run.faults(), IsEmpty());
  }

  void tamper(const std::string& sql) { Database(run.store()).execute(sql); }

  Driver run;
};

TEST_F(Damage, RevisionsAndTheAuditLogRefuseToChange) {
  for (const char* sql : {"UPDATE revision_rows SET count = 9", "DELETE FROM revision_rows",
                          "UPDATE audit_log SET why = ''", "DELETE FROM audit_log"}) {
    EXPECT_THROW(tamper(sql), Error) << sql;
  }
}

TEST_F(Damage, VerifyFindsEachKind) {
  const std::filesystem::path copy = run.folder().path("copy.db");
  for (const char* sql : {
           "UPDATE journal_blocks SET bytes = zeroblob(length(bytes)) WHERE id = 1",
           "UPDATE journal_blocks SET layout = x'00' WHERE id = 2",
           "UPDATE journal SET id_filter = x'' WHERE id = 1",
           "DELETE FROM journal_blocks WHERE id = 2",
           "DELETE FROM journal WHERE id = (SELECT max(id) FROM journal)",
           "DELETE FROM journal_times",
           "DELETE FROM revision_rows WHERE id = 3",
           "DELETE FROM revision_rows WHERE id = 6",
           "UPDATE revision_rows SET number_and_kind = 60 WHERE id = 5",
           "UPDATE revision_rows SET sum = '3' WHERE id = 1",
           "UPDATE revision_rows SET sum = '11', sum_delta = '9' WHERE id = 5",
           "UPDATE revision_rows SET sum = '5', sum_delta = '5' WHERE id = 6",
           "UPDATE latest SET revision_id = 4 WHERE revision_id = 5",
           "DELETE FROM latest WHERE revision_id = 2",
           "UPDATE latest SET is_final = 0",
           "UPDATE entry_statuses SET digits = replace(digits, '0', '1')",
           "DELETE FROM entry_statuses",
           "DELETE FROM entry_windows",
           "DELETE FROM revision_bases",
           "DELETE FROM texts",
           "DELETE FROM id_prefixes",
           "UPDATE entry_rows SET amount = '17' WHERE id = 2",
           "DELETE FROM entry_rows WHERE id = 2",
           "UPDATE entry_rows SET size = size - 1",
           "DELETE FROM pending_groups",
           "DELETE FROM saved_windows",
           "UPDATE id_buckets SET ids = zeroblob(length(ids))",
           "DELETE FROM id_buckets",
           "UPDATE id_log SET ids = x'00'",
           "DELETE FROM id_log",
           "UPDATE engine_state SET health = substr(health, 2)",
           "UPDATE alert_watch SET state = x'00'",
           "UPDATE pipelines SET toml = 'window = '",
       }) {
    backUpStore(run.store(), copy);
    Database(copy).execute(kUnguard + std::string(sql));
    EXPECT_GT(LocalClient(copy).verify().problemCount, 0) << sql;
  }
}

TEST_F(Damage, AWrongResultIsUnexplainedUntilARecomputeRepairsIt) {
  tamper(kUnguard +
         std::string("UPDATE revision_rows SET sum = '11', sum_delta = '9' WHERE id = 5"));
  EXPECT_THAT(run.faults(), Contains("12:00-12:05 a has 0 for -1.00 unexplained"));
  run.news();
  EXPECT_EQ(run.decide({.action = Action::Recompute}).effect.repairs, 1);
  EXPECT_THAT(run.news(), ElementsAre("12:00-12:05 a #4 recompute 2 for 10.00 at 13:00"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST_F(Damage, ARecomputeRepairsNothingPastTheCutoff) {
  tamper(kUnguard +
         std::string("UPDATE revision_rows SET sum = '3', sum_delta = '2' WHERE id = 2"));
  EXPECT_EQ(run.decide({.action = Action::Recompute}).effect.revisions, 0);
  EXPECT_THAT(run.faults(), Contains(HasSubstr("raw records give")));
}

TEST_F(Damage, ARecomputeFromADamagedJournalWritesNothing) {
  tamper("UPDATE journal_blocks SET bytes = x'00' WHERE id = 2");
  run.news();
  EXPECT_THROW(run.decide({.action = Action::Recompute}), Error);
  EXPECT_THAT(run.news(), IsEmpty());
}

TEST_F(Damage, ARecomputeWithADamagedIndexOfTheJournalEmptiesNoResult) {
  tamper("DELETE FROM journal_times");
  const Lines before = run.results();
  EXPECT_EQ(run.decide({.action = Action::Recompute}).effect.repairs, 0);
  EXPECT_EQ(run.results(), before);
}

TEST_F(Damage, AFailedWriteLeavesNoneOfADecision) {
  tamper(
      "CREATE TRIGGER full_disk BEFORE INSERT ON revision_rows "
      "BEGIN SELECT raise(ABORT, 'no space'); END");
  const Lines before = run.entries();
  EXPECT_THROW(run.decide({.action = Action::CutoffApprove}), Error);
  EXPECT_EQ(run.entries(), before);
  EXPECT_EQ(run.client().countAudit({}), 1);
}

}  // namespace
}  // namespace tidemark::test

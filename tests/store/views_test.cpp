#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/runtime/local_client.h"
#include "tests/store/foreign_sql.h"
#include "tests/store/story.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;

std::string saleLine(const char* id, const char* sold, const char* arrived, const char* amount) {
  return fmt::format(
      R"({{"event_id":"{}","event_time":"2026-03-02T{}Z","arrival_time":"2026-03-02T{}Z",)"
      R"("it's":"a \"b\"","user":"{}","amount":{}}})"
      "\n",
      id, sold, arrived, id, amount);
}

class Views : public testing::Test {
 protected:
  void run(std::vector<std::string> settings) {
    settings.insert(settings.end(), {"name=sales", R"(fields.keys=["it's"])", "recompute.every=off",
                                     "lateness.cutoff=2h", "emit.early_every=off"});
    runLines(store,
             saleLine("a", "08:00:00", "08:00:00", "99999999999999999.000000001") +
                 saleLine("b", "10:00:00", "10:00:00", "0.1") +
                 saleLine("c", "11:00:00", "11:00:00", "1") +
                 saleLine("d", "10:01:02.345", "11:01:00", "0.2") +
                 saleLine("e", "11:06:00", "11:06:00", "1") + "{broken\n",
             true, settings);
    LocalClient(store).decide({.action = Action::Approve, .by = "ops", .why = "offline"});
  }
  std::vector<std::string> select(const std::string& rest) {
    return foreignSql(store, "SELECT " + rest);
  }

  Scratch folder;
  std::filesystem::path store = folder.path("sales.db");
};

TEST_F(Views, KeepTheirColumns) {
  run({});
  const auto columnsOf = [&](const std::string& view) {
    return select("group_concat(name, ' ') FROM pragma_table_info('" + view + "')").at(0);
  };
  EXPECT_EQ(
      columnsOf("results"),
      "metric window_start window_end key count sum distinct_count state revision kind is_final "
      "emitted_at decision revision_id window_start_ms window_end_ms measures sum_number");
  EXPECT_EQ(columnsOf("revisions"),
            "id metric window_start window_end key revision kind is_final count sum distinct_count "
            "count_delta sum_delta distinct_delta emitted_at decision measures sum_number "
            "sum_delta_number");
  EXPECT_EQ(
      columnsOf("quarantine"),
      "id reason status cause detail event_id event_time arrived_at window_start window_end key "
      "amount partition payload amended_payload decision payload_bytes amount_number");
  EXPECT_EQ(columnsOf("audit"),
            "id at clock actor action why summary entries undoes undone_by approved_by");
}

TEST_F(Views, GiveNamesIsoTimesAndExactSums) {
  run({});
  EXPECT_THAT(
      select("metric, window_start, key, count, sum, distinct_count, state, kind FROM results"),
      ElementsAre(
          R"(sales|2026-03-02T08:00:00.000Z|{"it's":"a \"b\""}|1|99999999999999999.000000001|NULL|settled|final)",
          R"(sales|2026-03-02T10:00:00.000Z|{"it's":"a \"b\""}|2|0.30|NULL|final|recompute)",
          R"(sales|2026-03-02T11:00:00.000Z|{"it's":"a \"b\""}|1|1.00|NULL|provisional|on_time)"));
  EXPECT_THAT(select("revision, is_final, count_delta, sum_delta, emitted_at FROM revisions WHERE "
                     "decision = 1"),
              ElementsAre("3|1|1|0.20|2026-03-02T11:06:00.000Z"));
  EXPECT_THAT(
      select("reason, status, event_time, window_end, amount, key IS NULL, substr(payload, 1, 7) "
             "FROM quarantine"),
      ElementsAre(
          R"(too_late|applied|2026-03-02T10:01:02.345Z|2026-03-02T10:05:00.000Z|0.20|0|{"event)",
          "invalid|pending|NULL|NULL|NULL|1|{broken"));
  LocalClient(store).decide(
      {.action = Action::Undo, .undoes = 1, .by = "lead", .why = "a test order"});
  EXPECT_THAT(select("id, actor, action, why, entries, undoes, undone_by FROM audit"),
              ElementsAre("1|ops|approve|offline|1|NULL|2", "2|lead|undo|a test order|1|1|NULL"));
}

TEST_F(Views, LeaveNullWhatThePipelineDoesNotCompute) {
  run({"fields.amount=", "fields.distinct=user", "window.type=session", "window.gap=5m"});
  EXPECT_THAT(select("window_end, count, sum, distinct_count FROM results WHERE count > 1"),
              ElementsAre("2026-03-02T10:06:02.345Z|2|NULL|2"));
  EXPECT_THAT(select("DISTINCT window_start FROM quarantine"), ElementsAre("NULL"));
}

TEST_F(Views, HoldOnlyValidTextAndKeepKeysApart) {
  const auto sale = [](const char* id, const char* shop) {
    return fmt::format(
        R"({{"event_id":"{}","event_time":"2026-03-02T10:00Z","shop":"{}","amount":1}})"
        "\n",
        id, shop);
  };
  runLines(store, sale("a", R"(x\u0000a)") + sale("b", R"(x\u0000b)") + "{caf\xE9\n", false,
           {R"(fields.keys=["shop"])"});
  LocalClient(store).decide({.action = Action::Reject, .why = "d\xE9j\xE0"});
  EXPECT_THAT(select("key FROM results ORDER BY key"),
              ElementsAre(R"({"shop":"x\u0000a"})", R"({"shop":"x\u0000b"})"));
  EXPECT_THAT(select("payload, hex(payload_bytes) FROM quarantine"),
              ElementsAre("{caf\uFFFD|7B636166E9"));
  EXPECT_THAT(select("why FROM audit WHERE action = 'reject'"), ElementsAre("d\uFFFDj\uFFFD"));
}

TEST_F(Views, WriteAmountsAsTheCommandLineDoesAndAlsoAsNumbers) {
  std::string lines = saleLine("now", "12:00:00", "12:00:00", "0");
  for (const char* amount : {"-0.05", "9", "-120.5", "100.125", "10000000000"})
    lines += saleLine(amount, "10:00:00", "12:00:00", amount);
  runLines(store, lines, true, {R"(fields.keys=["user"])", "recompute.every=off"});
  EXPECT_THAT(select("amount FROM quarantine ORDER BY amount_number"),
              ElementsAre("-120.50", "-0.05", "9.00", "100.125", "10000000000.00"));
  LocalClient(store).decide({.action = Action::Approve, .why = "offline"});
  EXPECT_THAT(select("sum FROM results WHERE sum_number > 100 ORDER BY sum_number"),
              ElementsAre("100.125", "10000000000.00"));
  EXPECT_THAT(select("sum_delta FROM revisions WHERE sum_delta_number < 0 ORDER BY 1"),
              ElementsAre("-0.05", "-120.50"));
}

TEST_F(Views, NeedNoTrustedSchema) {
  run({});
  for (const std::string view : {"results", "revisions", "quarantine", "audit"}) {
    EXPECT_EQ(foreignSql(store, "PRAGMA trusted_schema=OFF; SELECT * FROM " + view),
              select("* FROM " + view));
  }
}

}  // namespace
}  // namespace tidemark::test

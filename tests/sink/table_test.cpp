#include <absl/strings/str_replace.h>

#include "engine/config/pipeline_file.h"
#include "engine/health/diagnosis.h"
#include "engine/sink/sink.h"
#include "tests/sink/consumer.h"

namespace tidemark::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Table = SinkTest;

TEST_F(Table, HasAColumnForEachKeyAndMeasureWhateverTheyAreCalled) {
  const TableConsumer table;
  const std::string longName(70, 'n');
  publish(
      table, "a.db",
      fmt::format(
          R"({{"event_id":"1","event_time":"2026-03-02T10:01:00Z","amount":"-12345678901234.000000001",)"
          R"("count":"a","xmin":"b","x\"; DROP TABLE totals; --":"c","{0}1":"d","{0}2":"e"}})",
          longName),
      {"--set",
       fmt::format(R"(fields.keys=["count","xmin","x\"; DROP TABLE totals; --","{0}1","{0}2"])",
                   longName),
       "--set", "measures.largest=max(amount)"});
  EXPECT_THAT(
      table.sql(
          R"(SELECT metric, window_start, count, sum, largest, distinct_count, key_count, key_xmin, "x""; DROP TABLE totals; --" FROM totals)"),
      ElementsAre("orders|2026-03-02 "
                  "10:00:00+00|1|-12345678901234.000000001|-12345678901234.000000001|NULL|a|b|c"));
  EXPECT_THAT(table.sql("SELECT totals.* FROM totals"), ElementsAre(testing::EndsWith("|d|e")));
}

TEST_F(Table, AKeyOfAnyLengthOrContentHasItsRow) {
  const TableConsumer table;
  std::string noise;
  for (int at = 0; at < 20'000; ++at) noise += std::to_string(at * at % 9973);
  std::string lines;
  for (const std::string& tenant : Words{R"(a\u0000b)", "a␀b", "NULL", R"({\"\\,'})", "", noise})
    lines += sales({"10:01"}, "1", tenant);
  publish(table, "a.db", lines);
  EXPECT_THAT(table.sql("SELECT tenant FROM totals"),
              testing::UnorderedElementsAre("a␀b", "a␀b", "NULL", R"({"\,'})", "", noise));
}

TEST_F(Table, TheStateFollowsToSettledAndARetractionDeletesTheRow) {
  const TableConsumer table;
  const Words sessions{"--keep-open", "--set", "window.type=session", "--set", "window.gap=10m"};
  publish(table, "a.db", sales({"10:00", "10:15", "10:26"}), sessions);
  EXPECT_THAT(table.sql("SELECT count, state FROM totals WHERE window_start < '2026-03-02 10:20'"),
              ElementsAre("1|provisional", "1|provisional"));
  publish(table, "a.db", orderLine("bridge", "10:08", "10:27", "1") + sales({"12:00"}), sessions);
  EXPECT_THAT(table.sql("SELECT count, state FROM totals WHERE window_start < '2026-03-02 10:20'"),
              ElementsAre("3|final"));
  publish(table, "a.db",
          absl::StrReplaceAll(sales({"12:00", "12:01"}, "1", "later"), {{"03-02", "03-05"}}),
          sessions);
  EXPECT_THAT(table.sql("SELECT count, state FROM totals WHERE window_start < '2026-03-02 10:20'"),
              ElementsAre("3|settled"));
}

TEST_F(Table, ATakeOverLeavesNothingInTheColumnsOfMeasuresThatAreGone) {
  const TableConsumer table;
  publish(table, "old.db", sales({"10:01"}), {"--set", "measures.largest=max(amount)"});
  publish(table, "new.db", sales({"10:01"}, "4"),
          {"--set", "measures.least=min(amount)", "--take-over-sink"});
  EXPECT_THAT(table.sql("SELECT largest, least FROM totals"), ElementsAre("NULL|4.00"));
}

TEST_F(Table, AValueThatItRefusesIsSkippedAndAuditedAndBlocksNothing) {
  TableConsumer table;
  publish(table, "tidemark.db", sales({"10:01", "10:06"}), {"--keep-open"});
  table.sql("ALTER TABLE totals ALTER sum TYPE numeric(5, 2)");
  publish(table, "tidemark.db", sales({"10:11"}, "123456") + sales({"10:16"}));
  SeenResults others = resultsOf("tidemark.db");
  others.erase("orders 10:10 acme");
  EXPECT_EQ(table.results(), others);
  EXPECT_GT(status().run.sink->skipped(), 0);
  EXPECT_THAT(column("action", {"audit"}), Contains("output_skipped"));
}

TEST_F(Table, OneThatIsDroppedOrEmptiedUnderARunningEngineIsFilledAgain) {
  TableConsumer table;
  Process run(folder, joined({"run", "-"}, table.options()));
  std::string lines;
  for (const Message& order : ordersIn(0, "a", 1200)) lines += *order.value + '\n';
  run.feed(lines);
  ASSERT_TRUE(eventuallyReads(1200));
  const auto mirrors = [&] { return table.results() == resultsOf("tidemark.db"); };
  for (const char* statement :
       {"TRUNCATE totals", "DROP TABLE totals", "DROP TABLE totals, tidemark_positions"}) {
    ASSERT_TRUE(eventually(mirrors));
    table.sql(statement);
  }
  EXPECT_TRUE(eventually(mirrors));
}

TEST_F(Table, SomeoneElsesIsLeftAloneAndTheBacklogIsAProblem) {
  const TableConsumer table;
  table.sql("CREATE TABLE totals (id int)");
  EXPECT_THAT(tryToPublish(table, "tidemark.db", sales({"10:01"})).err,
              HasSubstr("not one that Tidemark made"));
  EXPECT_THAT(
      table.sql(
          "SELECT count(*) FROM information_schema.columns WHERE table_schema = current_schema"),
      ElementsAre("1"));
  EXPECT_EQ(diagnose(status()).condition, Condition::OutputBacklog);
}

TEST_F(Table, TheTestOfASinkNamesWhatIsMissingAndCreatesNothing) {
  const TableConsumer table;
  const auto test = [](const std::string& url, const std::string& name) {
    return testSink(withOverrides({}, {"sink.postgres.url=" + url, "sink.postgres.table=" + name}));
  };
  EXPECT_EQ(test(databaseUrl(), table.schema + ".totals"), "");
  EXPECT_FALSE(table.hasTable());
  EXPECT_THAT(test(databaseUrl(), "nowhere.totals"), HasSubstr("no schema nowhere"));
  table.sql(fmt::format("CREATE USER {0} PASSWORD 'guest'", table.schema));
  const std::string guest = fmt::format("postgresql://{}:guest{}", table.schema,
                                        databaseUrl().substr(databaseUrl().find('@')));
  EXPECT_THAT(test(guest, "public.totals"), HasSubstr("may not create"));
}

using TablePassword = ProgramTest;

TEST_F(TablePassword, IsNeitherStoredNorShownHoweverItIsWritten) {
  const DeadAddress nobody;
  const std::string port = nobody.text().substr(nobody.text().find(':') + 1);
  folder.write("orders.jsonl", sales({"10:01"}));
  for (int store = 0;
       const std::string& url : Words{"postgresql://me:hunter2@" + nobody.text() + "/db",
                                      "postgresql://me@" + nobody.text() + "/db?password=hunter2",
                                      "host=127.0.0.1 port=" + port + " password = 'hunter2'",
                                      "postgresql://me:a@hunter2@" + nobody.text() + "/db",
                                      "postgresql://me:hunter2/a@" + nobody.text() + "/db",
                                      "postgresql://me:hunter2%zz@" + nobody.text()}) {
    const std::string name = fmt::format("{}.db", ++store);
    const Outcome outcome =
        attempt({"run", "orders.jsonl", "--store", name, "--set", "sink.postgres.url=" + url,
                 "--set", "sink.postgres.table=totals"});
    EXPECT_EQ(outcome.status, store <= 3 ? 0 : 2) << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("hunter2")));
    if (outcome.status == 0) {
      EXPECT_THAT(contentOf(folder.path(name)), Not(HasSubstr("hunter2")));
    }
  }
}

}  // namespace
}  // namespace tidemark::test

#include "engine/infer/sample.h"

#include <fmt/core.h>

#include "engine/config/pipeline_file.h"
#include "tests/support/input/reading.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

std::string minutesOn(int minutes) {
  return formatIso(kMorning + minutes * 1min);
}

Sample sampleOf(std::string table, int rows, const std::function<std::string(int)>& row) {
  for (int at = 0; at < rows; ++at) table += row(at) + '\n';
  const Scratch scratch;
  return Sample::ofFile(scratch.write("sales.csv", table), {}, false);
}

Sample shopExport() {
  return sampleOf(
      "Sales\n\nCustomer ID;Ship Date;Order No;Tax;Order Date;Loaded At;Status;Store;Total\n", 300,
      [](int n) {
        const int late = n % 20 == 19 ? 90 : 0;
        return fmt::format("c{};{};{};0,19;{};{};{};shop {};{},50", n, minutesOn(n + 999), n,
                           minutesOn(n - late), minutesOn(n + 1), n % 2 == 0 ? "paid" : "open",
                           n % 7, n);
      });
}

TEST(Guessing, PicksFieldsByTheirNamesAndValues) {
  const Sample sample = shopExport();
  const Pipeline pipeline = sample.guess().pipeline;
  EXPECT_EQ(pipeline.name, "sales");
  EXPECT_THAT(pipeline.fields.id, ElementsAre("Order No"));
  EXPECT_EQ(pipeline.fields.eventTime, "Order Date");
  EXPECT_EQ(pipeline.fields.arrivalTime, "Loaded At");
  EXPECT_THAT(pipeline.fields.keys, ElementsAre("Store"));
  EXPECT_EQ(pipeline.fields.amount, "Total");
  EXPECT_EQ(pipeline.lateness.allowed, 2h);

  const SamplePreview preview = sample.preview(pipeline, 2);
  EXPECT_THAT(preview.problems, IsEmpty());
  ASSERT_EQ(preview.rows.size(), 2);
  EXPECT_EQ(preview.rows[1].amount, Decimal::parse("1.5"));
}

TEST(Guessing, WritesAFileThatMeansTheSame) {
  Guess guess = shopExport().guess();
  guess.pipeline =
      withOverrides(guess.pipeline, {"fields.v2.amount=a \"b\"", "emit.early_every=off"});
  const std::string text = formatGuess(guess);
  EXPECT_THAT(text, HasSubstr("# \"Loaded At\" is taken for when each record arrived"));
  EXPECT_EQ(formatPipeline(parsePipeline(text, "guess")), formatPipeline(guess.pipeline));
}

TEST(Guessing, TheLinesOfAnOrderHaveNoId) {
  const Pipeline pipeline =
      sampleOf("order_id,user_id,product,at,price\n", 100,
               [](int n) {
                 return fmt::format("{},u{},p{},{},5", n * 2 / 3, n, n, minutesOn(n * 2 / 3));
               })
          .guess()
          .pipeline;
  EXPECT_THAT(pipeline.fields.id, IsEmpty());
  EXPECT_EQ(pipeline.fields.arrivalTime, "");
  EXPECT_FALSE(pipeline.source.sortByEventTime);
}

TEST(Guessing, ASenderAndItsCountMakeAnId) {
  const Pipeline pipeline =
      sampleOf("device_id,seq,ts\n", 100,
               [](int n) { return fmt::format("d{},{},{}", n % 4, n / 4, 1'772'445'600 + n); })
          .guess()
          .pipeline;
  EXPECT_THAT(pipeline.fields.id, ElementsAre("device_id", "seq"));
  EXPECT_THAT(pipeline.fields.keys, ElementsAre("device_id"));
  EXPECT_EQ(pipeline.fields.amount, "");
}

TEST(Guessing, AnExportInNoOrderIsSortedIntoWindowsThatSuitIt) {
  const Pipeline pipeline =
      sampleOf("day,amount\n", 200,
               [](int n) { return minutesOn(n * 37 % 30 * 1440).substr(0, 10) + ",1"; })
          .guess()
          .pipeline;
  EXPECT_TRUE(pipeline.source.sortByEventTime);
  EXPECT_EQ(pipeline.window.size, 24h);
}

TEST(Guessing, FindsTheListInADocument) {
  const Sample sample = sampleOf(R"({"at":"2026-03-02","result":{"rows":[)", 3, [](int n) {
    return order(std::to_string(n), n) + (n < 2 ? "," : "]}}");
  });
  EXPECT_EQ(sample.guess().pipeline.source.records, "result.rows");
  EXPECT_EQ(sample.size(), 3);
}

TEST(Guessing, LeavesAnAmbiguousDateToTheUser) {
  const Sample sample =
      sampleOf("date,amount\n", 3, [](int n) { return fmt::format("0{}/04/2026,1", n + 1); });
  const Guess guess = sample.guess();
  const std::vector<Problem> problems = sample.preview(guess.pipeline).problems;
  ASSERT_THAT(problems, ElementsAre(Field(&Problem::stopsRun, true)));
  EXPECT_THAT(formatGuess(guess, problems),
              HasSubstr("# time_format = \"%m/%d/%Y\"  # Month first"));
  const SamplePreview decided =
      sample.preview(withOverrides(guess.pipeline, {problems[0].remedies[0].assignment}));
  EXPECT_THAT(decided.problems, IsEmpty());
  EXPECT_EQ(decided.rows[0].eventTime, parseIso("2026-04-01"));
}

TEST(Previewing, SaysWhichSettingIsWrong) {
  const Sample sample = shopExport();
  for (const auto& [setting, value] :
       std::vector<std::pair<std::string, std::string>>{{"fields.id", "Status"},
                                                        {"fields.amount", "Store"},
                                                        {"fields.keys", "Order No"},
                                                        {"fields.event_time", "Nothing"},
                                                        {"fields.arrival_time", "Status"}}) {
    const Pipeline pipeline = withOverrides(sample.guess().pipeline, {assignment(setting, value)});
    EXPECT_THAT(sample.preview(pipeline).problems, Contains(Field(&Problem::setting, setting)))
        << setting;
  }
}

TEST(Guessing, ATopicsConventionsGoIntoItsPipeline) {
  const Sample sample = Sample::ofTopic("sales", {{R"({"at":"14/03/2026 10:00","total":"1,5"})"}});
  const Pipeline pipeline = sample.guess().pipeline;
  EXPECT_EQ(pipeline.fields.timeFormat, "%d/%m/%Y %H:%M");
  EXPECT_EQ(pipeline.fields.decimal, ",");
}

TEST(Previewing, ATopicsRecordsArriveAtTheirTimestampsAndAreNamedByTheirOffsets) {
  const Sample sample = Sample::ofTopic(
      "sales", {{order("a", 0), kMorning + 5s, 2, 70}, {"{", kMorning + 6s, 2, 71}});
  const Guess guess = sample.guess();
  EXPECT_THAT(guess.reasons.at("fields.arrival_time"), HasSubstr("Kafka timestamp"));
  EXPECT_THAT(sample.preview(guess.pipeline).rows,
              ElementsAre(Field(&PreviewRow::arrival, kMorning + 5s),
                          Field(&PreviewRow::fault, HasSubstr("ffset 71"))));
}

TEST(Guessing, PicksTheAmountThatAPersonWould) {
  const auto amountOf = [](const std::string& columns,
                           const std::function<std::string(int)>& cells) {
    const Pipeline pipeline =
        sampleOf("id,time," + columns + '\n', 50,
                 [&](int n) { return fmt::format("o{},{},{}", n, minutesOn(n), cells(n)); })
            .guess()
            .pipeline;
    return pipeline.computed.empty() ? pipeline.fields.amount
                                     : pipeline.computed.at(pipeline.fields.amount);
  };
  const auto both = [](int n) { return fmt::format("{}.50,{}", n, n * 300); };
  EXPECT_EQ(amountOf("unit_price,total", both), "total");
  EXPECT_EQ(amountOf("weight,total_cents", both), "total_cents / 100");
  EXPECT_EQ(amountOf("weight,amount", [](int n) { return n % 3 == 0 ? "1.5," : "2.5,9.99"; }),
            "amount");
  const Sample wrapped = sampleOf("", 50, [](int n) {
    return fmt::format(R"({{"id":"o{}","time":"{}","total":{{"$numberDecimal":"{}.5"}}}})", n,
                       minutesOn(n), n);
  });
  EXPECT_EQ(wrapped.guess().pipeline.fields.amount, "total.$numberDecimal");
  const Sample nested = sampleOf("", 50, [](int n) {
    return fmt::format(R"({{"id":"o{}","time":"{}","order":{{"items":2,"total_cents":{}}}}})", n,
                       minutesOn(n), n * 101);
  });
  EXPECT_EQ(nested.guess().pipeline.computed.at("amount"), "order.total_cents / 100");
}

TEST(Guessing, FollowsAZoneInTheNameOfTheTimeColumn) {
  const Sample sample = sampleOf("id,created_at_pst,amount\n", 20, [](int n) {
    return fmt::format("o{0},2026-03-02 10:{0:02}:00,1.5", n);
  });
  EXPECT_EQ(sample.guess().pipeline.fields.timeZone.name(), "America/Los_Angeles");
}

}  // namespace
}  // namespace tidemark::test

#include "tests/ui/review_fixture.h"
#include "ui/results/totals_chart.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;

class TwoCurrencies : public ReviewTest {
 protected:
  void SetUp() override {
    const auto of = [](const char* region, const char* currency, int amount) {
      return fmt::format(R"("region":"{}","currency":"{}","amount":{})", region, currency, amount);
    };
    receive({{"night", 1, "02T03:10", "02T03:10", of("eu", "EUR", 10)},
             {"eu", 10, "02T10:10", "02T10:10", of("eu", "EUR", 10)},
             {"us", 5, "02T11:10", "02T11:10", of("us", "EUR", 20)},
             {"yen", 2, "02T11:10", "02T11:10", of("eu", "JPY", 700)},
             {"today", 1, "03T09:30", "03T09:30", of("eu", "EUR", 1)},
             {"late", 1, "02T10:20", "03T09:31", of("eu", "EUR", 50)},
             {"late-yen", 1, "02T11:20", "03T09:31", of("eu", "JPY", 140)},
             {"old", 1, "02T03:20", "03T09:31", of("eu", "EUR", 30)},
             {"old-yen", 1, "02T03:20", "03T09:31", of("eu", "JPY", 9)}},
            {R"(fields.keys=["region","currency"])", "measures.largest=max(amount)"});
  }

  bool chartHas(const std::string& csv) {
    return eventually([&] {
      return console().findChild<ui::TotalsChart*>()->data().toCsv().find(csv) != std::string::npos;
    });
  }
};

TEST_F(TwoCurrencies, APreviewAndTheProposalsGiveEachByItself) {
  click("Quarantine");
  click("Review all");
  EXPECT_TRUE(says("+50.00 EUR\n+140.00 JPY"));
  EXPECT_TRUE(says("+50.0%\n+10.0%"));
  clickRow("Windows before and after", 0);
  EXPECT_THAT(rowsOf("Windows before and after", 4, {0, 3}),
              ElementsAre("2 Mar 10:00 | 150.00 EUR", "eu / EUR | 150.00 EUR",
                          "    largest | 50.00", "2 Mar 11:00 | 1,540.00 JPY"));
  console().navigate(ui::PageId::Approvals);
  EXPECT_THAT(rowsOf("Proposals", 2, {5, 7}),
              ElementsAre("+30.00 EUR | 10.00 → 30.00", testing::StartsWith("+9.00 JPY")));
}

TEST_F(TwoCurrencies, TheChartAndReconciliationShowOneAtATime) {
  console().navigate(ui::PageId::Windows);
  choose("Event time", "Yesterday");
  EXPECT_TRUE(chartHas("Final (amount EUR)"));
  choose("Unit", "JPY");
  EXPECT_TRUE(chartHas("12:00:00.000Z,1400.00"));
  choose("Measure", "largest");
  EXPECT_TRUE(chartHas("12:00:00.000Z,700.00"));
  EXPECT_TRUE(
      says("Published is 80.00 EUR (27.6%) below and 149.00 JPY (9.62%) below the batch total."));
  choose("Unit to reconcile", "JPY");
  EXPECT_EQ(rowsOf("Shares of the batch total", 4, {2}).front(), "1,400.00 JPY");
}

TEST_F(TwoCurrencies, WindowsRollUpInTheChosenZone) {
  console().navigate(ui::PageId::Windows);
  choose("Event time", "Yesterday");
  choose("Roll up", "By day");
  choose("Group by", "Keys together");
  EXPECT_THAT(rowsOf("Roll-ups", 2, {1, 3, 4, 6}),
              testing::UnorderedElementsAre("EUR | 210.00 EUR | 20.00 | 80.00 EUR",
                                            "JPY | 1,400.00 JPY | 700.00 | 149.00 JPY"));
  session().setZone(TimeZone::named("America/New_York").value());
  EXPECT_TRUE(says("in America/New_York time"));
  EXPECT_TRUE(
      eventually([&] { return table("Roll-ups")->model()->index(1, 3).data() == "200.00 EUR"; }));
}

}  // namespace
}  // namespace tidemark::test

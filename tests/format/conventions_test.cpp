#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/format/values.h"
#include "tests/support/input/reading.h"
#include "tests/support/property.h"

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Texts = std::vector<std::string>;

std::string withTimes(const Texts& times) {
  std::string table = kHeader;
  for (const std::string& time : times) table += fmt::format("a,{},acme,eu,1\n", time);
  return table;
}

std::string withAmounts(const Texts& amounts, char separator = ',') {
  std::string table = replaced(kHeader, ',', {&separator, 1});
  for (const std::string& amount : amounts)
    table += fmt::format("a{0}1{0}b{0}c{0}\"{1}\"\n", separator, amount);
  return table;
}

Texts daysRead(const std::vector<Seen>& records) {
  Texts days;
  for (const Seen& seen : records)
    days.push_back(seen.time ? formatIso(*seen.time).substr(0, 10) : seen.cause);
  return days;
}

Texts amountsRead(const Texts& amounts, char separator = ',') {
  Texts read;
  for (const Seen& seen : Reading().run(withAmounts(amounts, separator)))
    read.push_back(seen.amount);
  return read;
}

TEST(Conventions, OneDateAnywhereInTheFileDecidesForAll) {
  Texts times(30'000, "03/04/2020 10:00");
  times.emplace_back("13/04/2020 10:00");
  EXPECT_EQ(daysRead(Reading().run(withTimes(times))).front(), "2020-04-03");
  Reading reading;
  EXPECT_THAT(daysRead(reading.run(withTimes({"3/4/2020", "3/13/2020"}))),
              ElementsAre("2020-03-04", "2020-03-13"));
  EXPECT_THAT(reading.notices,
              ElementsAre(HasSubstr(R"(month first, going by "3/13/2020" (line 3))")));
}

TEST(Conventions, DatesThatCouldBeEitherStopTheRunAndOfferBoth) {
  const std::string table = withTimes({"03/04/2020 10:00", "04/04/2020 10:00"});
  EXPECT_THAT(
      Reading().refusal(table),
      AllOf(HasSubstr("Day first: 03 April 2020\n  --set 'fields.time_format=%d/%m/%Y %H:%M'"),
            HasSubstr("Month first: 04 March 2020")));
  EXPECT_THAT(daysRead(Reading({"fields.time_format=%m/%d/%Y %H:%M"}).run(table)),
              ElementsAre("2020-03-04", "2020-04-04"));
  EXPECT_THAT(Reading().refusal(withTimes({"13/04/2020", "04/14/2020"})),
              HasSubstr("but the month in"));
}

TEST(Conventions, ASlipCostsOnlyItself) {
  Texts times(30, "13/04/2020");
  times.emplace_back("04/14/2020");
  EXPECT_THAT(daysRead(Reading().run(withTimes(times))).back(),
              HasSubstr("another order than the rest"));
  EXPECT_THAT(daysRead(Reading().run(withTimes({"2020-04-01", "2020-04-02", "03/04/2020"}))),
              ElementsAre("2020-04-01", "2020-04-02", HasSubstr("needs fields.time_format")));
  EXPECT_THAT(amountsRead({"1.50", "2.25", "3,10"}), ElementsAre("1.50", "2.25", ""));
}

TEST(Conventions, WhatIsAppendedIsReadAsTheStartWas) {
  Reading reading;
  reading.run(withTimes({"30/03/2020"}));
  EXPECT_THAT(daysRead(reading.run(withTimes({"30/03/2020", "01/04/2020"}))),
              ElementsAre("2020-04-01"));
}

TEST(Conventions, NumbersThatLookLikeDatesAreNotTakenForEpochs) {
  EXPECT_THAT(Reading().refusal(withTimes({"46083.5", "46084"})), HasSubstr("time_format=excel"));
  EXPECT_THAT(Reading().refusal(withTimes({"20260302", "20260303"})),
              HasSubstr("time_format=%Y%m%d'"));
  EXPECT_EQ(Reading().refusal(withTimes({"0", "100", "46084"})), "");
}

TEST(Conventions, OneAmountDecidesTheDecimalMarkForAll) {
  EXPECT_THAT(amountsRead({"1.234", "7", "0,5"}), ElementsAre("1234.00", "7.00", "0.50"));
  EXPECT_THAT(amountsRead({"1,234", "7", "0.5"}), ElementsAre("1234.00", "7.00", "0.50"));
  EXPECT_THAT(amountsRead({"1,234", "1,234,567"}), ElementsAre("1234.00", "1234567.00"));
  EXPECT_THAT(amountsRead({"1.234", "7"}), ElementsAre("1.234", "7.00"));
}

TEST(Conventions, AmountsThatCouldBeEitherStopTheRunAndOfferBoth) {
  EXPECT_THAT(Reading().refusal(withAmounts({"7", "1,234"})),
              AllOf(HasSubstr("Decimal point: 1234.00\n  --set fields.decimal=."),
                    HasSubstr("Decimal comma: 1.234\n  --set fields.decimal=,")));
  EXPECT_THAT(Reading().refusal(withAmounts({"1.234"}, ';')), HasSubstr("fields.decimal"));
  EXPECT_THAT(Reading().refusal(withAmounts({"1.234 €"})), HasSubstr("fields.decimal"));
  EXPECT_THAT(Reading().refusal(withAmounts({"1.234", "1,5", "2.5"})), HasSubstr("both marks"));
}

TEST(Conventions, BesideAnyDottedDateAPointMayPartThousands) {
  const auto dated = [](const char* date) {
    return fmt::format("{}a,{},b,c,1.234\n", kHeader, date);
  };
  for (const char* date : {"03.04.2026", "14.03.2026", "3.3.26 10:00"}) {
    EXPECT_THAT(Reading().refusal(dated(date)), HasSubstr("fields.decimal")) << date;
    EXPECT_THAT(Reading({"fields.time_format=%d.%m.%Y"}).refusal(dated(date)),
                HasSubstr("fields.decimal"))
        << date;
  }
  for (const char* date : {"2026.03.14", "14/03/2026", "10.5"}) {
    EXPECT_EQ(Reading().refusal(dated(date)), "") << date;
  }
}

TEST(Amounts, AreReadWithTheirSignsAndCurrencies) {
  for (const char* text : {"-1,234.50", "($1,234.50)", "$(1,234.5)", "-$1234.5", "$ -1 234.50",
                           "1234.50-", "−1\u202F234.5 €", "CHF -1'234.50", "-1.2345E+3 EUR"}) {
    EXPECT_EQ(amountWith(DecimalMark::Point, text), Decimal::parse("-1234.5")) << text;
  }
  EXPECT_EQ(amountWith(DecimalMark::Point, "₹12,34,567"), Decimal::parse("1234567"));
  EXPECT_EQ(amountWith(DecimalMark::Point, "Rs.500"), Decimal::parse("500"));
}

TEST(Amounts, ADashInPlaceOfTheCentsIsNoSign) {
  EXPECT_THAT(amountsRead({"CHF 1'234.-", "Fr. 5.–", "5.--", "-5.-", "5.00-"}),
              ElementsAre("1234.00", "5.00", "5.00", "-5.00", "-5.00"));
  EXPECT_THAT(amountsRead({"5 kr.-"}), ElementsAre("-5.00"));
  EXPECT_THAT(amountsRead({"kr 100,-", "1.200,- kr", "(7,-)", "7,50-"}),
              ElementsAre("100.00", "1200.00", "-7.00", "-7.50"));
}

TEST(Amounts, AreNeverReadInPart) {
  for (const char* text : {"",         "$",         "-",   "5K",    "5 CR", "5%",     "about 5",
                           "--5",      "(-5)",      "(5",  "$5 €",  "1,23", "1,2345", "0,123",
                           "1234,567", "1,234 567", "1 2", "1.2.3", "5-3",  "1e",     "1,000,00"}) {
    EXPECT_EQ(amountWith(DecimalMark::Point, text), std::nullopt) << text;
  }
}

TEST(Amounts, SurviveBeingWrittenWithEitherMark) {
  checkProperty(300, [] {
    const Decimal amount =
        Decimal::fromBillionths(Int128{anyIn(-10'000'000'000'000, 10'000'000'000'000)} * 100'000);
    const std::string written = describeAmount(amount);
    RC_ASSERT(amountWith(DecimalMark::Point, "$" + written) == amount);
    for (const char* grouping : {".", " ", "\u00A0", ""}) {
      const std::string european =
          replaced(replaced(replaced(written, ',', "_"), '.', ","), '_', grouping);
      RC_ASSERT(amountWith(DecimalMark::Comma, european + " €") == amount);
    }
  });
}

TEST(Conventions, NumbersThatMayBeDatesStopTheRunAndOfferEachReading) {
  EXPECT_THAT(Reading().refusal(withTimes({"20514", "20515"})),
              AllOf(HasSubstr("time_format=days"), HasSubstr("time_format=excel"),
                    HasSubstr("time_format=s")));
  EXPECT_THAT(Reading().refusal(withTimes({"260314", "260315"})), HasSubstr("%y%m%d"));
  EXPECT_THAT(
      Reading().refusal(
          R"({"event_id":"a","event_time":2026031410,"tenant":"a","region":"b","amount":1})"),
      HasSubstr("%Y%m%d%H"));
  EXPECT_THAT(daysRead(Reading({"fields.time_format=days"}).run(withTimes({"20514"}))),
              ElementsAre("2026-03-02"));
}

TEST(Conventions, ThoseOfAStoreHoldForALaterFileThatShowsNone) {
  Reading reading;
  reading.run(withTimes({"13/04/2020"}));
  EXPECT_THAT(daysRead(reading.run(withTimes({"05/06/2020"}))), ElementsAre("2020-06-05"));
  reading.run(withAmounts({"1,5"}, ';'));
  EXPECT_EQ(reading.run(withAmounts({"1.234"}, ';')).at(0).amount, "1234.00");
}

TEST(Conventions, AmountsThatRoundingWouldRuinAreRefused) {
  EXPECT_THAT(Reading().refusal(withAmounts({"4e-10", "0.0000000012", "3e-10"})),
              HasSubstr("9 places"));
  EXPECT_EQ(Reading().refusal(withAmounts({"0.30000000000000004", "0.1234567891234"})), "");
}

TEST(Conventions, ALocalTimeThatOccursTwiceGoesByItsNeighbours) {
  Texts read;
  for (const Seen& seen :
       Reading({"fields.time_zone=Europe/Paris"})
           .run(withTimes({"2025-10-26 01:50", "2025-10-26 02:10", "2025-10-26 02:35",
                           "2025-10-26 02:55", "2025-10-26 02:05", "2025-10-26 02:30",
                           "2025-10-26 03:00"}))) {
    read.push_back(formatIso(*seen.time).substr(11, 5));
  }
  EXPECT_THAT(read, ElementsAre("23:50", "00:10", "00:35", "00:55", "01:05", "01:30", "02:00"));
}

TEST(Conventions, ALocalTimeThatOccursTwiceGoesByItsArrival) {
  const std::vector<Seen> read = Reading({"fields.time_zone=Europe/Paris"})
                                     .run(
                                         "event_id,event_time,arrival_time,tenant,region,amount\n"
                                         "a,2025-10-26 02:30,2025-10-26T00:31:00Z,acme,eu,1\n"
                                         "b,2025-10-26 02:30,2025-10-26T01:31:00Z,acme,eu,1\n");
  EXPECT_EQ(formatIso(*read.at(0).time), "2025-10-26T00:30:00.000Z");
  EXPECT_EQ(formatIso(*read.at(1).time), "2025-10-26T01:30:00.000Z");
}

}  // namespace
}  // namespace tidemark::test

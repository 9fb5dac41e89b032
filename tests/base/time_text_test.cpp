#include "engine/base/time_text.h"

#include "tests/support/property.h"

namespace tidemark::test {
namespace {

constexpr Time kOneOClock = fromMillis(1'773'493'200'000);  // Saturday, 2026-03-14T13:00:00Z

TEST(WrittenTime, ReadsWhatProgramsAndPeopleWrite) {
  for (const char* text : {"2026/03/14 13:00",
                           "2026.3.14 13:00:00",
                           "20260314T130000Z",
                           "2026-03-14 14:00:00 +0100 CET",
                           "2026-03-14 14:00:00 Europe/Paris",
                           "2026-03-14T14:00[Europe/Paris]",
                           "2026-03-14 18:30 UTC+5:30",
                           "2026-03-14 1:00 PM",
                           "Sat, 14 Mar 2026 13:00:00 GMT",
                           "14 Mar 2026 07:00 CST",
                           "14/Mar/2026:08:00:00 -0500",
                           "14-MAR-26 01.00.00.000000 PM",
                           "Sat Mar 14 13:00:00 2026",
                           "Sat Mar 14 09:00:00 EDT 2026",
                           "Sat Mar 14 2026 14:00:00 GMT+0100 (Central European Standard Time)",
                           "Saturday, March 14th, 2026 at 1:00 p.m.",
                           "Mar 14, 2026, 1:00:00\u202FPM",
                           "14.03.2026 13:00",
                           "14. 3. 2026 13:00",
                           "2026-03-14 13:00:00 +0000 UTC m=+12.0",
                           "2026-03-14 16:00:00 +0300 +03",
                           "2026-03-14T12:00[Etc/GMT+1]",
                           "2026-03-15 02:00 NZDT",
                           "[2026,3,14,13,0]",
                           "2026-03-14T24:00:00+11:00",
                           "2026-03-14T13.25+00:15",
                           "/Date(1773493200000+0100)/"}) {
    EXPECT_EQ(parseWrittenTime(text, {}, DateOrder::Unknown), kOneOClock) << text;
  }
}

TEST(WrittenTime, RefusesWhatCouldMeanSomethingElse) {
  for (const char* text :
       {"26-03-14 13:00", "2026-03-14 13:00 IST", "2026-03-14 13:00 CST", "2026-03-14 13:00 PM",
        "2026-03-14 13:00 Mars/Olympus", "14 Mar", "Mar 14", "Mar 14 13:00:00", "14/03/202",
        "14/03-2026", "20260314", "13:00", "2026-03-14 13:00 UTC tomorrow", "31 Feb 2026",
        "14 Marx 2026"}) {
    EXPECT_EQ(parseWrittenTime(text, {}, DateOrder::DayFirst), std::nullopt) << text;
  }
}

TEST(WrittenTime, NoByteOfTheUsualSpellingGoesUnchecked) {
  for (const std::string usual : {"2026-03-14T13:00:00Z", "2026-03-14T13:00:00.000Z"}) {
    EXPECT_EQ(parseIso(usual), kOneOClock);
    for (std::size_t at = 0; at < usual.size(); ++at) {
      for (const char wrong : {';', '!', '\xB0'}) {
        std::string text = usual;
        text[at] = wrong;
        EXPECT_EQ(parseWrittenTime(text, {}, DateOrder::Unknown), std::nullopt) << text;
      }
    }
  }
}

TEST(WrittenTime, DayAndMonthFollowTheOrderThatIsGiven) {
  const auto read = [](const char* text, DateOrder order) {
    const std::optional<Time> time = parseWrittenTime(text, {}, order);
    return time ? formatIso(*time).substr(0, 13) : "";
  };
  EXPECT_EQ(read("03/04/2026 12:10 AM", DateOrder::DayFirst), "2026-04-03T00");
  EXPECT_EQ(read("3/4/26 12:10 PM", DateOrder::MonthFirst), "2026-03-04T12");
  EXPECT_EQ(read("03/04/2026", DateOrder::Unknown), "");
  EXPECT_EQ(read("03/03/2026", DateOrder::Unknown), "2026-03-03T00");
  EXPECT_EQ(read("14/03/2026", DateOrder::MonthFirst), "");
}

TEST(WrittenTime, EverySpellingGivesTheTimeThatWasWritten) {
  const TimeZone kolkata = TimeZone::named("Asia/Kolkata").value();
  checkProperty(200, [&] {
    const Time time = fromMillis(anyIn(0, 3'000'000'000) * 1000);
    for (const char* pattern : {"%Y-%m-%dT%H:%M:%S%Ez", "%Y%m%dT%H%M%S%z", "%d/%m/%y %H:%M:%S",
                                "%a, %d %b %Y %T %z", "%B %e, %Y %I:%M:%S %p", "%a %b %e %T %Y"}) {
      RC_ASSERT(parseWrittenTime(kolkata.format(pattern, time), kolkata, DateOrder::DayFirst) ==
                time);
    }
  });
}

}  // namespace
}  // namespace tidemark::test

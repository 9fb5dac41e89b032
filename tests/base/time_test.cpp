#include "engine/base/time.h"

#include <gmock/gmock.h>

#include "tests/support/property.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

constexpr Time kTenOClock = fromMillis(1'772'445'600'000);  // 2026-03-02T10:00:00Z

TEST(Time, ReadsTheSpellingsOfIso8601) {
  for (const char* text :
       {"2026-03-02T10:00:00Z", "2026-03-02T10:00:00.000Z", "2026-03-02 10:00", "2026-3-2t10:00z",
        "2026-03-02T11:00:00+01:00", "2026-03-02T4:30:00-0530", "2026-03-02T12:00+02",
        "2026-03-02 10:00:00 UTC", "2026-03-02T11:00+01:00[Europe/Paris]"}) {
    EXPECT_EQ(parseIso(text), kTenOClock) << text;
  }
  EXPECT_EQ(parseIso("2026-03-02"), kTenOClock - 10h);
}

TEST(Time, RefusesWhatIsNoTime) {
  for (const char* text : {"", "2026-02-30T10:00Z", "2026-13-01", "2026-03-02T24:01Z",
                           "2026-03-02T10:61Z", "2026-03-02T10:00:00.Z", "2026-03-02T10:00Zebra",
                           "2026-03-02T10:00+25:00", "0000-01-01", "02/03/2026"}) {
    EXPECT_EQ(parseIso(text), std::nullopt) << text;
  }
}

TEST(Time, RoundsFractionsDownOnBothSidesOf1970) {
  EXPECT_EQ(parseIso("2026-03-02T10:00:00.999999999Z"), kTenOClock + 999ms);
  EXPECT_EQ(parseIso("1969-12-31T23:59:59.9999Z"), fromMillis(-1));
  EXPECT_EQ(parseEpoch("-0.0001", EpochUnit::Seconds), fromMillis(-1));
  EXPECT_EQ(parseEpoch("1.9999", EpochUnit::Seconds), fromMillis(1999));
}

TEST(Time, AnEpochNumbersUnitFollowsFromItsSize) {
  for (const char* text :
       {"1772445600", "1772445600000", "1772445600000000", "1772445600000000999", "1.7724456e9"}) {
    EXPECT_EQ(parseEpoch(text, EpochUnit::BySize), kTenOClock) << text;
  }
  EXPECT_EQ(parseEpoch("99999999999", EpochUnit::BySize), fromMillis(99'999'999'999'000));
  EXPECT_EQ(parseEpoch("100000000000", EpochUnit::BySize), fromMillis(100'000'000'000));
  EXPECT_EQ(parseEpoch("5", EpochUnit::Millis), fromMillis(5));
  EXPECT_EQ(parseEpoch("1e28", EpochUnit::BySize), std::nullopt);
}

TEST(Time, EveryReadableTimeSurvivesBeingWritten) {
  checkProperty(1000, [] {
    const Time time = fromMillis(anyIn(-62'135'596'800'000, 253'402'300'800'000));
    RC_ASSERT(parseIso(formatIso(time)) == time);
  });
}

TEST(Time, AligningGivesTheMultipleAtOrBefore) {
  checkProperty(1000, [] {
    const Time time = fromMillis(anyIn(-1'000'000, 1'000'000));
    const Duration step(anyIn(1, 5000));
    const Time aligned = alignDown(time, step);
    RC_ASSERT(toMillis(aligned) % step.count() == 0);
    RC_ASSERT((TimeRange{aligned, aligned + step}.contains(time)));
  });
}

TEST(TimeZone, AppliesOnlyToTimesWithoutAnOffset) {
  const TimeZone paris = TimeZone::named("Europe/Paris").value();
  EXPECT_EQ(parseIso("2026-03-02 11:00", paris), kTenOClock);
  EXPECT_EQ(parseIso("2026-03-02T10:00Z", paris), kTenOClock);
  EXPECT_EQ(paris.parse("%d/%m/%Y %H:%M", "02/03/2026 11:00"), kTenOClock);
  EXPECT_EQ(paris.format("%H:%M %Z", kTenOClock), "11:00 CET");
}

TEST(TimeZone, ASkippedOrRepeatedHourTakesTheOffsetFromBefore) {
  const TimeZone paris = TimeZone::named("Europe/Paris").value();
  EXPECT_EQ(parseIso("2026-03-29 02:30", paris), parseIso("2026-03-29T01:30Z"));
  EXPECT_EQ(parseIso("2026-10-25 02:30", paris), parseIso("2026-10-25T00:30Z"));
  EXPECT_EQ(parseIso("2050-07-01 12:00", paris), parseIso("2050-07-01T10:00Z"));
}

TEST(TimeZone, RefusesNamesThatDependOnTheMachine) {
  for (const char* name :
       {"", "localtime", "./localtime", "libc:localtime", "/etc/localtime", "Mars/Olympus"}) {
    EXPECT_FALSE(TimeZone::named(name)) << name;
  }
}

TEST(Duration, IsReadAndWrittenAsInAPipelineFile) {
  EXPECT_EQ(parseDuration("1h30m"), 90min);
  EXPECT_EQ(parseDuration("250ms"), 250ms);
  EXPECT_EQ(formatDuration(24h), "24h");
  EXPECT_EQ(formatDuration(7 * 24h), "7d");
  for (const char* text : {"", "5", "m", "-5m", "1.5h", "5 m", "5min", "99999999999999999999d"}) {
    EXPECT_EQ(parseDuration(text), std::nullopt) << text;
  }
  checkProperty(500, [] {
    const Duration duration(anyIn(0, 10'000'000'000));
    RC_ASSERT(parseDuration(formatDuration(duration)) == duration);
  });
}

}  // namespace
}  // namespace tidemark::test

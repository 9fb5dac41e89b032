#include "engine/base/text.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "engine/base/text_search.h"
#include "tests/support/property.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

TEST(Text, GroupsDigits) {
  EXPECT_EQ(describeCount(999), "999");
  EXPECT_EQ(describeCount(-123'456), "-123,456");
  EXPECT_EQ(describeAmount(*Decimal::parse("1234567.12345")), "1,234,567.12345");
  EXPECT_EQ(describeAmountChange(*Decimal::parse("501.85")), "+501.85");
  EXPECT_EQ(describeCountChange(0), "0");
  EXPECT_EQ(countOf(1, "entry", "entries"), "1 entry");
  EXPECT_EQ(countOf(1634, "window"), "1,634 windows");
}

TEST(Text, IsFoundWhereTheStandardLibraryFindsIt) {
  checkProperty(500, [] {
    const auto letters = rc::gen::container<std::string>(rc::gen::element('a', 'b', '\xE9'));
    const std::string text = *letters;
    const std::string wanted = *rc::gen::resize(5, letters);
    const auto from = *rc::gen::inRange<std::size_t>(0, text.size() + 2);
    RC_ASSERT(findText(text, wanted, from) == text.find(wanted, from));
  });
}

TEST(Text, RoundingNeverReachesTheNextUnit) {
  EXPECT_EQ(describeDuration(1200ms), "1.2 s");
  EXPECT_EQ(describeDuration(59'900ms), "1 min");
  EXPECT_EQ(describeDuration(59min + 50s), "1 h");
  EXPECT_EQ(describeDuration(125min), "2 h 05 min");
  EXPECT_EQ(describeDuration(-75h), "-3 d 3 h");
  EXPECT_EQ(describeBytes(999'999), "1 MB");
  EXPECT_EQ(describeBytes(135'000'000), "135 MB");
}

TEST(Text, OnlyNothingIsNoneAndOnlyEverythingIsAll) {
  EXPECT_EQ(describeRatio(0), "0%");
  EXPECT_EQ(describeRatio(1e-9), "<0.01%");
  EXPECT_EQ(describeRatio(0.0015), "0.15%");
  EXPECT_EQ(describeRatio(0.99999), ">99.9%");
}

TEST(Text, TimesShowMillisecondsOnlyIfTheyHaveAny) {
  EXPECT_EQ(describeTime(fromMillis(0)), "1970-01-01 00:00:00");
  EXPECT_EQ(describeTime(fromMillis(50)), "1970-01-01 00:00:00.050");
}

TEST(Text, PrintableEscapesWhatATerminalWouldActOn) {
  EXPECT_EQ(printable("a\nb\t\x1b[2J\xff"), R"(a\nb\t\x1B[2J\xFF)");
  EXPECT_EQ(printable("\xC2\x9B"), R"(\xC2\x9B)");
  EXPECT_EQ(printable("Zürich 東京"), "Zürich 東京");
  EXPECT_EQ(printable("Zürich", 6), "Zürich");
  EXPECT_EQ(printable("Zürich", 4), "Zür…");
}

TEST(Text, Utf8MustBeWholeAndShortest) {
  EXPECT_TRUE(isUtf8("€ 𝄞"));
  for (const char* bytes : {"\x80", "\xE2\x82", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    EXPECT_FALSE(isUtf8(bytes)) << printable(bytes);
  }
}

TEST(Text, AnyBytesBecomeOneLineOfUtf8) {
  checkProperty(500, [](const std::string& bytes) {
    std::string json;
    appendJsonString(json, bytes);
    for (const std::string& text : {printable(bytes), json}) {
      RC_ASSERT(isUtf8(text));
      RC_ASSERT(std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }));
    }
    RC_ASSERT(printable(printable(bytes)) == printable(bytes));
  });
}

}  // namespace
}  // namespace tidemark::test

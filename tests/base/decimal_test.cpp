#include "engine/base/decimal.h"

#include <gmock/gmock.h>

#include "tests/support/property.h"

namespace tidemark::test {
namespace {

std::string amountFrom(std::string_view text) {
  const std::optional<Decimal> amount = Decimal::parseAmount(text);
  return amount ? amount->toString() : "unreadable";
}

Decimal anyDecimal() {
  return Decimal::fromBillionths(Int128{anyIn(INT64_MIN / 2, INT64_MAX / 2)} * anyIn(0, 1 << 30));
}

TEST(Decimal, PrintsTwoDecimalsAtLeastAndNoNeedlessZeros) {
  EXPECT_EQ(amountFrom("7"), "7.00");
  EXPECT_EQ(amountFrom("+431.2"), "431.20");
  EXPECT_EQ(amountFrom("-.125000"), "-0.125");
  EXPECT_EQ(amountFrom("-0"), "0.00");
  EXPECT_EQ(amountFrom("1.2E+3"), "1200.00");
  EXPECT_EQ(amountFrom("1e-9"), "0.000000001");
}

TEST(Decimal, RoundsTheTenthPlaceHalfToEven) {
  EXPECT_EQ(amountFrom("0.0000000005"), "0.00");
  EXPECT_EQ(amountFrom("0.0000000015"), "0.000000002");
  EXPECT_EQ(amountFrom("0.00000000050001"), "0.000000001");
  EXPECT_EQ(amountFrom("-0.0000000025"), "-0.000000002");
  EXPECT_EQ(amountFrom("9e-999999999999"), "0.00");
}

TEST(Decimal, RefusesWhatIsNoAmount) {
  for (const char* text : {"", ".", "-", "NaN", "inf", "1.2.3", "1e", "0x10", "1 ", "1e18", "-1e18",
                           "999999999999999999.9999999995", "1e999999999999"}) {
    EXPECT_EQ(amountFrom(text), "unreadable") << text;
  }
}

TEST(Decimal, SumsAreExactBeyondTheLargestAmount) {
  Decimal sum;
  for (int i = 0; i < 20; ++i) sum += *Decimal::parseAmount("999999999999999999.999999999");
  for (int i = 0; i < 10; ++i) sum += *Decimal::parseAmount("0.1");
  EXPECT_EQ(sum.toString(), "20000000000000000000.99999998");
}

TEST(Decimal, SurvivesBeingWritten) {
  checkProperty(1000, [] {
    const Decimal value = anyDecimal();
    RC_ASSERT(Decimal::parse(value.toString()) == value);
  });
}

TEST(Decimal, OrdersAndSubtractsLikeItsValue) {
  checkProperty(1000, [] {
    const Decimal a = anyDecimal();
    const Decimal b = anyDecimal();
    RC_ASSERT((a < b) == (a.billionths() < b.billionths()));
    RC_ASSERT((a + b) - b == a);
  });
}

}  // namespace
}  // namespace tidemark::test

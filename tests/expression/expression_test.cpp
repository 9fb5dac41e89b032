#include <gmock/gmock.h>

#include "engine/base/error.h"
#include "tests/expression/fixed_scope.h"

namespace tidemark::test {
namespace {

using testing::HasSubstr;

std::string valueOf(std::string_view text) try {
  return FixedScope({{"n", "12.50"},
                     {"word", " Tea "},
                     {"yes", "TRUE"},
                     {"Unit Price", "3"},
                     {"items[0].price", "4"}})
      .evaluate(text);
} catch (const std::runtime_error& error) {
  return error.what();
}

TEST(Expression, IsExact) {
  EXPECT_EQ(valueOf("0.1 + 0.2 = 0.3"), "true");
  EXPECT_EQ(valueOf("7 / 2"), "3.5");
  EXPECT_EQ(valueOf("2 / 3"), "0.666666666666666667");
  EXPECT_EQ(valueOf("999999999999999.99 * 100"), "99999999999999999");
  EXPECT_EQ(valueOf("round(2.5, 0) || round(3.5, 0) || round(-0.125, 2)"), "24-0.12");
}

TEST(Expression, ReadsTextAsWhatIsNeeded) {
  EXPECT_EQ(valueOf(R"(n * "Unit Price" + items[0].price)"), "41.5");
  EXPECT_EQ(valueOf("n = 12.5"), "true");
  EXPECT_EQ(valueOf("n = '12.5'"), "false");
  EXPECT_EQ(valueOf("yes and not absent is not null"), "true");
  EXPECT_EQ(valueOf("upper(substr(trim(word), 2, 2)) || 'it''s'"), "EAit's");
  EXPECT_EQ(valueOf("word LIKE '%tea%'"), "false");
}

TEST(Expression, StopsEarlyAndOtherwiseHasNoValueForWhatIsNoNumber) {
  EXPECT_EQ(valueOf("false AND word > 1"), "false");
  EXPECT_EQ(valueOf("coalesce(n, 1 / 0)"), "12.50");
  EXPECT_EQ(valueOf("CASE WHEN true THEN 1 ELSE 1 / 0 END"), "1");
  EXPECT_THAT(valueOf("word + 1"), HasSubstr("number"));
  EXPECT_THAT(valueOf("n / 0"), HasSubstr("zero"));
  EXPECT_THROW(FixedScope().evaluate("1e20 * 1e20"), EvaluationFault);
}

TEST(Expression, AMistakeIsPointedAt) {
  EXPECT_THAT(valueOf("n = 1 AND AND yes"), HasSubstr("at character 11: n = 1 AND ‹here›AND yes"));
  EXPECT_THAT(valueOf("1 + sqrt(n)"), HasSubstr("1 + ‹here›sqrt(n)"));
  for (const char* text :
       {"", "(1", "'open", "1 1", "lower()", "n IN ()", "CASE WHEN yes THEN 1", "max(n)"})
    EXPECT_THROW(std::ignore = parseExpression(text), UsageError) << text;
  for (const char* text : {"n", "sum(*)", "max(n) + 1", "sum(distinct n)", "count(*) FILTER (yes)"})
    EXPECT_THROW(std::ignore = parseAggregation(text), UsageError) << text;
}

TEST(Expression, HasLimits) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '(') + '1' + std::string(depth, ')');
  };
  EXPECT_EQ(valueOf(nested(90)), "1");
  EXPECT_THAT(valueOf(nested(4000)), HasSubstr("100"));
  EXPECT_THAT(valueOf("'" + std::string(10'000, 'x') + "'"), HasSubstr("10,000"));
}

TEST(Expression, AnyNameAndTextCanBeSpelled) {
  for (const std::string name :
       {"a", "a.b[2]", "Unit Price", "and", "say \"hi\"", "9lives", "größe"})
    EXPECT_EQ(
        FixedScope({{name, "x"}}).evaluate(spellField(name) + " || " + spellText(name + '\'')),
        'x' + name + '\'');
}

}  // namespace
}  // namespace tidemark::test

#include "engine/domain/key.h"

#include <gmock/gmock.h>

#include "tests/support/property.h"

namespace tidemark::test {
namespace {

TEST(Key, IsAJsonArray) {
  EXPECT_EQ(makeKey({"acme", "e\"u"}), R"(["acme","e\"u"])");
  EXPECT_EQ(makeKey({}), "[]");
  EXPECT_NE(makeKey({"a\",\"b"}), makeKey({"a", "b"}));
}

TEST(Key, GivesBackItsParts) {
  const std::vector<std::string> pieces{"a", "\"", "\\", "u", "0", ",", "]", "\n", "é", {'\0'}};
  checkProperty(500, [&] {
    auto parts = std::vector<std::string>(*rc::gen::inRange(0, 4));
    for (std::string& part : parts) {
      for (int left = *rc::gen::inRange(0, 12); left > 0; --left) {
        part += *rc::gen::elementOf(pieces);
      }
    }
    RC_ASSERT(keyParts(makeKey(parts)) == parts);
  });
}

TEST(Key, IsDescribedForPeople) {
  EXPECT_EQ(describeKey(makeKey({"acme", ""})), "acme / (empty)");
  EXPECT_EQ(describeKey(makeKey({"a\nb"})), "a\\nb");
  EXPECT_EQ(describeKey(makeKey({})), "all");
}

}  // namespace
}  // namespace tidemark::test

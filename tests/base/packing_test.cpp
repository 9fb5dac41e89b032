#include "engine/base/packing.h"

#include <gmock/gmock.h>

#include "engine/base/error.h"
#include "engine/domain/revision.h"
#include "tests/support/property.h"

namespace tidemark::test {
namespace {

struct OlderState {
  std::int64_t number = 0;

  static auto packed(auto& self) { return std::tie(self.number); }
};

struct NewerState {
  std::int64_t number = 0;
  std::vector<std::string> texts;
  std::optional<Time> time;
  Totals totals;
  RevisionKind kind = RevisionKind::Final;

  bool operator==(const NewerState&) const = default;
  static auto packed(auto& self) {
    return std::tie(self.number, self.texts, self.time, self.totals, self.kind);
  }
};

NewerState anyState() {
  const auto number = rc::gen::arbitrary<std::int64_t>();
  NewerState state{.number = *number,
                   .texts = *rc::gen::resize(8, rc::gen::arbitrary<std::vector<std::string>>()),
                   .totals = {*number, Decimal::fromBillionths(Int128{*number} * *number)},
                   .kind = static_cast<RevisionKind>(anyIn(0, std::ssize(kNames<RevisionKind>)))};
  if (anyIn(0, 2) == 0) state.time = fromMillis(*number);
  return state;
}

// Stores hold these bytes, so they can never change.
TEST(Packing, KeepsItsFormat) {
  EXPECT_EQ(pack(OlderState{-65}), "\x01\x81\x01");
  EXPECT_EQ(pack(std::vector<std::string>{"a", "bc"}), "\2\1a\2bc");
}

TEST(Packing, GivesBackWhatWasPacked) {
  EXPECT_EQ(unpack<std::int64_t>(pack(INT64_MIN)), INT64_MIN);
  EXPECT_EQ(unpack<std::uint64_t>(pack(UINT64_MAX)), UINT64_MAX);
  checkProperty(300, [] {
    const NewerState state = anyState();
    RC_ASSERT(unpack<NewerState>(pack(state)) == state);
  });
}

TEST(Packing, OlderDataLeavesNewMembersAtTheirDefaults) {
  EXPECT_EQ(unpack<NewerState>(pack(OlderState{7})), NewerState{.number = 7});
}

TEST(Packing, NewerDataIsRefused) {
  EXPECT_THROW(std::ignore = unpack<OlderState>(pack(NewerState())), Error);
}

TEST(Packing, BytesThatAreCutShortAreRefused) {
  checkProperty(300, [] {
    const std::string bytes = pack(anyState());
    const std::string cut = bytes.substr(0, anyIn(0, std::ssize(bytes)));
    RC_ASSERT_THROWS_AS(std::ignore = unpack<NewerState>(cut), Error);
  });
}

}  // namespace
}  // namespace tidemark::test

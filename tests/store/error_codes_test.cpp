#include <gmock/gmock.h>

#include "engine/base/check.h"
#include "engine/runtime/local_client.h"
#include "tests/store/story.h"

namespace tidemark::test {
namespace {

template <class Call>
std::optional<ErrorCode> codeOf(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.code();
  }
  return std::nullopt;
}

TEST(ErrorCodes, TellAProgramWhatWentWrongWithoutItsMessage) {
  const Scratch folder;
  const std::filesystem::path store = folder.path("orders.db");
  EXPECT_EQ(codeOf([&] { return LocalClient(store).status(); }), ErrorCode::NotFound);
  runLines(store, storyInput(100));
  const LocalClient client(store);
  EXPECT_EQ(codeOf([&] { return client.entry(1'000'000); }), ErrorCode::NotFound);
  EXPECT_EQ(codeOf([&] { client.decide({.action = Action::Reject}); }), ErrorCode::Usage);
  const AuditId rejected = client.decide({.action = Action::Reject, .why = "noise"}).id;
  const Decision undo{.action = Action::Undo, .undoes = rejected, .why = "it was not"};
  client.decide(undo);
  EXPECT_EQ(codeOf([&] { client.decide(undo); }), ErrorCode::Refused);
  EXPECT_EQ(codeOf([] { checkInvariant(false, "a claim"); }), ErrorCode::Internal);
}

}  // namespace
}  // namespace tidemark::test

#include <fmt/core.h>

#include "tests/engine/matchers.h"

namespace tidemark::test {
namespace {

std::vector<EntryId> entriesWithText(Driver& run, const std::string& text) {
  std::vector<EntryId> ids;
  run.client().entries({.text = text}, {}, {},
                       [&](const Entry& entry) { ids.push_back(entry.id); });
  EXPECT_EQ(run.client().countEntries({.text = text}), std::ssize(ids));
  return ids;
}

TEST(TextFilter, NeverMatchesAcrossTwoPayloads) {
  Driver run;
  for (const char* line : {"xab", "cdx", "abcd abcd", "bc"}) run.receiveLine(line);
  EXPECT_THAT(entriesWithText(run, "bc"), ElementsAre(3, 4));
  EXPECT_THAT(entriesWithText(run, "x"), ElementsAre(1, 2));
  EXPECT_THAT(entriesWithText(run, "xx"), IsEmpty());
}

TEST(TextFilter, FindsFewOrManyAndThoseThatCameSinceTheLastSearch) {
  Driver run;
  run.reach("11:00");
  for (int number = 1; number <= 300; ++number) run.send({fmt::format("n{}.", number), "10:00"});
  run.ingest();
  EXPECT_THAT(entriesWithText(run, "n2"), testing::SizeIs(111));
  EXPECT_THAT(entriesWithText(run, "n217."), ElementsAre(217));
  run.receiveLine("n217.");
  EXPECT_THAT(entriesWithText(run, "n217."), ElementsAre(217, 301));
}

TEST(TextFilter, FindsAnIdThatThePayloadDoesNotSpell) {
  Driver run(Lines{R"(fields.id=["shop", "event_id"])"});
  run.reach("11:00");
  run.receive({"x", "10:00"});
  run.receiveLine("garbage");
  run.decide({.action = Action::Amend, .entries = {2}, .payload = payloadOf({"y", "10:00"})});
  EXPECT_THAT(entriesWithText(run, "a/x"), ElementsAre(1));
  EXPECT_THAT(entriesWithText(run, "a/y"), ElementsAre(2));
}

}  // namespace
}  // namespace tidemark::test

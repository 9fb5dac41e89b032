#include <fmt/core.h>

#include "engine/store/quarantine/entry_statuses.h"
#include "tests/support/engine/matchers.h"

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

// More than four blocks, of which some were decided after they were stored.
class ManyEntries : public testing::Test {
 protected:
  void SetUp() override {
    using namespace std::chrono_literals;
    run.reach("11:00");
    for (int number = 1; number <= 4 * kEntriesPerBlock + 100; ++number) {
      run.send({.id = std::to_string(number * 7919 % 10'007),
                .happened = Moment("10:00").time + number * 37 % 900 * 1s,
                .amount = number % 101 - 20,
                .key = std::string(1, static_cast<char>('a' + number % 5)),
                .kind = number % 50 == 0 ? Event::Kind::Garbage : Event::Kind::Order});
    }
    run.ingest();
    decision = run.decide({.action = Action::Reject, .filter = {.key = {{0, "b"}}}}).id;
    for (EntryId id = 1; id <= 4 * kEntriesPerBlock + 100; ++id)
      all.push_back(run.client().entry(id));
  }

  std::vector<EntryId> found(const EntryFilter& filter, Order<EntryColumn> order, Page page = {}) {
    std::vector<EntryId> ids;
    run.client().entries(filter, order, page, [&](const Entry& entry) { ids.push_back(entry.id); });
    return ids;
  }

  void expectMatches(const EntryFilter& filter, const std::function<bool(const Entry&)>& fits) {
    std::vector<EntryId> expected;
    for (const Entry& entry : all) {
      if (fits(entry)) expected.push_back(entry.id);
    }
    ASSERT_THAT(expected, testing::Not(IsEmpty()));
    EXPECT_EQ(found(filter, {}), expected);
    EXPECT_EQ(run.client().countEntries(filter), std::ssize(expected));
  }

  void expectOrder(EntryColumn column, const auto& valueOf) {
    std::vector<EntryId> expected = found({}, {});
    std::ranges::stable_sort(expected, {}, [&](EntryId id) { return valueOf(all[id - 1]); });
    for (const bool descending : {false, true}) {
      for (const std::int64_t offset : {0, 2040}) {
        EXPECT_EQ(found({}, {column, descending}, {offset, 90}),
                  std::vector(expected.begin() + offset, expected.begin() + offset + 90));
      }
      std::ranges::reverse(expected);
    }
  }

  Driver run;
  AuditId decision = 0;
  std::vector<Entry> all;
};

TEST_F(ManyEntries, AreFilteredAsTheyNowStand) {
  const TimeRange early{.to = Moment("10:02").time};
  expectMatches({.status = EntryStatus::Rejected},
                [](const Entry& entry) { return entry.key == makeKey({"b"}); });
  expectMatches({.decision = decision},
                [](const Entry& entry) { return entry.decision.has_value(); });
  expectMatches({.reasons = {Reason::Invalid}, .after = 2100},
                [](const Entry& entry) { return entry.id > 2100 && !entry.eventId; });
  expectMatches({.eventTime = early, .key = {{0, "c"}}}, [&](const Entry& entry) {
    return entry.key == makeKey({"c"}) && early.contains(*entry.eventTime);
  });
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST_F(ManyEntries, AreSortedWithThoseThatLackTheValueFirst) {
  expectOrder(EntryColumn::ById, [](const Entry& entry) { return entry.id; });
  expectOrder(EntryColumn::ByEventId, [](const Entry& entry) { return entry.eventId; });
  expectOrder(EntryColumn::ByEventTime, [](const Entry& entry) { return entry.eventTime; });
  expectOrder(EntryColumn::ByKey, [](const Entry& entry) { return entry.key; });
  expectOrder(EntryColumn::ByAmount, [](const Entry& entry) { return entry.amount; });
  expectOrder(EntryColumn::ByStatus, [](const Entry& entry) { return entry.status; });
}

}  // namespace
}  // namespace tidemark::test

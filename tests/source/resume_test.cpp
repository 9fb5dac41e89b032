#include <gmock/gmock.h>

#include "engine/base/error.h"
#include "tests/support/input/reading.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string ordersInLine(int count) {
  std::string lines;
  for (int i = 0; i < count; ++i) lines += order(std::to_string(i), i, i);
  return lines;
}

TEST(Resuming, AFileIsKnownByItsContent) {
  Reading reading;
  const std::string first = order("a", 0, 0);
  EXPECT_THAT(idsOf(reading.run(first)), ElementsAre("a"));
  EXPECT_THAT(idsOf(reading.run(order("b", 1, 1))), ElementsAre("b"));
  EXPECT_THAT(reading.run(first), IsEmpty());
  EXPECT_THAT(reading.run(gzipped(first)), IsEmpty());
  EXPECT_THAT(reading.notices, IsEmpty());
}

TEST(Resuming, FinishesWhatWasThereBeforeItReadsWhatWasAppended) {
  Reading reading;
  const std::string first = order("c", 0, 30) + order("a", 0, 10) + order("b", 0, 20);
  EXPECT_THAT(idsOf(reading.run(first, 1)), ElementsAre("a"));
  const std::string grown = first + order("e", 0, 50) + order("d", 0, 5);
  EXPECT_THAT(idsOf(reading.run(grown, 3)), ElementsAre("b", "c", "d"));
  const auto rest = reading.run(grown);
  ASSERT_THAT(idsOf(rest), ElementsAre("e"));
  EXPECT_EQ(rest[0].line, 4);
}

TEST(Resuming, KeepsTheOrderWhenThePipelineChangesMidway) {
  Reading reading;
  const std::string lines = order("c", 1, 30) + order("b", 2, 20) + order("a", 3, 10);
  EXPECT_THAT(idsOf(reading.run(lines, 1)), ElementsAre("a"));
  reading.set({R"(fields.arrival_time="")"});
  EXPECT_THAT(arrivalsOf(reading.run(lines)), ElementsAre(20, 30));
}

TEST(Resuming, AFileThatOnlyStartsTheSameIsAnotherFile) {
  Reading reading;
  reading.run(ordersInLine(100) + order("x", 200, 200));
  EXPECT_EQ(reading.run(ordersInLine(100) + order("y", 200, 200)).size(), 101);
  EXPECT_THAT(reading.notices, ElementsAre(HasSubstr("starts like orders")));
}

TEST(Resuming, AFileThatGrowsByteByByteGivesWhatTheWholeFileGives) {
  const std::string table =
      "\xEF\xBB\xBF"
      "event_id;event_time\r\na;1772445600\r\n\r\n\"b\n\"\"\";1772445601\r\nc;1772445602\r\n";
  for (const std::string& whole : {table, order("a", 0) + "junk\n" + order("b", 1)}) {
    Reading reading;
    reading.keepOpen = true;
    std::vector<Seen> records;
    for (std::size_t size = 0; size <= whole.size(); ++size) {
      for (const Seen& seen : reading.run(whole.substr(0, size))) records.push_back(seen);
    }
    EXPECT_EQ(records.size(), 3);
    EXPECT_EQ(records, Reading().run(whole));
    EXPECT_THAT(reading.notices.back(), HasSubstr("unfinished"));
  }
}

TEST(Resuming, AnUnfinishedOversizeLineIsLeftWhole) {
  Reading reading;
  reading.keepOpen = true;
  const std::string start = order("a", 0) + std::string(kMaxRecordBytes * 2, 'x');
  EXPECT_THAT(idsOf(reading.run(start)), ElementsAre("a"));
  EXPECT_THAT(idsOf(reading.run(start + "x\n" + order("b", 1))), ElementsAre("", "b"));
}

TEST(Resuming, WhatIsAppendedDuringARunWaitsForTheNext) {
  Reading reading;
  Recording recording(reading.scratch().write("orders", ordersInLine(2)), false);
  reading.scratch().write("orders", ordersInLine(3));
  std::vector<Seen> records;
  reading.apply(*reading.start(recording), records);
  EXPECT_THAT(idsOf(records), ElementsAre("0", "1"));
  EXPECT_THAT(idsOf(reading.run(ordersInLine(3))), ElementsAre("2"));
}

TEST(Resuming, AFileThatShrinksDuringARunFailsInsteadOfEnding) {
  Reading reading;
  Recording recording(reading.scratch().write("orders", ordersInLine(3)), false);
  reading.scratch().write("orders", ordersInLine(2));
  std::vector<Seen> records;
  EXPECT_THAT([&] { reading.apply(*reading.start(recording), records); },
              testing::ThrowsMessage<Error>(HasSubstr("changed while")));
}

}  // namespace
}  // namespace tidemark::test

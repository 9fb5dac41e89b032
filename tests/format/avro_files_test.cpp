#include "tests/support/input/encoding.h"
#include "tests/support/input/reading.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kSyncMarker = "0123456789abcdef";

std::string avroHeader(std::string_view codec = "null", std::string_view schema = kOrderSchema) {
  return "Obj\1" + avroLong(2) + avroBytes("avro.schema") + avroBytes(schema) +
         avroBytes("avro.codec") + avroBytes(codec) + avroLong(0) + kSyncMarker;
}

std::string avroBlock(std::int64_t count, std::string_view bytes) {
  return avroLong(count) + avroBytes(bytes) + kSyncMarker;
}

// A gzip member without its header and its trailer.
std::string deflated(std::string_view bytes) {
  const std::string member = gzipped(bytes);
  return member.substr(10, member.size() - 18);
}

TEST(AvroFiles, ARunGoesOnInsideABlock) {
  const std::string file =
      avroHeader() + avroBlock(2, avroOrder("a") + avroOrder("b")) + avroBlock(1, avroOrder("c"));
  Reading reading;
  EXPECT_THAT(idsOf(reading.run(file, 1)), ElementsAre("a"));
  EXPECT_THAT(idsOf(reading.run(file)), ElementsAre("b", "c"));
}

TEST(AvroFiles, FilesThatWereJoinedAreOne) {
  EXPECT_THAT(idsOf(Reading().run(avroHeader() + avroBlock(1, avroOrder("a")) +
                                  avroHeader("deflate") + avroBlock(1, deflated(avroOrder("b"))))),
              ElementsAre("a", "b"));
}

TEST(AvroFiles, ABlockThatCannotBeReadIsOneInvalidRecord) {
  const std::string good = avroBlock(1, deflated(avroOrder("a")));
  for (const std::string& bad :
       {avroBlock(1, "no deflate"), avroBlock(2, deflated(avroOrder("b"))),
        avroBlock(INT64_MAX, deflated("")),
        avroBlock(1, deflated(std::string(std::size_t{65} << 20, '\0')))}) {
    const std::vector<Seen> records =
        Reading().run(avroHeader("deflate").append(good).append(bad).append(good));
    ASSERT_THAT(idsOf(records), ElementsAre("a", "", "a"));
    EXPECT_THAT(records[1].cause, HasSubstr("block"));
  }
}

TEST(AvroFiles, AFileThatCannotBeFollowedIsRefusedWithTheCause) {
  const std::string file = avroHeader() + avroBlock(1, avroOrder("a"));
  EXPECT_THAT(Reading().refusal(file.substr(0, file.size() - 3)), HasSubstr("cut off"));
  EXPECT_THAT(Reading().refusal(file.substr(0, file.size() - 1) + 'x'), HasSubstr("does not end"));
  EXPECT_THAT(Reading().refusal(avroHeader("xz")), HasSubstr("xz"));
  EXPECT_THAT(Reading().refusal(avroHeader("null", "{")), HasSubstr("schema"));
}

}  // namespace
}  // namespace tidemark::test

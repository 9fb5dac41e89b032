#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>

#include "engine/base/error.h"
#include "engine/config/pipeline_file.h"
#include "tests/support/input/reading.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A named pipe that stays open until a test closes it.
class Streaming : public testing::Test {
 protected:
  void open(bool keepOpen = false) {
    const std::filesystem::path path = reading.scratch().path("pipe");
    ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
    recording.emplace(path, keepOpen);
    pipe.open(path);
  }

  void send(std::string_view bytes) { pipe << bytes << std::flush; }

  const std::vector<Seen>& receive(std::size_t total = SIZE_MAX) {
    if (!source) source = reading.start(*recording);
    reading.apply(*source, records, total);
    return records;
  }

  Reading reading;
  std::optional<Recording> recording;
  std::ofstream pipe;
  std::unique_ptr<Source> source;
  std::vector<Seen> records;
};

TEST_F(Streaming, HandsOverEachLineWithoutWaitingForMore) {
  open();
  const std::string second = order("b", 0, 10);
  send(order("a", 0, 20) + second.substr(0, 30));
  recording->checkFields(reading.pipeline(), false);
  EXPECT_THAT(idsOf(receive(1)), ElementsAre("a"));
  send(second.substr(30));
  EXPECT_THAT(arrivalsOf(receive(2)), ElementsAre(20, 10));
  while (!source->progress().caughtUp) EXPECT_FALSE(source->next(Duration(10)));
  EXPECT_FALSE(source->ended());
}

TEST_F(Streaming, APauseDecidesAJumpInTime) {
  open();
  send("event_id,event_time\na,1772445600\nb,1772454600\n");
  EXPECT_THAT(arrivalsOf(receive(2)), ElementsAre(0, 9000));
}

TEST_F(Streaming, HeartbeatsAlonePassTheCheckOfFields) {
  open();
  send("{\"heartbeat\":true,\"event_time\":1772445600}\n");
  recording->checkFields(reading.pipeline(), false);
  EXPECT_THAT(arrivalsOf(receive(1)), ElementsAre(0));
}

TEST_F(Streaming, ASilentPipeCanBeStoppedAndLosesNothing) {
  open();
  recording->checkFields(reading.pipeline(), true);
  send(order("a", 0));
  pipe.close();
  EXPECT_THAT(idsOf(receive()), ElementsAre("a"));
}

TEST_F(Streaming, ANewPipelineAppliesToWhatComesNext) {
  open();
  send(order("a", 0));
  receive(1);
  source->usePipeline(std::make_shared<VersionedPipeline>(
      VersionedPipeline{2, withOverrides({}, {"fields.amount=total"})}));
  send(order("b", 1));
  EXPECT_EQ(receive(2)[1].cause, R"(field "total" is missing)");
}

TEST_F(Streaming, CutOffGzipFailsAfterTheRecordsBeforeTheCut) {
  open();
  const std::string packed = gzipped(order("a", 0) + order("b", 1));
  send(packed.substr(0, packed.size() - 4));
  pipe.close();
  EXPECT_THAT([&] { receive(); }, testing::ThrowsMessage<Error>(HasSubstr("cut off")));
  EXPECT_THAT(idsOf(records), ElementsAre("a", "b"));
  EXPECT_FALSE(source->ended());
}

TEST_F(Streaming, KeepOpenSaysWhatItLeftUnread) {
  open(true);
  send("event_id,event_time\n\"a,1\nb,2\nc,3");
  pipe.close();
  EXPECT_THAT(idsOf(receive()), ElementsAre("", "b"));
  EXPECT_THAT(reading.notices, ElementsAre(HasSubstr("line 4 of pipe is unfinished")));
}

}  // namespace
}  // namespace tidemark::test

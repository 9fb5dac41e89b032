#include "engine/config/pipeline_file.h"

#include <gmock/gmock.h>

#include "engine/base/error.h"
#include "tests/support/property.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string refusalOf(std::string_view toml, const std::vector<std::string>& overrides = {}) {
  try {
    std::ignore = parsePipeline(toml, "p.toml", overrides);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(PipelineFile, EveryKeyIsOptional) {
  EXPECT_EQ(formatPipeline(parsePipeline("", "p.toml")), formatPipeline(Pipeline()));
}

TEST(PipelineFile, ReadsEachKindOfValue) {
  const Pipeline pipeline = parsePipeline(R"(
      name = "sales"
      source.order = "event_time"
      [fields]
      id = ["till", "receipt"]
      keys = []
      amount = ""
      schema_versions = [1, "2b"]
      time_zone = "Europe/Paris"
      [emit]
      early_every = "off"
      max_corrections = 0
      [store]
      max_state = "512MiB")",
                                          "p.toml");
  EXPECT_EQ(pipeline.name, "sales");
  EXPECT_TRUE(pipeline.source.sortByEventTime);
  EXPECT_THAT(pipeline.fields.id, ElementsAre("till", "receipt"));
  EXPECT_THAT(pipeline.fields.keys, IsEmpty());
  EXPECT_FALSE(pipeline.hasAmounts());
  EXPECT_THAT(pipeline.acceptedVersions, ElementsAre("1", "2b"));
  EXPECT_EQ(pipeline.fields.timeZone.name(), "Europe/Paris");
  EXPECT_EQ(pipeline.emit.earlyEvery, std::nullopt);
  EXPECT_EQ(pipeline.emit.maxCorrections, 0);
  EXPECT_EQ(pipeline.maxStateBytes, 512 << 20);
}

TEST(PipelineFile, OverridesAreTomlOrElseTextAndTheLastWins) {
  const Pipeline pipeline = parsePipeline(
      "window.size = '1h'", "p.toml",
      {"window.size=2m", "window.size=1m", R"(fields.keys=["a.b"])", "fields.id=", "name=007"});
  EXPECT_EQ(pipeline.window.size, 1min);
  EXPECT_THAT(pipeline.fields.keys, ElementsAre("a.b"));
  EXPECT_THAT(pipeline.fields.id, IsEmpty());
  EXPECT_EQ(pipeline.name, "007");
}

TEST(PipelineFile, AnUnknownKeyNamesTheNearest) {
  EXPECT_THAT(refusalOf("lateness.alowed = '1m'"),
              AllOf(HasSubstr("p.toml"), HasSubstr("lateness.allowed")));
  EXPECT_THAT(refusalOf("window.cutoff = '1h'"), HasSubstr("lateness.cutoff"));
  EXPECT_THAT(refusalOf("window = '5m'"), HasSubstr("mean window."));
  EXPECT_THAT(refusalOf("fields.v2.schema_version = 'v'"), HasSubstr("Set fields.schema_version."));
  EXPECT_THAT(refusalOf("fields.v2.amuont = 'total'"), HasSubstr("fields.v2.amount"));
}

TEST(PipelineFile, AWrongValueNamesItsKey) {
  for (const std::string assignment :
       {"window.size=5", "window.size=0s", "window.size=[1]", "window.time_zone=Paris",
        "watermark.when_all_idle=go", "emit.max_corrections=-1", "store.max_state=lots",
        "fields.event_time=", "fields.keys=[a,b]", "fields.decimal=;", "lateness.cutoff=1m",
        "store.retention=1h", R"(fields.v2.keys=["one"])"}) {
    EXPECT_THAT(refusalOf("", {assignment}), HasSubstr(assignment.substr(0, assignment.find('='))));
  }
  EXPECT_THAT(refusalOf("\nwindow.size = 5m"), HasSubstr("line 2"));
  EXPECT_THAT(refusalOf("", {"window.size"}), HasSubstr("KEY=VALUE"));
}

TEST(PipelineFile, APatternThatWouldGiveAnotherDayIsRefused) {
  for (const std::string pattern : {"%Y-%j", "%Y %-j", "%G-%m-%d", "%Y-W%V-%u"}) {
    EXPECT_THAT(refusalOf("", {"fields.time_format=" + pattern}), HasSubstr("are not read"));
  }
}

TEST(PipelineFile, AnEventIsInTenThousandWindowsAtMost) {
  const std::string_view sliding = "window.type = 'sliding'\nwindow.slide = '1s'";
  EXPECT_EQ(refusalOf(sliding, {"window.size=10000s"}), "accepted");
  EXPECT_THAT(refusalOf(sliding, {"window.size=10000s1ms"}), HasSubstr("Use a longer slide"));
}

TEST(PipelineFile, AVersionDiffersOnlyWhereItSaysSo) {
  const Pipeline pipeline =
      parsePipeline("fields.event_time = 'at'\nfields.v2.amount = 'total'", "p.toml");
  EXPECT_EQ(fieldsOfVersion(pipeline, "2").amount, "total");
  EXPECT_EQ(fieldsOfVersion(pipeline, "2").eventTime, "at");
  EXPECT_EQ(fieldsOfVersion(pipeline, "1").amount, "amount");
}

TEST(PipelineFile, AVersionMayLackDistinctValuesButCannotBringThem) {
  EXPECT_EQ(refusalOf("fields.distinct = 'user'\nfields.v2.distinct = ''"), "accepted");
  EXPECT_THAT(refusalOf("fields.v2.distinct = 'user'"), HasSubstr("needs fields.distinct"));
}

TEST(PipelineFile, AChangeIsDescribedUnlessItChangesWhatResultsMean) {
  const auto changeBy = [](const std::string& setting) {
    return describeChange(Pipeline(), withOverrides(Pipeline(), {setting}));
  };
  EXPECT_EQ(changeBy("window.size=300s"), "");
  EXPECT_EQ(changeBy("lateness.allowed=1h"), R"(lateness.allowed from "30m" to "1h")");
  for (const char* setting : {"window.size=1m", "fields.keys=tenant", "fields.id=uuid"}) {
    EXPECT_THROW(changeBy(setting), UsageError) << setting;
  }
}

TEST(PipelineFile, SurvivesBeingWritten) {
  const std::vector<std::string> names{"plain", "a.b", "say \"hi\"", "back\\slash", "é\n", "[x]"};
  checkProperty(100, [&] {
    Pipeline pipeline = withOverrides(Pipeline(), {"fields.v2.1.amount=total"});
    pipeline.name = *rc::gen::elementOf(names);
    pipeline.fields.keys = {*rc::gen::elementOf(names), "region"};
    pipeline.window.size = Duration(anyIn(1, 1'000'000'000));
    pipeline.maxStateBytes = anyIn(1, 5000) << anyIn(0, 40);
    if (anyIn(0, 2) == 0) pipeline.recomputeEvery.reset();
    const Pipeline read = parsePipeline(formatPipeline(pipeline), "stored");
    RC_ASSERT(read.name == pipeline.name);
    RC_ASSERT(read.fields.keys == pipeline.fields.keys);
    RC_ASSERT(read.window.size == pipeline.window.size);
    RC_ASSERT(read.maxStateBytes == pipeline.maxStateBytes);
    RC_ASSERT(read.recomputeEvery == pipeline.recomputeEvery);
    RC_ASSERT(fieldsOfVersion(read, "2.1").amount == "total");
  });
}

}  // namespace
}  // namespace tidemark::test

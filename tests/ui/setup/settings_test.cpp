#include "engine/config/pipeline_file.h"
#include "tests/ui/window_fixture.h"
#include "ui/setup/pipeline_draft.h"
#include "ui/setup/setting_notes.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

using SettingsTest = WindowTest;

TEST(SettingNotes, EverySettingIsShownOnce) {
  const std::vector<std::string> keys = ui::PipelineDraft().keys();
  std::vector<std::string> shown;
  for (const ui::SettingGroup& group : ui::groupSettings(keys)) {
    for (const ui::SettingNote& note : group.notes) shown.push_back(note.key);
  }
  EXPECT_THAT(shown, testing::UnorderedElementsAreArray(keys));
}

TEST(PipelineDraft, OverridesMakeTheSamePipelineAndHoldNoSecret) {
  const Pipeline pipeline =
      withOverrides({}, {"source.brokers=b:9092", "source.topic=t", "store.retention=off",
                         "source.kafka.sasl.password=hunter2", "fields.v2.amount=total",
                         R"(fields.keys=["a,b", "7"])", "name=12", "alerts.drop_ratio=0.5%"});
  const std::vector<std::string> overrides = ui::overridesFor(pipeline);
  EXPECT_EQ(formatPipeline(withOverrides({}, overrides)), formatPipeline(pipeline));
  EXPECT_THAT(overrides, testing::Each(testing::Not(testing::HasSubstr("hunter2"))));
}

TEST(PipelineDraft, EachTypeOfWindowIsValidAsSoonAsItIsChosen) {
  ui::PipelineDraft draft;
  draft.assign("window.type=sliding");
  EXPECT_EQ(draft.pipeline().window.slide, 1min);
  draft.assign("window.type=session");
  EXPECT_EQ(draft.pipeline().window.gap, 30min);
  EXPECT_FALSE(draft.applies("window.size"));
  draft.assign("window.type=tumbling");
  EXPECT_THAT(draft.overrides(), testing::IsEmpty());
}

TEST_F(SettingsTest, AStoreTakesAnAuditedChangeAndExplainsAWrongOne) {
  record(exampleOrders());
  window->open({.file = store()});
  ASSERT_TRUE(modeBecomes("STOPPED"));
  press("Ctrl+,");
  EXPECT_TRUE(window->findChild<QLineEdit*>("window.size")->isReadOnly());
  type("lateness.allowed", "soon");
  EXPECT_TRUE(shows("This must be a duration"));
  type("lateness.allowed", "2d");
  EXPECT_TRUE(shows("must be at least lateness.allowed"));
  EXPECT_FALSE(buttonIn(*window, "Apply 1 change")->isEnabled());

  type("lateness.allowed", "1h");
  window->findChild<QTabWidget*>()->setCurrentIndex(3);
  type("alerts.watermark_lag", "20m");
  type("Why you change them", "Phones are slow\r");
  ASSERT_TRUE(eventually([&] { return window->session()->pipeline().lateness.allowed == 1h; }));
  const Status status = session().client()->status();
  EXPECT_EQ(limitOf(AlertKind::WatermarkLag, status.pipeline), Duration(20min).count());
  EXPECT_EQ(session().client()->auditRecord(status.lastAudit).why, "Phones are slow");
}

TEST_F(SettingsTest, AReplayStartsAgainWithOtherWindows) {
  window->open({.file = recording});
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  ASSERT_TRUE(clickButton(*window, "Pipeline settings"));
  type("window.size", "1h");
  ASSERT_TRUE(clickButton(*window, "Replay with 1 change"));
  ASSERT_TRUE(eventually([&] { return window->session()->pipeline().window.size == 1h; }));
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  const Client& client = *window->session()->client();
  EXPECT_EQ(client.status().health.activity.fates.read(), 4000);
  ASSERT_GT(client.countResults({}), 0);
  client.results({}, {}, {}, [](const Result& result) {
    EXPECT_EQ(result.latest.windowKey.window.to - result.latest.windowKey.window.from, 1h);
  });
}

TEST_F(SettingsTest, AShorterCutoffSaysWhatItSettlesBeforeItIsApplied) {
  record(exampleOrders(), {}, true);
  window->open({.file = store()});
  ASSERT_TRUE(modeBecomes("STOPPED"));
  press("Ctrl+,");
  type("lateness.cutoff", "1h");
  type("Why you change them", "The books close sooner\r");
  EXPECT_TRUE(shows("Nothing has changed yet"));
  EXPECT_EQ(session().client()->status().pipeline.lateness.cutoff, 24h);
  ASSERT_TRUE(clickButton(*window, "Apply anyway"));
  EXPECT_TRUE(eventually([&] { return window->session()->pipeline().lateness.cutoff == 1h; }));
}

}  // namespace
}  // namespace tidemark::test

#include <sys/stat.h>

#include <QAbstractItemView>
#include <QApplication>
#include <QTabBar>
#include <QTableView>

#include "engine/config/pipeline_file.h"
#include "tests/ui/window_fixture.h"
#include "ui/kit/expression_edit.h"

namespace tidemark::test {
namespace {

// Every date could be day first or month first.
std::string tillRoll() {
  std::string csv = "Receipt No;Sold At;Store;Total;Note\n";
  for (int sale = 0; sale < 60; ++sale) {
    csv += fmt::format("R-{};03/04/2026 10:{:02};{};{},50;<b>note {}</b>\n", 1000 + sale, sale,
                       sale % 2 == 0 ? "Leeds" : "York", 10 + sale, sale);
  }
  return csv;
}

class StartPageTest : public WindowTest {
 protected:
  bool sampleShows(int column, const QString& text) const {
    return eventually([&] {
      return std::ranges::any_of(window->findChildren<QTableView*>(), [&](const QTableView* table) {
        return table->isVisible() && table->model()->index(0, column).data().toString() == text;
      });
    });
  }

  void expectTillRollReplayed() const {
    ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
    Totals all;
    window->session()->client()->results(
        {}, {}, {}, [&](const Result& result) { all += result.latest.totals; });
    EXPECT_EQ(all.count, 60);
    EXPECT_EQ(all.sum.toString(), "2400.00");
    EXPECT_EQ(window->session()->status().health.clock, parseIso("2026-04-03T10:59:00Z"));
  }
};

TEST_F(StartPageTest, GuessesADroppedFileExplainsAWrongChoiceAndSavesAPipelineThatRunsIt) {
  drop(scratch.write("till.csv", tillRoll()));
  ASSERT_TRUE(eventually([&] { return buttonIn(*window, "Day first") != nullptr; }));
  EXPECT_FALSE(buttonIn(*window, "Replay the recording")->isEnabled());
  ASSERT_TRUE(clickButton(*window, "Day first"));
  EXPECT_TRUE(sampleShows(3, "2026-04-03 10:00:00"));
  EXPECT_TRUE(sampleShows(6, "10.50"));

  choose("fields.amount", "Note");
  EXPECT_TRUE(shows("60 of 60 would be quarantined as invalid"));
  EXPECT_TRUE(sampleShows(1, "Invalid"));
  choose("fields.amount", "Total");
  EXPECT_TRUE(shows("no invalid record in 60"));
  EXPECT_LE(window->minimumSizeHint().width(), 1366);

  ASSERT_TRUE(clickButton(*window, "Save pipeline file"));
  pickFile(scratch.path("till.toml"));
  ASSERT_TRUE(shows("Saved the pipeline"));
  EXPECT_EQ(parsePipeline(contentOf(scratch.path("till.toml")), "").source.file, "till.csv");
  ASSERT_TRUE(clickButton(*window, "Replay the recording"));
  expectTillRollReplayed();

  press("Ctrl+W");
  ASSERT_TRUE(clickButton(*window, "till.csv"));
  expectTillRollReplayed();

  press("Ctrl+W");
  drop(scratch.path("till.toml"));
  expectTillRollReplayed();
}

TEST_F(StartPageTest, AFileOnTheCommandLineIsSetUpOnlyIfTheDefaultsCannotReadIt) {
  window->open({.file = recording});
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  window->open({.file = scratch.write("till.csv", tillRoll())});
  ASSERT_TRUE(shows("As they will be read"));
  press("Escape");
  EXPECT_TRUE(window->workspace()->isVisible());
}

TEST_F(StartPageTest, AttachesToAStoreAndListsItAsRecent) {
  record(exampleOrders(200));
  ASSERT_TRUE(clickButton(*window, "Attach to a store"));
  pickFile(store());
  ASSERT_TRUE(modeBecomes("STOPPED"));
  press("Ctrl+W");
  ASSERT_TRUE(eventually([&] { return buttonIn(*window, "test.db") != nullptr; }));
  ASSERT_TRUE(clickButton(*window, "Clear the recent items"));
  EXPECT_EQ(buttonIn(*window, "test.db"), nullptr);
}

TEST_F(StartPageTest, APipeIsNotRemembered) {
  record(exampleOrders(200));
  const ui::OpenStore opened = ui::OpenStore::at(store());
  ASSERT_EQ(mkfifo(scratch.path("pipe").c_str(), S_IRUSR | S_IWUSR), 0);
  for (const auto& file : {recording, scratch.path("pipe"), std::filesystem::path("-")}) {
    ui::rememberOpened({.file = file}, opened, false);
  }
  ASSERT_EQ(ui::recentItems().size(), 1);
  EXPECT_EQ(ui::recentItems()[0].request.file, recording);
}

TEST_F(StartPageTest, ATypedPasswordIsNeverRemembered) {
  record(exampleOrders(200));
  const ui::OpenStore opened = ui::OpenStore::at(store());
  ui::rememberOpened({.overrides = {"source.topic=a", "source.kafka.sasl.password=hunter2"}},
                     opened, false);
  ui::rememberOpened({.overrides = {"source.topic=b", R"(source.kafka.sasl.password="${PW}")"}},
                     opened, false);
  ASSERT_EQ(ui::recentItems().size(), 1);
  EXPECT_EQ(ui::recentItems()[0].request.name(), "b");
}

TEST_F(StartPageTest, ExpressionsShowTheirEffectOnTheSampleAsTheyAreTyped) {
  std::string csv = "id,at,type,total_cents\n";
  for (int row = 0; row < 30; ++row)
    csv += fmt::format("e{},2026-03-02T10:{:02}:00Z,{}\n", row, row,
                       row % 3 == 0   ? "refund,250"
                       : row % 3 == 1 ? "paid,1000"
                                      : "view,");
  drop(scratch.write("shop.csv", csv));
  ASSERT_TRUE(shows("no invalid record in 30; 10 filtered out"));
  EXPECT_TRUE(sampleShows(6, "2.50"));
  controlIn<QTabBar>(*window, "Groups of settings")->setCurrentIndex(1);

  typeInto(controlIn(*window, "Filter"), "type = = 'paid'");
  EXPECT_TRUE(shows("This needs a value at character 8"));
  EXPECT_FALSE(buttonIn(*window, "Replay the recording")->isEnabled());
  typeInto(controlIn(*window, "Filter"), "type <> 'view'");

  ASSERT_TRUE(clickButton(*window, "Add a computed field"));
  typeInto(controlIn(*window, "Name of the computed field"), "net");
  auto* net = controlIn<ui::ExpressionEdit>(*window, "Expression of the computed field");
  typeInto(net, "CASE WHEN type = 'refund' THEN -amount ELSE total_c");
  ASSERT_NE(QApplication::activePopupWidget(), nullptr);
  QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Tab);
  QTest::keyClicks(net, " / 100 END");
  EXPECT_THAT(net->expression(), testing::EndsWith("ELSE total_cents / 100 END"));
  EXPECT_TRUE(sampleShows(8, "-2.5"));

  ASSERT_TRUE(clickButton(*window, "Add a measure"));
  typeInto(controlIn(*window, "Name of the measure"), "least");
  typeInto(controlIn(*window, "Expression of the measure"), "min(net)");
  controlIn<QTabBar>(*window, "Groups of settings")->setCurrentIndex(0);
  choose("fields.amount", "net");
  EXPECT_TRUE(sampleShows(6, "-2.50"));
  ASSERT_TRUE(clickButton(*window, "Replay the recording"));
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  const Totals all = window->session()
                         ->client()
                         ->rollUp({.every = Period::All, .groupBy = std::vector<std::size_t>()})
                         .rows.at(0)
                         .totals;
  EXPECT_EQ(all.sum.toString(), "75.00");
  EXPECT_EQ(all.measure(0).value.toString(), "-2.50");
}

}  // namespace
}  // namespace tidemark::test

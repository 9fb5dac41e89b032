#include <ostream>

#include "engine/base/error.h"
#include "engine/config/pipeline_file.h"
#include "engine/runtime/store_file.h"
#include "tests/ui/fixture.h"
#include "ui/core/export.h"
#include "ui/core/review_cells.h"
#include "ui/core/saving.h"
#include "ui/decision/field_mapping.h"
#include "ui/results/balance_tables.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using ui::PayloadField;

TEST(PayloadText, FormattingKeepsOrderAndSpelling) {
  EXPECT_EQ(ui::payloadFormatted(R"({"z":1.10, "a":{"s":"x\",{y"},"e":[],"l":[1e2,null]})"), R"({
  "z": 1.10,
  "a": {
    "s": "x\",{y"
  },
  "e": [],
  "l": [
    1e2,
    null
  ]
})");
}

TEST(PayloadText, WhatIsNotJsonIsShownAsReceived) {
  EXPECT_EQ(ui::payloadFormatted("{\"cut\":\xFF\n1,2"), "{\"cut\":\\xFF\n1,2");
}

TEST(PayloadText, FieldsAreDottedPathsOutsideArrays) {
  EXPECT_THAT(ui::payloadFields(R"({"a":{"b\u00e9":"x"},"l":[{"in":1}],"n":2.50})"),
              ElementsAre(PayloadField{"a.bé", "x"}, PayloadField{"n", "2.50"}));
}

TEST(FieldMapping, SettingsMapOneVersionAndAcceptIt) {
  const Pipeline pipeline = withOverrides({}, {R"(fields.schema_versions=["1"])"});
  const ui::FieldMapping mapping(
      pipeline, {.payload = R"({"schema_version":2.1,"event_id":"a","event_time":1,)"
                            R"("tenant":"t","area":"eu","pay":{"total":"1.00"}})"});
  EXPECT_THAT(mapping.spareFields(),
              ElementsAre(PayloadField{"area", "eu"}, PayloadField{"pay.total", "1.00"}));
  ASSERT_EQ(mapping.needs().size(), 2U);
  EXPECT_TRUE(mapping.versionIsRefused());

  std::vector<std::string> settings =
      mapping.settingsFor({"pay.total", "area"}, ui::FieldMapping::Scope::ThisVersion);
  settings.push_back(mapping.settingToAcceptVersion());
  const Pipeline fixed = withOverrides(pipeline, settings);
  EXPECT_EQ(fieldsOfVersion(fixed, "2.1").amount, "pay.total");
  EXPECT_THAT(fieldsOfVersion(fixed, "2.1").keys, ElementsAre("tenant", "area"));
  EXPECT_EQ(fixed.fields.amount, "amount");
  EXPECT_THAT(fixed.acceptedVersions, ElementsAre("1", "2.1"));
}

TEST(Verdicts, DifferencesThatCancelOutAreNotCalledEqual) {
  Reconciliation found;
  for (const int count : {1, -1}) {
    Balance& balance = found.rows.emplace_back().balance;
    balance.batch.count = balance[Share::Unexplained].count = count;
  }
  const ui::Verdict verdict = ui::verdictOn(found, {});
  EXPECT_EQ(verdict.tone, ui::Tone::Bad);
  EXPECT_EQ(verdict.headline, "The totals are equal, but their rows differ.");
}

TEST(PrimaryMeasure, PercentHasTheSignOfTheChange) {
  const auto worth = [](const char* sum) { return Totals{1, *Decimal::parse(sum)}; };
  const ui::PrimaryMeasure measure{Pipeline()};
  EXPECT_EQ(measure.percentChange(worth("200"), worth("150")), "-25.0%");
  EXPECT_EQ(measure.percentChange(worth("-200"), worth("-150")), "+25.0%");
  EXPECT_EQ(measure.percentChange(worth("100"), worth("400")), "+300.0%");
  EXPECT_EQ(measure.percentChange({}, worth("1")), "New");
}

using Exports = StoreTest;

TEST_F(Exports, CancelledOneLeavesTheOldFile) {
  const auto file = scratch.write("rows.csv", "old");
  const ui::Export halfway = [](std::ostream& out, Format, const Progress&) -> std::int64_t {
    out << "new";
    throw Cancelled();
  };
  EXPECT_THROW(ui::writeExport(halfway, file, {}), Cancelled);
  EXPECT_EQ(contentOf(file), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST_F(Exports, NeverReplaceAStore) {
  record(exampleOrders(100));
  const ui::Export nothing = [](std::ostream&, Format, const Progress&) { return 0; };
  EXPECT_THROW(ui::writeExport(nothing, store(), {}), Error);
  EXPECT_THROW(ui::saveFile(ui::qt(store().string()), "a chart or a pipeline file"), Error);
  EXPECT_TRUE(isStore(store()));
}

}  // namespace
}  // namespace tidemark::test

#include "ui/lateness/lateness_tables.h"

#include "engine/base/text.h"

namespace tidemark::ui {
namespace {

std::string eventsAndShare(const Portion& part, const Forecast& of) {
  return describeCount(part.count) + " · " + describeFineRatio(part.shareOfEvents(of.events()));
}

std::string moneyShare(const Portion& part, const Forecast& of) {
  return describeFineRatio(part.shareOfMoney(of.events()));
}

std::string delayOrDash(std::optional<Duration> delay) {
  return delay ? describeDuration(*delay) : "–";
}

QString nameOfGroup(const LatenessProfile& profile, Grouping grouping) {
  if (grouping == Grouping::Key) return qt(describeKey(profile.name));
  return profile.name.empty() ? "No partition" : "Partition " + userText(profile.name);
}

}  // namespace

std::vector<ComparisonRow> compareWithPresent(const LatenessAnalysis& analysis, const Goal& goal,
                                              const Forecast& chosen) {
  std::vector<ComparisonRow> rows;
  const auto add = [&](const char* name, const auto& textOf, bool troubling = false) {
    Cell cell{.text = qt(textOf(chosen)), .strong = true};
    if (troubling) cell = {cell.text, Tone::Warning, Shape::Triangle, Tone::Warning, true};
    rows.push_back({name, cell, qt(textOf(analysis.present()))});
  };
  add("Out of order + allowed", [](const Forecast& of) {
    return describeDuration(of.choice.outOfOrderness) + " + " + describeDuration(of.choice.allowed);
  });
  add("On time", [](const Forecast& of) { return eventsAndShare(of.onTime, of); });
  add("Corrected", [](const Forecast& of) { return eventsAndShare(of.late, of); });
  add(
      "Quarantined", [](const Forecast& of) { return eventsAndShare(of.missed(), of); },
      !goal.isMetBy(chosen));
  if (analysis.weighsAmounts()) {
    add("Amount on time, corrected", [](const Forecast& of) {
      return moneyShare(of.onTime, of) + ", " + moneyShare(of.late, of);
    });
    add("Amount quarantined", [](const Forecast& of) {
      return describeAmount(of.missed().sum) + " · " + moneyShare(of.missed(), of);
    });
  }
  add("Corrections", [](const Forecast& of) { return describeCount(of.corrections); });
  add(
      "Peak state, about", [](const Forecast& of) { return describeBytes(of.peakStateBytes); },
      chosen.peakStateBytes > goal.maxStateBytes.value_or(analysis.pipeline.maxStateBytes));
  add("On-time result after", [](const Forecast& of) { return delayOrDash(of.toOnTime); });
  add("Final result after", [](const Forecast& of) { return delayOrDash(of.toFinal); });
  return rows;
}

PagedTable<ComparisonRow>* makeComparisonTable(QObject* parent) {
  return new PagedTable<ComparisonRow>(
      {{{"What it would do"}, [](const ComparisonRow& row) { return Cell{row.name, Tone::Muted}; }},
       {{"Chosen", 136, true}, [](const ComparisonRow& row) { return row.chosen; }},
       {{"Now", 128, true}, [](const ComparisonRow& row) { return Cell{row.present}; }}},
      [](const ComparisonRow& row) { return row.name.toStdString(); }, parent);
}

std::vector<ProfileRow> profileRows(const std::shared_ptr<const LatenessAnalysis>& analysis,
                                    Grouping grouping) {
  std::vector<ProfileRow> rows{{"All events", {}, {analysis, &analysis->overall}}};
  const bool byKey = grouping == Grouping::Key;
  for (const LatenessProfile& profile : byKey ? analysis->keys : analysis->partitions) {
    rows.push_back({nameOfGroup(profile, grouping),
                    (byKey ? "key " : "partition ") + profile.name,
                    {analysis, &profile}});
  }
  return rows;
}

PagedTable<ProfileRow>* makeProfileTable(QObject* parent) {
  const auto percentile = [](double percent) {
    return [percent](const ProfileRow& row) {
      return Cell{qt(describeDuration(row.profile->percentile(percent)))};
    };
  };
  return new PagedTable<ProfileRow>(
      {{{"Worst first"},
        [](const ProfileRow& row) {
          return Cell{.text = row.name, .strong = row.identity.empty()};
        }},
       {{"Events", 64, true},
        [](const ProfileRow& row) {
          return Cell{qt(describeCount(row.profile->total.events())), Tone::Muted};
        }},
       {{"p50", 56, true}, percentile(50)},
       {{"p95", 56, true}, percentile(95)},
       {{"p99", 56, true}, percentile(99)},
       {{"Quarantined", 64, true},
        [](const ProfileRow& row) {
          const std::int64_t missed = row.profile->total.missed;
          return Cell{qt(describeCount(missed)), missed > 0 ? Tone::Text : Tone::Muted};
        }}},
      [](const ProfileRow& row) { return row.identity; }, parent);
}

}  // namespace tidemark::ui

#include "engine/advisor/analysis_report.h"

#include <fmt/core.h>

#include <ostream>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/output/columns.h"
#include "engine/output/fields.h"

namespace tidemark {
namespace {

void putForecastFields(Fields& fields, const LatenessAnalysis& analysis, const Forecast& forecast) {
  fields.text("out_of_orderness", formatDuration(forecast.choice.outOfOrderness));
  fields.text("allowed", formatDuration(forecast.choice.allowed));
  fields.millis("out_of_orderness_ms", forecast.choice.outOfOrderness);
  fields.millis("allowed_ms", forecast.choice.allowed);
  fields.put(analysis.fatesOf(forecast));
  fields.number("too_late", forecast.tooLate.count);
  fields.number("past_cutoff", forecast.pastCutoff.count);
  fields.number("expired", forecast.expired.count);
  const auto byFate = [&](std::string_view name, const auto& put) {
    fields.object(name, [&] {
      put("on_time", forecast.onTime);
      put("late", forecast.late);
      put("quarantined", forecast.missed());
    });
  };
  const Portion all = forecast.events();
  byFate("event_share", [&](const char* fate, const Portion& part) {
    fields.ratio(fate, part.shareOfEvents(all));
  });
  if (analysis.weighsAmounts()) {
    byFate("money_share", [&](const char* fate, const Portion& part) {
      fields.ratio(fate, part.shareOfMoney(all));
    });
    byFate("sum", [&](const char* fate, const Portion& part) { fields.amount(fate, part.sum); });
  }
  fields.number("corrections", forecast.corrections);
  fields.number("peak_state_bytes", forecast.peakStateBytes);
  fields.millis("on_time_delay_ms", forecast.toOnTime);
  fields.millis("final_delay_ms", forecast.toFinal);
}

std::string describeDelay(std::optional<Duration> delay) {
  return delay ? describeDuration(*delay) : "–";
}

std::string describeProfile(const LatenessProfile& profile) {
  std::string text;
  for (const double percent : {50.0, 95.0, 99.0, 99.9}) {
    text += fmt::format("p{:g} {}, ", percent, describeDuration(profile.percentile(percent)));
  }
  return text + "longest " + describeDuration(profile.longest);
}

void putForecastColumns(Columns& columns, const LatenessAnalysis& analysis,
                        const Forecast& forecast) {
  const Portion all = forecast.events();
  const Portion missed = forecast.missed();
  columns.figure("On time", describeFineRatio(forecast.onTime.shareOfEvents(all)));
  columns.figure("Corrected", describeFineRatio(forecast.late.shareOfEvents(all)));
  columns.figure("Quarantined", fmt::format("{} {:>6}", describeCount(missed.count),
                                            describeFineRatio(missed.shareOfEvents(all))));
  if (analysis.weighsAmounts()) {
    columns.figure("Amount: on time", describeFineRatio(forecast.onTime.shareOfMoney(all)));
    columns.figure("corrected", describeFineRatio(forecast.late.shareOfMoney(all)));
    columns.figure("quarantined", describeFineRatio(missed.shareOfMoney(all)));
  }
  columns.count("Corrections", forecast.corrections);
  columns.figure("State", describeBytes(forecast.peakStateBytes));
}

// One of the two settings, and the delay that it sets.
struct WaitAxis {
  const char* key;
  const char* heading;
  Duration LatenessChoice::* wait;
  const char* delayHeading;
  std::optional<Duration> Forecast::* delay;
};
constexpr WaitAxis kAllowedAxis{"allowed", "Allowed", &LatenessChoice::allowed, "Final after",
                                &Forecast::toFinal};
constexpr WaitAxis kOutOfOrderAxis{"out_of_orderness", "Out of order",
                                   &LatenessChoice::outOfOrderness, "On time after",
                                   &Forecast::toOnTime};

void writeAlong(std::ostream& out, const LatenessAnalysis& analysis, const Recommendation& advice,
                const WaitAxis& varied, const WaitAxis& fixed) {
  const LatenessChoice own = LatenessChoice::of(analysis.pipeline);
  const LatenessChoice shortest{analysis.grid.outOfOrderness.front(),
                                analysis.grid.allowed.front()};
  const Duration held = advice.choice.value_or(shortest).*fixed.wait;
  std::vector<Forecast> rows = analysis.forecasts;
  std::erase_if(rows, [&](const Forecast& row) { return row.choice.*fixed.wait != held; });
  out << fmt::format("\nWith {} = \"{}\":\n", fixed.key, formatDuration(held));
  writeTable(out, analysis.pipeline, rows, [&](Columns& columns, const Forecast& row) {
    const char* mark = row.choice == advice.choice ? "> " : row.choice == own ? "now " : "";
    columns.figure(varied.heading, mark + formatDuration(row.choice.*varied.wait));
    putForecastColumns(columns, analysis, row);
    columns.figure(varied.delayHeading, describeDelay(row.*varied.delay));
  });
}

}  // namespace

void writeForecasts(std::ostream& out, Format format, const LatenessAnalysis& analysis,
                    const Goal& goal) {
  const std::optional<LatenessChoice> recommended = recommend(analysis, goal).choice;
  const auto putRow = [&](Fields& fields, const Forecast& forecast) {
    putForecastFields(fields, analysis, forecast);
    fields.flag("meets_target", goal.isMetBy(forecast));
    fields.flag("present", forecast.choice == LatenessChoice::of(analysis.pipeline));
    fields.flag("recommended", forecast.choice == recommended);
  };
  writeFieldRows(out, format, analysis.pipeline, analysis.forecasts, putRow);
}

void writeAnalysisTables(std::ostream& out, const LatenessAnalysis& analysis,
                         const Recommendation& advice) {
  const std::int64_t events = analysis.present().events().count;
  if (events == 0) return;
  const TimeRange clock = *analysis.recording.clock;
  writeFacts(out, {{"Records", fmt::format("{}, with {}", describeCount(analysis.recording.records),
                                           countOf(events, "event"))},
                   {"Arrived",
                    fmt::format("{} to {} UTC ({})", describeSecond(clock.from),
                                describeSecond(clock.to), describeDuration(clock.to - clock.from))},
                   {"Window", describeWindows(analysis.pipeline.window)},
                   {"Lateness", describeProfile(analysis.overall)}});
  writeAlong(out, analysis, advice, kAllowedAxis, kOutOfOrderAxis);
  writeAlong(out, analysis, advice, kOutOfOrderAxis, kAllowedAxis);
  out << '\n';
}

void writeRecommendation(std::ostream& out, const LatenessAnalysis& analysis,
                         const Recommendation& advice) {
  out << advice.headline << ' ' << advice.detail << '\n';
  if (advice.choice)
    out << '\n' << pipelineLines(analysis.pipeline, *analysis.find(*advice.choice));
  for (const std::string& warning : advice.warnings) out << "\nWarning: " << warning << '\n';
}

}  // namespace tidemark

#include "engine/advisor/recommendation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/config/setting.h"
#include "engine/output/quarantine_advice.h"

namespace tidemark {
namespace {

constexpr Int128 kHundredPercent = 100'000'000'000;
constexpr double kNearlyAsMany = 0.99;
// A recording shows the events that a wait would miss only if it goes on well after them.
constexpr int kWaitsInRecording = 4;
// With no miss among N events, the true share of misses is below 3 / N, with 95% confidence.
constexpr double kRuleOfThree = 3;

using Forecasts = std::vector<const Forecast*>;

Forecasts those(Forecasts forecasts, const auto& fits) {
  std::erase_if(forecasts, [&](const Forecast* forecast) { return !fits(*forecast); });
  return forecasts;
}

std::int64_t mostOf(const Forecasts& forecasts, const auto& countOfOne) {
  std::int64_t most = 0;
  for (const Forecast* forecast : forecasts) most = std::max(most, countOfOne(*forecast));
  return most;
}

// They are in the order of their lateness settings.
const Forecast& shortestOf(const Forecasts& forecasts) {
  const std::int64_t best = mostOf(forecasts, [](const Forecast& of) { return of.onTime.count; });
  return *those(forecasts, [&](const Forecast& of) {
            return best == 0 || ratioOf(of.onTime.count, best) >= kNearlyAsMany;
          }).front();
}

// A longer wait is not worth it for a sliver of what will be missed anyway.
const Forecast& nearestOf(const Forecasts& forecasts) {
  const auto missed = [](const Forecast* of) { return of->missed().count; };
  const std::int64_t fewest = missed(std::ranges::min(forecasts, {}, missed));
  return shortestOf(
      those(forecasts, [&](const Forecast& of) { return missed(&of) <= fewest + fewest / 100; }));
}

std::string describeChoice(LatenessChoice choice) {
  return fmt::format("{} with out_of_orderness {}", formatDuration(choice.allowed),
                     formatDuration(choice.outOfOrderness));
}

std::string describeCatch(const LatenessAnalysis& analysis, const Forecast& forecast) {
  const Portion all = forecast.events();
  std::string text = describeFineRatio(forecast.counted().shareOfEvents(all)) + " of the events";
  if (analysis.weighsAmounts() && all.gross != Decimal()) {
    text += " and " + describeFineRatio(forecast.counted().shareOfMoney(all)) + " of the amount";
  }
  return text;
}

std::string describeChoice(const LatenessAnalysis& analysis, const Forecast& chosen) {
  std::string text =
      fmt::format("That counts {} with no recompute, in about {} of state",
                  describeCatch(analysis, chosen), describeBytes(chosen.peakStateBytes));
  if (chosen.toFinal) {
    text += ", and a result is final " + describeDuration(*chosen.toFinal) + " after its window";
  }
  const Forecast& present = analysis.present();
  if (present.choice == chosen.choice) return text + ". The pipeline has these settings now.";
  return fmt::format("{}. The present {} counts {}.", text, describeChoice(present.choice),
                     describeFineRatio(present.counted().shareOfEvents(present.events())));
}

void warnOfShortness(const LatenessAnalysis& analysis, const Goal& goal, const Forecast& chosen,
                     std::vector<std::string>& warnings) {
  const double mayMiss = 1 - goal.percent.approximate() / 100;
  const std::int64_t events = chosen.events().count;
  if (const auto needed = mayMiss > 0 ? std::llround(kRuleOfThree / mayMiss) : 0; events < needed) {
    warnings.push_back(fmt::format(
        "The recording is too short to tell: it has {}, and a target of {} takes {} or more.",
        countOf(events, "event"), goal.describePercent(), describeCount(needed)));
  }
  const WindowSettings& window = analysis.pipeline.window;
  const Duration span = analysis.recording.clock->to - analysis.recording.clock->from;
  const Duration needed =
      (chosen.choice.total() + window.gap.value_or(window.size)) * kWaitsInRecording;
  if (span < needed) {
    warnings.push_back(fmt::format(
        "The recording is too short to tell: it covers {}, so later events may still have been on "
        "their way. To confirm this wait, record {} or more.",
        describeDuration(span), describeDuration(needed)));
  }
}

std::vector<std::string> warningsOn(const LatenessAnalysis& analysis, const Goal& goal,
                                    const Forecast& chosen) {
  constexpr double kNoticeableShare = 0.01;
  std::vector<std::string> warnings;
  warnOfShortness(analysis, goal, chosen, warnings);
  const RecordingFacts& recording = analysis.recording;
  if (!recording.showsDelays) {
    warnings.emplace_back(
        "The records seem to have no arrival times, so only their order shows lateness, and a "
        "sorted export shows none. Set fields.arrival_time, or ask about the live stream's store.");
  }
  if (analysis.tooLateAfterEnd > 0) warnings.push_back(adviseKeepingOpen(analysis.tooLateAfterEnd));
  const std::int64_t beyondWaiting = recording.invalid + recording.future + chosen.conflicts;
  if (ratioOf(beyondWaiting, recording.records) >= kNoticeableShare) {
    warnings.push_back(fmt::format(
        "{} of the records are invalid, from the future or in conflict. No wait helps those, and "
        "the shares leave them out.",
        describeRatio(ratioOf(beyondWaiting, recording.records))));
  }
  if (analysis.longestFollowed) {
    warnings.push_back(fmt::format(
        "Waits over {} were given up, as following them took more memory than store.max_state.",
        describeDuration(*analysis.longestFollowed)));
  }
  return warnings;
}

}  // namespace

bool Goal::isMetBy(const Forecast& forecast) const {
  return forecast.counted().count * kHundredPercent >=
         percent.billionths() * forecast.events().count;
}

std::string Goal::describePercent() const {
  std::string digits = percent.toString();
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits + '%';
}

Recommendation recommend(const LatenessAnalysis& analysis, const Goal& goal) {
  if (analysis.present().events().count == 0) {
    return {.headline = "There are no events to judge by.",
            .detail = fmt::format("Of {}, {} invalid and {} from the future.",
                                  countOf(analysis.recording.records, "record"),
                                  countOf(analysis.recording.invalid, "is", "are"),
                                  countOf(analysis.recording.future, "is", "are"))};
  }
  Forecasts offered;
  for (const Forecast& forecast : analysis.forecasts) {
    if (analysis.grid.holds(forecast.choice)) offered.push_back(&forecast);
  }
  const std::int64_t limit = goal.maxStateBytes.value_or(analysis.pipeline.maxStateBytes);
  const auto meets = [&](const Forecast& of) { return goal.isMetBy(of); };
  const Forecasts fitting =
      those(offered, [&](const Forecast& of) { return of.peakStateBytes <= limit; });
  if (fitting.empty()) {
    return {.headline = fmt::format("No wait fits in {} of state.", describeBytes(limit)),
            .detail = "Raise the limit, or make the windows shorter."};
  }
  const Forecasts meeting = those(fitting, meets);
  const Forecast& chosen = meeting.empty() ? nearestOf(fitting) : shortestOf(meeting);
  Recommendation advice{chosen.choice, !meeting.empty(),
                        fmt::format("Allow {}.", describeChoice(chosen.choice)),
                        describeChoice(analysis, chosen), warningsOn(analysis, goal, chosen)};
  if (advice.meetsGoal) return advice;

  const Forecasts larger = those(offered, meets);
  const std::string within = larger.empty() ? "" : " within " + describeBytes(limit);
  advice.headline = fmt::format("No wait reaches {}{}. The nearest is to allow {}.",
                                goal.describePercent(), within, describeChoice(chosen.choice));
  if (!larger.empty()) {
    const Forecast& least = *std::ranges::min(larger, {}, &Forecast::peakStateBytes);
    advice.detail += fmt::format(" To allow {} would reach the target, in about {}.",
                                 describeChoice(least.choice), describeBytes(least.peakStateBytes));
  }
  return advice;
}

std::vector<std::string> settingsFor(const Pipeline& pipeline, const Forecast& forecast) {
  const Pipeline changed = forecast.choice.appliedTo(pipeline);
  std::vector<std::string> settings{
      "watermark.out_of_orderness=" + formatDuration(forecast.choice.outOfOrderness),
      "lateness.allowed=" + formatDuration(forecast.choice.allowed)};
  if (changed.lateness.cutoff != pipeline.lateness.cutoff)
    settings.push_back("lateness.cutoff=" + formatDuration(changed.lateness.cutoff));
  if (changed.rememberIds != pipeline.rememberIds)
    settings.push_back("fields.remember_ids=" + formatDuration(*changed.rememberIds));
  if (changed.retention != pipeline.retention)
    settings.push_back("store.retention=" + formatDuration(*changed.retention));
  if (forecast.peakStateBytes > pipeline.maxStateBytes) {
    // With room for an estimate that is low.
    const std::int64_t mebibytes = (forecast.peakStateBytes * 5 / 4 >> 20) + 1;
    settings.push_back("store.max_state=" + formatSize(mebibytes << 20));
  }
  return settings;
}

std::string pipelineLines(const Pipeline& pipeline, const Forecast& forecast) {
  std::string lines;
  std::string table;
  for (const std::string& setting : settingsFor(pipeline, forecast)) {
    const std::size_t dot = setting.find('.');
    const std::size_t equals = setting.find('=');
    if (std::exchange(table, setting.substr(0, dot)) != setting.substr(0, dot))
      lines += fmt::format("{}[{}]\n", lines.empty() ? "" : "\n", table);
    lines += fmt::format("{} = \"{}\"\n", setting.substr(dot + 1, equals - dot - 1),
                         setting.substr(equals + 1));
  }
  return lines;
}

std::string describeFineRatio(double share) {
  if (share >= 1) return "100%";
  if (share < 0.99)
    return describeRatio(share < 0.1 ? share : std::floor(share * 1e3 + 1e-9) / 1e3);
  const int decimals = share < 0.999 ? 2 : share < 0.9999 ? 3 : 4;
  const double scale = std::pow(10.0, decimals);
  return fmt::format("{:.{}f}%", std::floor(share * 100 * scale + 1e-9) / scale, decimals);
}

}  // namespace tidemark

#include "engine/health/incident_summary.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/health/alert_wording.h"
#include "engine/health/engine_wording.h"

namespace tidemark {
namespace {

std::vector<Fact> summaryFacts(const Status& status, const TimeZone& zone) {
  const Health& health = status.health;
  std::vector<Fact> facts = engineFacts(status, zone);
  if (const std::optional<Duration> lag = health.watermarkLag()) {
    facts.push_back({"Watermark", fmt::format("{}, {} behind the clock",
                                              describeMinute(*health.watermark, status, zone),
                                              describeDuration(*lag))});
  }
  const Activity& recent = status.recent.activity;
  if (recent.fates.read() > 0) {
    facts.push_back({"Since " + describeMinute(status.recent.span.from, status, zone),
                     fmt::format("{}; correction {}, drop {}, duplicate {}",
                                 countOf(recent.fates.read(), "record"),
                                 describeRatio(recent.fates.correctionRatio()),
                                 describeRatio(recent.fates.quarantineRatio()),
                                 describeRatio(recent.fates.duplicateRatio()))});
    facts.push_back({"Lateness", describeLateness(recent.lateness)});
  }
  return facts;
}

}  // namespace

std::string incidentSummary(const Status& status, const TimeZone& zone) {
  const Diagnosis diagnosis = diagnose(status, zone);
  std::string text = fmt::format("{}: {}\n{}\n\n", printable(status.pipeline.name),
                                 diagnosis.headline, diagnosis.detail);
  const std::vector<Diagnosis> problems = findProblems(status, zone);
  for (std::size_t at = 1; at < problems.size(); ++at)
    text += fmt::format("- Also: {}\n", describeProblem(problems[at]));
  for (const Alert& alert : status.alerts) {
    text += fmt::format("- Alert: {}\n", describeAlert(alert, status, zone));
  }
  for (const Fact& fact : summaryFacts(status, zone)) {
    if (!fact.value.empty()) text += fmt::format("- {}: {}\n", fact.label, printable(fact.value));
  }
  const std::string pending = describePending(status);
  if (!diagnosis.detail.ends_with(pending)) text += fmt::format("- {}\n", pending);
  text += zone.format("\nAs of %F %T %Z", status.readAt);
  if (status.health.clock)
    text += zone.format("; the pipeline's clock is at %F %T %Z", *status.health.clock);
  return withoutMentions(text + ".\n");
}

}  // namespace tidemark

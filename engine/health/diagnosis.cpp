#include "engine/health/diagnosis.h"

#include <algorithm>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/health/alert_wording.h"
#include "engine/health/findings.h"

namespace tidemark {

namespace {

Evidence pendingEvidence(const Status& status) {
  const std::int64_t pending = status.pendingEntries();
  if (pending == 0) return Evidence::None;
  const bool onlyProposals = pending == pendingFor(status, Reason::PastCutoff).count;
  return onlyProposals ? Evidence::Approvals : Evidence::Quarantine;
}

bool hasFinished(const Status& status) {
  return status.engine == EngineState::Stopped && status.run.inputEnded &&
         status.run.failure.empty();
}

Diagnosis finished(const Status& status) {
  return {Condition::Finished, status.pendingEntries() == 0 ? Severity::Good : Severity::Neutral,
          status.run.topic ? "The topic was read to its end, and its windows are closed."
                           : "The replay has finished, and its windows are closed.",
          fmt::format("{} read. {}",
                      countOf(status.health.activity.fates.read(), "record was", "records were"),
                      describePending(status)),
          pendingEvidence(status)};
}

Diagnosis nothingRead(const Status& status) {
  const std::string source = status.run.source.empty() ? "input" : printable(status.run.source);
  return {Condition::NothingRead, Severity::Neutral, "Nothing has been read yet.",
          status.engine == EngineState::Stopped
              ? "The engine is not running, and the store holds no records."
              : fmt::format("The engine is waiting for {}.", source)};
}

Diagnosis healthy(const Status& status, const TimeZone& zone) {
  const std::optional<Duration> lag = status.health.watermarkLag();
  std::string detail =
      lag ? fmt::format("The watermark is {} behind the clock.", describeDuration(*lag))
          : "There is no watermark yet.";
  // Any other group would be a problem.
  for (const EntryGroup& group : status.pendingGroups) {
    if (!group.appliesAt) continue;
    detail += fmt::format(" The schedule applies {} at {}.",
                          countOf(group.totals.count, "too-late event"),
                          describeMinute(*group.appliesAt, status, zone));
  }
  const bool replaying = status.engine == EngineState::Behind && !status.run.topic;
  return {Condition::Healthy, Severity::Good,
          replaying ? "Results are keeping up with the input." : "Results are up to date.", detail,
          pendingEvidence(status)};
}

}  // namespace

bool Findings::has(std::initializer_list<Condition> conditions) const {
  return std::ranges::any_of(problems_, [&](const Diagnosis& problem) {
    return !problem.minor && std::ranges::count(conditions, problem.condition) > 0;
  });
}

Onset Findings::onClock(std::optional<Time> time) const {
  const Time clock = health_.clock.value_or(status_.readAt);
  const Time since = time.value_or(health_.firstClock.value_or(clock));
  return {since, std::max(clock - since, Duration())};
}

Onset Findings::onWallClock(Time time) const {
  return {std::min(time, health_.clock.value_or(time)),
          std::max(status_.readAt - time, Duration())};
}

std::string Findings::at(Time time) const {
  return describeMinute(time, status_, zone_);
}

void Findings::examineAlerts() {
  using enum Condition;
  const auto isTold = [&](AlertKind kind) {
    switch (kind) {
      case AlertKind::WatermarkLag:
        return has({PartitionBehind, InputBehind, AllSilent, JobStalled});
      case AlertKind::DropRatio:
        return has({InvalidInput, ClocksAhead, IdsReused, TooLate, Expired, ApprovalsWaiting});
      case AlertKind::RecomputeBacklog: return has({TooLate});
      case AlertKind::NearCutoff: return status_.engine == EngineState::Stopped;
      case AlertKind::NoData: return has({AllSilent, JobStalled});
      case AlertKind::ConsumerLag: return has({Backlog, PartitionBlocked, JobStalled});
      case AlertKind::JobStalled: return has({JobStalled});
      case AlertKind::Disconnected: return has({BrokerUnreachable});
      case AlertKind::OutputFailing: return has({OutputFailing});
      case AlertKind::SinkTaken:
      case AlertKind::LostRecords:
      case AlertKind::SilentPartition:
      case AlertKind::VolumeDrop: return true;
      default: return false;
    }
  };
  for (const Alert& alert : status_.alerts) {
    if (alert.recovering || isTold(alert.kind)) continue;
    const bool isSymptom = alert.kind == AlertKind::LatenessP99 ||
                           alert.kind == AlertKind::CorrectionRatio ||
                           status_.engine == EngineState::Stopped;
    add(goesByWallClock(alert.kind) ? onWallClock(alert.fired.wall) : onClock(alert.fired.clock),
        {.condition = AlertFiring,
         .severity = Severity::Warning,
         .headline = alertTitle(alert) + '.',
         .detail = alertDetail(alert),
         .evidence = Evidence::Alerts,
         .minor = isSymptom && !status_.run.inputEnded});
  }
}

Duration lagLimit(const Pipeline& pipeline) {
  constexpr AlertKind kKind = AlertKind::WatermarkLag;
  return Duration(limitOf(kKind, pipeline).value_or(defaultLimit(kKind, pipeline)));
}

std::vector<Diagnosis> findProblems(const Status& status, const TimeZone& zone) {
  Findings findings(status, zone);
  findings.examineJob();
  findings.examineEngine();
  findings.examineInput();
  findings.examineQuarantine();
  findings.examineAlerts();
  std::vector<Diagnosis> problems = findings.take();
  const bool allMinor = std::ranges::all_of(problems, &Diagnosis::minor);
  // What is left over from a replay matters less than that it has ended.
  if (allMinor && !problems.empty() && hasFinished(status)) {
    problems.insert(problems.begin(), finished(status))->onset = {
        status.health.clock.value_or(status.readAt)};
  }
  for (Diagnosis& problem : problems) {
    if (problem.minor && (!allMinor || hasFinished(status))) problem.severity = Severity::Neutral;
  }
  std::ranges::stable_sort(problems, std::greater(), [](const Diagnosis& problem) {
    return std::pair(problem.severity, problem.onset->since);
  });
  return problems;
}

Diagnosis diagnose(const Status& status, const TimeZone& zone) {
  if (std::vector<Diagnosis> problems = findProblems(status, zone); !problems.empty())
    return std::move(problems.front());
  if (status.health.activity.fates.read() == 0) return nothingRead(status);
  return hasFinished(status) ? finished(status) : healthy(status, zone);
}

Diagnosis diagnose(const PipelineStatus& pipeline, const TimeZone& zone) {
  if (pipeline.status) return diagnose(*pipeline.status, zone);
  return {Condition::NotRunning, Severity::Bad, "The store cannot be read.",
          printable(pipeline.failure)};
}

void sortWorstFirst(std::vector<PipelineStatus>& pipelines) {
  std::ranges::stable_sort(pipelines, std::greater(), [](const PipelineStatus& pipeline) {
    return std::pair(diagnose(pipeline).severity,
                     pipeline.status && pipeline.status->unansweredRequests > 0);
  });
}

std::string describeProblem(const Diagnosis& problem) {
  const bool hasAge = problem.onset && problem.onset->age >= std::chrono::seconds(1);
  const std::string age =
      hasAge ? fmt::format(
                   " (for {})",
                   describeDuration(std::chrono::floor<std::chrono::seconds>(problem.onset->age)))
             : "";
  return fmt::format("{} {}{}", problem.headline, problem.detail, age);
}

}  // namespace tidemark

#include "engine/report/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/model/text.h"
#include "engine/report/alert_wording.h"
#include "engine/report/findings.h"
#include "engine/report/wording.h"

namespace tidemark {
namespace {

class Examination {
 public:
  Examination(const Status& status, const TimeZone& zone)
      : status_(status), health_(status.health), zone_(zone) {}

  // What stops results comes first, then what makes them wrong, then what makes them stale, and
  // chores last.
  [[nodiscard]] Diagnosis conclude() const {
    const bool stopped = status_.engine == EngineState::Stopped;
    const bool empty = health_.activity.fates.read() == 0;
    if (stopped && status_.run.failure.empty()) {
      if (empty) return nothingRead();
      if (status_.run.inputEnded) return afterInput();
    }
    if (Finding found = findEngineTrouble(status_, zone_)) return *found;
    if (empty) return findBacklog(status_).value_or(nothingRead());
    if (Finding found = allSilent()) return *found;
    if (Finding found =
            findRecentlyHeld(status_, zone_, {Reason::Invalid, Reason::Future, Reason::Conflict}))
      return *found;
    if (Finding found = findBacklog(status_)) return *found;
    if (Finding found = behind()) return *found;
    if (Finding found = findRecentlyHeld(status_, zone_, {Reason::TooLate})) return *found;
    if (Finding found = findLostRecords(status_, zone_)) return *found;
    if (Finding found = findMuchPending(status_)) return *found;
    if (Finding found = alertFiring()) return *found;
    return approvalsWaiting().value_or(healthy());
  }

 private:
  [[nodiscard]] Diagnosis nothingRead() const {
    const std::string source = status_.run.source.empty() ? "input" : printable(status_.run.source);
    return {Condition::NothingRead, Severity::Neutral, "Nothing has been read yet.",
            status_.engine == EngineState::Stopped
                ? "The engine is not running, and the store holds no records."
                : fmt::format("The engine is waiting for {}.", source)};
  }

  [[nodiscard]] Diagnosis afterInput() const {
    if (Finding found = findLostRecords(status_, zone_)) return *found;
    if (Finding found = findMuchPending(status_)) return *found;
    return {Condition::Finished, status_.pendingEntries() == 0 ? Severity::Good : Severity::Neutral,
            status_.run.topic ? "The topic was read to its end, and its windows are closed."
                              : "The replay has finished, and its windows are closed.",
            fmt::format("{} read. {}",
                        countOf(health_.activity.fates.read(), "record was", "records were"),
                        describePending(status_)),
            pendingEvidence()};
  }

  [[nodiscard]] Finding allSilent() const {
    if (status_.engine != EngineState::Quiet) return {};
    const std::optional<Time> last = status_.run.lastRecordAt;
    const std::string stillOpen =
        health_.openWindows == 0
            ? ""
            : "; " + countOf(health_.openWindows, "window is", "windows are") + " still open";
    return Diagnosis{
        Condition::AllSilent, Severity::Warning,
        last ? fmt::format("Nothing has arrived since {}.", at(*last)) : "Nothing is arriving.",
        fmt::format("{}, so check the producers{}.",
                    status_.run.topic ? "Kafka answers and every partition is silent"
                                      : "The engine is running and its input is silent",
                    stillOpen),
        Evidence::Partition};
  }

  [[nodiscard]] Finding behind() const {
    const std::optional<Duration> lag = health_.watermarkLag();
    if (!lag || *lag <= lagLimit(status_.pipeline)) return {};
    const std::string headline = fmt::format("Results are {} behind.", describeDuration(*lag));
    const std::string waiting = countOf(health_.waitingWindows, "window is", "windows are");
    const PartitionHealth* slow = straggler();
    if (slow == nullptr) {
      return Diagnosis{
          Condition::InputBehind, Severity::Warning, headline,
          fmt::format("The watermark is at {}, as the input as a whole has brought nothing newer; "
                      "{} waiting.",
                      at(*health_.watermark), waiting),
          Evidence::Windows};
    }
    // With a long idle_timeout, a partition can hold the watermark without sending at all.
    const bool sending = *health_.clock - slow->lastHeard < lagLimit(status_.pipeline) / 2;
    return Diagnosis{
        Condition::PartitionBehind,
        Severity::Warning,
        headline,
        fmt::format("Partition {} {} nothing newer than {} and holds the watermark; {} waiting.",
                    printable(slow->name), sending ? "is sending" : "has sent", at(slow->reached),
                    waiting),
        Evidence::Partition,
        slow->name};
  }

  [[nodiscard]] Finding alertFiring() const {
    const auto alert = std::ranges::find(status_.alerts, false, &Alert::recovering);
    if (alert == status_.alerts.end()) return {};
    return Diagnosis{Condition::AlertFiring, Severity::Warning, alertTitle(*alert) + '.',
                     fmt::format("{} {}", alertDetail(*alert), progress()), Evidence::Alerts};
  }

  [[nodiscard]] Finding approvalsWaiting() const {
    const Totals totals = pendingFor(status_, Reason::PastCutoff);
    if (totals.count == 0) return {};
    return Diagnosis{Condition::ApprovalsWaiting, Severity::Warning,
                     "Changes past the cutoff are waiting for approval.",
                     fmt::format("{} would change settled results. {}",
                                 describeEntries(totals, status_.pipeline), progress()),
                     Evidence::Approvals};
  }

  [[nodiscard]] Diagnosis healthy() const {
    const bool replaying = status_.engine == EngineState::Behind && !status_.run.topic;
    return {Condition::Healthy, Severity::Good,
            replaying ? "Results are keeping up with the input." : "Results are up to date.",
            fmt::format("{} {}", progress(), describePending(status_)), pendingEvidence()};
  }

  [[nodiscard]] std::string at(Time time) const { return describeMinute(time, status_, zone_); }

  // The partition that holds the watermark, if another is keeping up.
  [[nodiscard]] const PartitionHealth* straggler() const {
    const std::vector<PartitionHealth>& all = health_.partitions;
    const auto slow = std::ranges::find(all, true, &PartitionHealth::holdsWatermark);
    const bool otherKeepsUp = std::ranges::any_of(all, [&](const PartitionHealth& other) {
      return !other.holdsWatermark && *health_.clock - other.reached <= lagLimit(status_.pipeline);
    });
    return slow != all.end() && !slow->name.empty() && otherKeepsUp ? &*slow : nullptr;
  }

  [[nodiscard]] std::string progress() const {
    const std::optional<Duration> lag = health_.watermarkLag();
    if (!lag) return "There is no watermark yet.";
    return fmt::format("The watermark is {} behind the clock.", describeDuration(*lag));
  }

  [[nodiscard]] Evidence pendingEvidence() const {
    const std::int64_t pending = status_.pendingEntries();
    if (pending == 0) return Evidence::None;
    const bool onlyProposals = pending == pendingFor(status_, Reason::PastCutoff).count;
    return onlyProposals ? Evidence::Approvals : Evidence::Quarantine;
  }

  const Status& status_;
  const Health& health_;
  const TimeZone& zone_;
};

}  // namespace

Duration lagLimit(const Pipeline& pipeline) {
  constexpr AlertKind kKind = AlertKind::WatermarkLag;
  return Duration(limitOf(kKind, pipeline).value_or(defaultLimit(kKind, pipeline)));
}

Diagnosis diagnose(const Status& status, const TimeZone& zone) {
  return Examination(status, zone).conclude();
}

}  // namespace tidemark

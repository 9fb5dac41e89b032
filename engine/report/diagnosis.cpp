#include "engine/report/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/model/text.h"
#include "engine/report/wording.h"

namespace tidemark {
namespace {

using Finding = std::optional<Diagnosis>;

// Each method looks for one state of affairs.
class Examination {
 public:
  Examination(const Status& status, const TimeZone& zone)
      : status_(status), health_(status.health), zone_(zone) {}

  [[nodiscard]] Finding nothingRead() const {
    if (health_.activity.fates.read() > 0) return {};
    const std::string source = status_.run.source.empty() ? "input" : printable(status_.run.source);
    return Diagnosis{Severity::Neutral, "Nothing has been read yet.",
                     stopped() ? "The engine is not running, and the store holds no records."
                               : fmt::format("The engine is waiting for {}.", source)};
  }

  [[nodiscard]] Finding manyInvalid() const {
    const double share = shareOf(pendingFor(status_, Reason::Invalid));
    if (share <= kTroublingShare) return {};
    const EntryGroup& largest =
        *std::ranges::find(status_.pendingGroups, Reason::Invalid, &EntryGroup::reason);
    return Diagnosis{
        Severity::Bad, fmt::format("{} of the events are invalid.", describeRatio(share)),
        fmt::format("In {}: {}. They stay out of the results until the pipeline can read them.",
                    countOf(largest.totals.count, "record"), printable(largest.cause)),
        Evidence::Quarantine};
  }

  [[nodiscard]] Finding clocksAhead() const {
    const double share = shareOf(pendingFor(status_, Reason::Future));
    if (share <= kTroublingShare) return {};
    return Diagnosis{
        Severity::Bad, "Producers' clocks are running ahead.",
        fmt::format("{} of the events are dated more than {} after they arrived, and are held "
                    "back. Check the producers' clocks, and fields.time_zone.",
                    describeRatio(share), describeDuration(status_.pipeline.watermark.maxFuture)),
        Evidence::Quarantine};
  }

  [[nodiscard]] Finding manyTooLate() const {
    const double share =
        shareOf(pendingFor(status_, Reason::TooLate) + pendingFor(status_, Reason::PastCutoff));
    if (share <= kTroublingShare) return {};
    return Diagnosis{
        Severity::Warning,
        fmt::format("{} of the events came too late to be counted.", describeRatio(share)),
        fmt::format("Windows take late events for {}, and lateness is {}. Review them in "
                    "quarantine, or allow more lateness.",
                    describeDuration(status_.pipeline.lateness.allowed),
                    describeLateness(health_.activity.lateness)),
        Evidence::Quarantine};
  }

  [[nodiscard]] Finding manyConflicts() const {
    const double share = shareOf(pendingFor(status_, Reason::Conflict));
    if (share <= kTroublingShare) return {};
    return Diagnosis{
        Severity::Bad, fmt::format("{} of the events reuse another's id.", describeRatio(share)),
        "They have another key or amount, so they are held back. Check that fields.id is unique.",
        Evidence::Quarantine};
  }

  [[nodiscard]] Finding notRunning() const {
    if (!stopped()) return {};
    if (status_.run.inputEnded) return finished();
    const std::string reached =
        health_.watermark ? fmt::format("Results are complete up to {}. ", at(*health_.watermark))
                          : "";
    return Diagnosis{Severity::Warning, "The engine is not running.",
                     fmt::format("{}{} still open; run the input again to go on.", reached,
                                 countOf(health_.openWindows, "window is", "windows are")),
                     Evidence::Windows};
  }

  [[nodiscard]] Finding allSilent() const {
    if (status_.engine != EngineState::Quiet) return {};
    const std::optional<Time> last = status_.run.lastRecordAt;
    return Diagnosis{
        Severity::Warning,
        last ? fmt::format("Nothing has arrived since {}.", at(*last)) : "Nothing is arriving.",
        fmt::format("The engine is running and its input is silent; {} still open.",
                    countOf(health_.openWindows, "window is", "windows are")),
        Evidence::Windows};
  }

  [[nodiscard]] Finding behind() const {
    const std::optional<Duration> lag = health_.watermarkLag();
    if (!lag || *lag <= lagLimit(status_.pipeline)) return {};
    Diagnosis found{Severity::Warning,
                    fmt::format("Results are {} behind.", describeDuration(*lag))};
    const std::string waiting = countOf(health_.waitingWindows, "window is", "windows are");
    if (const PartitionHealth* slow = straggler()) {
      found.detail = fmt::format(
          "Partition {} is still sending, but nothing newer than {}, so it holds the watermark; "
          "{} waiting.",
          printable(slow->name), at(slow->reached), waiting);
      found.evidence = Evidence::Partition;
      found.partition = slow->name;
    } else {
      found.detail = fmt::format(
          "The watermark is at {}, as the input as a whole has brought nothing newer; {} waiting.",
          at(*health_.watermark), waiting);
      found.evidence = Evidence::Windows;
    }
    return found;
  }

  [[nodiscard]] Finding approvalsWaiting() const {
    const Totals totals = pendingFor(status_, Reason::PastCutoff);
    if (totals.count == 0) return {};
    return Diagnosis{Severity::Warning, "Changes past the cutoff are waiting for approval.",
                     fmt::format("{} would change settled results. {}",
                                 describeEntries(totals, status_.pipeline), progress()),
                     Evidence::Approvals};
  }

  [[nodiscard]] Diagnosis healthy() const {
    return {Severity::Good,
            status_.engine == EngineState::Behind ? "Results are keeping up with the input."
                                                  : "Results are up to date.",
            fmt::format("{} {}", progress(), describePending()), pendingEvidence()};
  }

 private:
  [[nodiscard]] bool stopped() const { return status_.engine == EngineState::Stopped; }

  [[nodiscard]] double shareOf(Totals totals) const {
    return ratioOf(totals.count, health_.activity.fates.events());
  }

  // With its date only if that is not the clock's.
  [[nodiscard]] std::string at(Time time) const {
    const bool sameDay =
        health_.clock && zone_.format("%F", time) == zone_.format("%F", *health_.clock);
    return zone_.format(sameDay ? "%H:%M %Z" : "%F %H:%M %Z", time);
  }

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

  [[nodiscard]] std::string describePending() const {
    constexpr std::array<std::string_view, kNames<Reason>.size()> kPhrases{
        "too late", "past the cutoff", "invalid", "from the future", "conflicting", "expired"};
    std::vector<std::string> parts;
    for (std::size_t reason = 0; reason < kPhrases.size(); ++reason) {
      const std::int64_t count = pendingFor(status_, static_cast<Reason>(reason)).count;
      if (count > 0) parts.push_back(fmt::format("{} {}", describeCount(count), kPhrases[reason]));
    }
    if (parts.empty()) return "Nothing is waiting for review.";
    return fmt::format("Waiting for review: {}.", inWords(parts));
  }

  [[nodiscard]] Evidence pendingEvidence() const {
    const std::int64_t pending = status_.pendingEntries();
    if (pending == 0) return Evidence::None;
    const bool onlyProposals = pending == pendingFor(status_, Reason::PastCutoff).count;
    return onlyProposals ? Evidence::Approvals : Evidence::Quarantine;
  }

  [[nodiscard]] Diagnosis finished() const {
    return {status_.pendingEntries() == 0 ? Severity::Good : Severity::Neutral,
            "The replay has finished, and its windows are closed.",
            fmt::format("{} read. {}",
                        countOf(health_.activity.fates.read(), "record was", "records were"),
                        describePending()),
            pendingEvidence()};
  }

  const Status& status_;
  const Health& health_;
  const TimeZone& zone_;
};

}  // namespace

Duration lagLimit(const Pipeline& pipeline) {
  // A healthy watermark trails by out_of_orderness, and more while a partition is turning idle.
  const Duration usual = pipeline.watermark.outOfOrderness + pipeline.watermark.idleTimeout;
  return std::max<Duration>(std::chrono::minutes(5), 2 * usual);
}

Diagnosis diagnose(const Status& status, const TimeZone& zone) {
  const Examination examination(status, zone);
  // Wrong results come before stale ones, and those before chores.
  for (const auto check :
       {&Examination::nothingRead, &Examination::manyInvalid, &Examination::clocksAhead,
        &Examination::manyConflicts, &Examination::manyTooLate, &Examination::notRunning,
        &Examination::allSilent, &Examination::behind, &Examination::approvalsWaiting}) {
    if (Finding found = (examination.*check)()) return *found;
  }
  return examination.healthy();
}

}  // namespace tidemark

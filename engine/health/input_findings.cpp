#include <algorithm>

#include "engine/base/text.h"
#include "engine/health/alert_wording.h"
#include "engine/health/findings.h"

namespace tidemark {

namespace {

// The partition that holds the watermark, if another is keeping up.
const PartitionHealth* stragglerOf(const Status& status) {
  const std::vector<PartitionHealth>& all = status.health.partitions;
  const auto slow = std::ranges::find(all, true, &PartitionHealth::holdsWatermark);
  const bool otherKeepsUp = std::ranges::any_of(all, [&](const PartitionHealth& other) {
    return !other.holdsWatermark &&
           *status.health.clock - other.reached <= lagLimit(status.pipeline);
  });
  return slow != all.end() && !slow->name.empty() && otherKeepsUp ? &*slow : nullptr;
}

}  // namespace

void Findings::examineInput() {
  if (health_.activity.fates.read() == 0 || has({Condition::JobStalled})) return;
  if (status_.engine == EngineState::Quiet) {
    addAllSilent();
  } else if (status_.engine != EngineState::Stopped) {
    examineLag();
  }
  examineSilences();
  const auto drop = std::ranges::find(status_.alerts, AlertKind::VolumeDrop, &Alert::kind);
  if (drop == status_.alerts.end()) return;
  add(onClock(drop->fired.clock),
      {Condition::VolumeDrop,
       Severity::Warning,
       fmt::format("Events are missing from {}.", printable(drop->subject)),
       fmt::format(
           "Up to {} fewer than the usual share have come. Totals are low until they arrive.",
           describeAlertValue(drop->kind, drop->worst)),
       Evidence::Windows,
       {},
       {},
       status_.droppedKey});
}

void Findings::addAllSilent() {
  const std::optional<Time> last = status_.run.lastRecordAt;
  const std::string stillOpen =
      health_.openWindows == 0
          ? ""
          : "; " + countOf(health_.openWindows, "window is", "windows are") + " still open";
  add(onWallClock(last.value_or(status_.readAt)),
      {Condition::AllSilent, Severity::Warning,
       last ? fmt::format("Nothing has arrived since {}.", at(*last)) : "Nothing is arriving.",
       fmt::format("{}, so check the producers{}.",
                   status_.run.topic ? "Kafka answers and every partition is silent"
                                     : "The engine is running and its input is silent",
                   stillOpen),
       Evidence::Partition});
}

void Findings::examineLag() {
  const std::optional<Duration> lag = health_.watermarkLag();
  const Duration limit = lagLimit(status_.pipeline);
  if (!lag || *lag <= limit) return;
  const Onset onset = onClock(*health_.watermark + limit);
  const std::string headline = fmt::format("Results are {} behind.", describeDuration(*lag));
  const std::string waiting = countOf(health_.waitingWindows, "window is", "windows are");
  const PartitionHealth* slow = stragglerOf(status_);
  if (slow == nullptr) {
    return add(onset, {Condition::InputBehind, Severity::Warning, headline,
                       fmt::format("The watermark is at {}, as the input as a whole has brought "
                                   "nothing newer; {} waiting.",
                                   at(*health_.watermark), waiting),
                       Evidence::Windows});
  }
  // With a long idle_timeout, a partition can hold the watermark without sending at all.
  const bool sending = *health_.clock - slow->lastHeard < limit / 2;
  add(onset,
      {Condition::PartitionBehind, Severity::Warning, headline,
       fmt::format("Partition {} {} nothing newer than {} and holds the watermark; {} waiting.",
                   printable(slow->name), sending ? "is sending" : "has sent", at(slow->reached),
                   waiting),
       Evidence::Partition, slow->name});
}

void Findings::examineSilences() {
  std::vector<std::string> names;
  Time last = kDistantPast;
  for (const PartitionHealth& partition : health_.partitions) {
    if (!partition.silent) continue;
    names.push_back(partition.name);
    last = std::max(last, partition.lastHeard);
  }
  if (names.empty()) return;
  const bool one = names.size() == 1;
  const Onset onset = onClock(last);
  add(onset, {Condition::SilentPartition, Severity::Warning,
              fmt::format("{} {} been silent for {}.", describePartitions(names),
                          one ? "has" : "have", describeDuration(onset.age)),
              fmt::format("Nothing readable has come from {} since {}, while others deliver. "
                          "Totals lack {} events, which may arrive late.",
                          one ? "it" : "them", at(last), one ? "its" : "their"),
              Evidence::Partition, one ? names.front() : ""});
}

}  // namespace tidemark

#include "engine/windowing/engine.h"

// On Flink the job decides each record's fate, and moves the watermark. Revisions, the quarantine
// and the schedule go on as they do for records.

namespace tidemark {

std::optional<std::int64_t> Engine::takeTotal(const JobTotal& total) {
  if (stageOf(total.windowKey.window) >= Stage::Closed) return std::nullopt;
  advanceTo(total.clock);
  const OpenWindows::Place place = windows_.placeWindow(total.windowKey, *clock_);
  const auto share = jobShares_.find(total.windowKey);
  const Totals growth = total.totals.growthSince(
      share != jobShares_.end() ? share->second
                                : windows_.at(place.slot).totalsAt(place.span.first));
  // After a change in the number of partitions, an earlier total can be read after a later one.
  if (growth.count <= 0) return 0;
  if (share != jobShares_.end()) {
    share->second = total.totals;
    jobSharesChanged_ = true;
  }
  windows_.add(place, growth);
  arm(place);
  return growth.count;
}

void Engine::takeHeld(const Record& record, const RawRecord& raw, Reason reason, Time arrival) {
  advanceTo(arrival);
  ++recordsRead_;
  if (reason == Reason::TooLate) {
    const Window window = windowOf(*record.eventTime);
    const Stage stage = stageOf(window);
    if (stage == Stage::Expired) reason = Reason::Expired;
    if (stage == Stage::PastCutoff) reason = Reason::PastCutoff;
    if (reason == Reason::TooLate) noteTooLate(record, window);
    if (reason != Reason::Expired) activityNow().lateness.add(arrival - *record.eventTime);
  }
  Hold held = holdFor(reason, record.eventTime);
  held.clock = arrival;
  held.ahead = record.eventTime.value_or(arrival) - arrival;
  output_.quarantine(record, raw, held);
  activityNow().fates.add(Fate::Quarantined);
}

void Engine::takeCounts(const JobProgress& progress,
                        absl::FunctionRef<std::string(PartitionId)> nameOf) {
  if (!progress.clock) return;
  advanceTo(*progress.clock);
  for (const PartitionProgress& partition : progress.partitions) {
    if (partition.reached)
      watermark_.note(nameOf(partition.partition), *partition.reached, *clock_, partition.records);
  }
  fireDue();
  recordsRead_ += progress.fates.read();
  Activity& activity = activityNow();
  activity.fates += progress.fates;
  activity.lateness.merge(progress.lateness);
}

void Engine::followJob(Time watermark, Time closed) {
  advanceTo(watermark);
  watermark_.raiseTo(watermark);
  closedByJob_ = std::max(closedByJob_, std::min(closed, watermark));
  followWatermark();
  noteLag();
}

void Engine::saveJobShares() {
  while (!jobShares_.empty() && stageOf(jobShares_.begin()->first.window) >= Stage::Closed) {
    jobShares_.erase(jobShares_.begin());
    jobSharesChanged_ = true;
  }
  if (!std::exchange(jobSharesChanged_, false)) return;
  std::vector<JobShare> all;
  all.reserve(jobShares_.size());
  for (const auto& [windowKey, totals] : jobShares_) all.push_back({windowKey, totals});
  state_.saveJobShares(all);
}

}  // namespace tidemark

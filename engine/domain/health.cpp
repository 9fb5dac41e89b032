#include "engine/domain/health.h"

#include "engine/base/text.h"

namespace tidemark {

void FateCounts::add(Fate fate) {
  switch (fate) {
    case Fate::OnTime: ++onTime; break;
    case Fate::Late: ++late; break;
    case Fate::Duplicate: ++duplicate; break;
    case Fate::Heartbeat: ++heartbeat; break;
    case Fate::Quarantined: ++quarantined; break;
    case Fate::Filtered: ++filtered; break;
  }
}

FateCounts& FateCounts::operator+=(const FateCounts& other) {
  onTime += other.onTime;
  late += other.late;
  duplicate += other.duplicate;
  heartbeat += other.heartbeat;
  quarantined += other.quarantined;
  filtered += other.filtered;
  return *this;
}

FateCounts operator-(const FateCounts& a, const FateCounts& b) {
  return {a.onTime - b.onTime,           a.late - b.late,
          a.duplicate - b.duplicate,     a.heartbeat - b.heartbeat,
          a.quarantined - b.quarantined, a.filtered - b.filtered};
}

Delays& Delays::operator+=(const Delays& other) {
  count += other.count;
  total += other.total;
  longest = std::max(longest, other.longest);
  return *this;
}

Activity& Activity::operator+=(const Activity& other) {
  fates += other.fates;
  lateness.merge(other.lateness);
  toFirstRevision += other.toFirstRevision;
  toFinal += other.toFinal;
  return *this;
}

Backlog& Backlog::operator+=(const Backlog& other) {
  totals += other.totals;
  if (other.oldestArrival) {
    oldestArrival = std::min(*other.oldestArrival, oldestArrival.value_or(kDistantFuture));
  }
  return *this;
}

std::optional<Duration> Health::watermarkLag() const {
  if (!clock || !watermark) return std::nullopt;
  return *clock - *watermark;
}

double Health::dropRatio() const {
  return ratioOf(activity.fates.quarantined - appliedEntries, activity.fates.events());
}

void HealthSample::merge(const HealthSample& later) {
  span.to = std::max(span.to, later.span.to);
  activity += later.activity;
  watermarkLag = std::max(watermarkLag, later.watermarkLag);
  stateBytes = std::max(stateBytes, later.stateBytes);
  if (later.backlog.totals.count > backlog.totals.count) backlog = later.backlog;
  const std::size_t known = partitions.size();
  partitions.resize(std::max(known, later.partitions.size()));
  for (std::size_t index = 0; index < later.partitions.size(); ++index) {
    PartitionSample& mine = partitions[index];
    const PartitionSample& theirs = later.partitions[index];
    // An idle partition holds nothing back, so its lag counts only if it was never active.
    if (index >= known || (mine.idle && !theirs.idle)) {
      mine = {mine.records, theirs.lag, theirs.idle};
    } else if (mine.idle == theirs.idle) {
      mine.lag = std::max(mine.lag, theirs.lag);
    }
    mine.records += theirs.records;
  }
}

std::string describePartitions(std::vector<std::string> names) {
  constexpr std::size_t kLongestName = 40;
  for (std::string& name : names) name = name.empty() ? "(none)" : printable(name, kLongestName);
  const char* noun = names.size() == 1 ? "Partition " : "Partitions ";
  return noun + someInWords(std::move(names));
}

}  // namespace tidemark

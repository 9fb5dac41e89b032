#include "engine/flink/job_lag.h"

namespace tidemark {

std::vector<PartitionLag> JobLag::measure(const OffsetPoll& poll, const Offsets& ends,
                                          Duration usualWait, Time now) {
  constexpr int kEndsKept = 200;
  std::vector<PartitionLag> lags;
  for (PartitionId partition = 0; partition < std::ssize(poll.extents); ++partition) {
    const Extent& extent = poll.extents[partition];
    if (partition == std::ssize(tracks_))
      tracks_.push_back({start_.latest || start_.time ? extent.stable : extent.first});
    if (!poll.shape.has(partition)) continue;
    auto& [first, unreached] = tracks_[partition];
    std::int64_t next =
        partition < std::ssize(ends) && ends[partition] > 0 ? ends[partition] : first;
    next = std::max(next, extent.first);
    // The marker of a transaction takes an offset, and no job reports having read it.
    if (next + 1 == extent.stable) ++next;
    while (!unreached.empty() && unreached.front().offset <= next + 1) unreached.pop_front();
    const bool isDue =
        unreached.empty() ||
        now - unreached.back().at >=
            std::max<Duration>((now - unreached.front().at) / kEndsKept, Duration(500));
    if (extent.stable > next && isDue) unreached.push_back({extent.stable, now});
    const Duration age = unreached.empty() ? Duration() : now - unreached.front().at - usualWait;
    lags.push_back({partition, next, extent.stable, std::max(age, Duration())});
  }
  return lags;
}

}  // namespace tidemark

#include "engine/sink/topic_scanner.h"

#include <algorithm>

namespace tidemark {

bool TopicScanner::scan(Publishing& publishing, Offsets from, const Offsets& to,
                        const std::function<bool(const RawRecord&)>& visit) {
  from.resize(to.size());
  const auto isEmpty = [&] { return std::ranges::equal(from, to, std::greater_equal()); };
  if (isEmpty()) return true;
  const Offsets firsts =
      writer_.observer().firstOffsets(writer_.topic(), static_cast<PartitionId>(to.size()));
  std::ranges::transform(from, firsts, from.begin(), std::ranges::max);
  if (isEmpty()) return true;
  if (isDenied_) return false;
  try {
    fetch(publishing, from, to, visit);
    fetcher_->stopAll();
  } catch (const ReadDenied&) {
    isDenied_ = true;
    fetcher_.reset();
  } catch (const Error&) {
    fetcher_.reset();
    throw;
  }
  return !isDenied_;
}

void TopicScanner::fetch(Publishing& publishing, const Offsets& from, const Offsets& to,
                         const std::function<bool(const RawRecord&)>& visit) {
  constexpr std::chrono::seconds kLongestSilence(30);
  const auto partitions = static_cast<PartitionId>(to.size());
  const TopicList topics(writer_.topic());
  const TopicShape shape(topics, [&](const std::string&) { return partitions; });
  if (!fetcher_ || fetcher_->shape() != shape) fetcher_.emplace(writer_.cluster(), topics, shape);
  for (const std::int64_t offset : from) fetcher_->startNext(offset);
  for (PartitionId partition = 0; partition < partitions; ++partition) {
    auto heardAt = std::chrono::steady_clock::now();
    while (fetcher_->reached(partition) < to[partition]) {
      const std::unique_ptr<Batch> chunk = fetcher_->fetch(partition, to[partition], Duration(50));
      if (chunk) {
        heardAt = std::chrono::steady_clock::now();
        publishing.noteProgress();
        if (!std::ranges::all_of(chunk->raw, std::cref(visit))) return;
        continue;
      }
      const auto explain = [&] {
        return fmt::format(
            "Partition {} of {} gives no messages, and must be checked before more are written.",
            partition, writer_.topic());
      };
      if (std::chrono::steady_clock::now() - heardAt > kLongestSilence)
        throw Error("{}", explain());
      publishing.noteSilence(explain);
    }
  }
}

}  // namespace tidemark

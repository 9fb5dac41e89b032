#include "engine/advisor/copy_finder.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "engine/domain/health.h"

namespace tidemark {
namespace {

constexpr std::size_t kIdShards = 256;
constexpr std::size_t kIdsPerBlock = 1024;
constexpr std::size_t kMostIdsCompared = 1'000'000;
constexpr std::size_t kEventsPerStretch = 1'000'000;

}  // namespace

CopyFinder::CopyFinder(SpillSpace& space)
    : space_(space), shards_(kIdShards, SpilledList<Seen>(space, kIdsPerBlock)) {}

void CopyFinder::add(std::int64_t event, const HashedId& id, Time eventTime) {
  shards_[id.low % kIdShards].add({event, id, eventTime});
}

void CopyFinder::compare(const Progress& progress) {
  for (; !shards_.empty(); shards_.pop_back()) {
    if (progress) progress("Finding copies", 1 - ratioOf(std::ssize(shards_), kIdShards));
    const auto parts = static_cast<std::uint32_t>(shards_.back().size() / kMostIdsCompared + 1);
    for (std::uint32_t part = 0; part < parts; ++part) comparePart(shards_.back(), part, parts);
  }
}

void CopyFinder::comparePart(const SpilledList<Seen>& shard, std::uint32_t part,
                             std::uint32_t parts) {
  struct Copies {
    Time eventTime;
    std::int64_t first = 0;
    std::int64_t last = 0;
    bool vary = false;
  };
  absl::flat_hash_map<HashedId, Copies, ById, ById> byId;
  byId.reserve(shard.size() / parts);
  const auto belongs = [&](const Seen& seen) { return seen.id.low / kIdShards % parts == part; };
  bool anyCopy = false;
  shard.visitAll([&](const Seen& seen) {
    if (!belongs(seen)) return;
    const auto [found, isFirst] = byId.try_emplace(seen.id, Copies{seen.eventTime, seen.event});
    auto& [id, copies] = *found;
    copies.last = seen.event;
    copies.vary |= id.fingerprint != seen.id.fingerprint || copies.eventTime != seen.eventTime;
    anyCopy |= !isFirst;
  });
  if (!anyCopy) return;
  shard.visitAll([&](const Seen& seen) {
    if (!belongs(seen)) return;
    const Copies& copies = byId.at(seen.id);
    if (copies.vary) {
      mark(seen, seen.event == copies.last ? CopyKind::LastVarying : CopyKind::Varying);
    } else if (seen.event != copies.first) {
      mark(seen, CopyKind::Repeat);
    }
  });
}

void CopyFinder::mark(const Seen& copy, CopyKind kind) {
  const std::size_t stretch = copy.event / kEventsPerStretch;
  while (marks_.size() <= stretch) marks_.emplace_back(space_, kIdsPerBlock);
  marks_[stretch].add({copy.event, copy.id, kind});
}

const CopyMark* CopyFinder::markOf(std::int64_t event) {
  if (event / kEventsPerStretch == stretchesRead_ && stretchesRead_ < marks_.size()) {
    marks_[stretchesRead_++].visitAll([this](const CopyMark& mark) { coming_.push_back(mark); });
    std::ranges::sort(coming_, std::greater(), &CopyMark::event);
  }
  if (coming_.empty() || coming_.back().event != event) return nullptr;
  current_ = coming_.back();
  coming_.pop_back();
  return &current_;
}

}  // namespace tidemark

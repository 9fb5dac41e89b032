#include "engine/source/segment.h"

#include <algorithm>
#include <ranges>

#include "engine/base/packing.h"

namespace tidemark {
namespace {

constexpr std::string_view kFilePositionTag = "file:";
constexpr std::size_t kHeadBytes = 4096;

// Those that begin like the file, shortest first.
std::vector<StoredSegment> candidatesFor(const KnownFile& file,
                                         const std::vector<StoredSource>& stored, bool wholeFiles) {
  std::vector<StoredSegment> candidates;
  for (const StoredSource& source : stored) {
    std::optional<Segment> segment = Segment::fromPosition(source.position);
    if (segment && segment->wholeFile == wholeFiles &&
        segment->headHash == file.headHash(segment->end.offset)) {
      candidates.push_back({source.info, std::move(*segment)});
    }
  }
  std::ranges::sort(candidates, {}, [](const StoredSegment& known) {
    return std::pair(known.segment.end.offset, known.segment.done);
  });
  return candidates;
}

}  // namespace

std::string Segment::positionAfter(const Batch& batch, std::size_t count) const {
  Segment after = *this;
  after.done = batch.firstIndex + static_cast<std::int64_t>(count);
  // The place of an item is none that reading could begin at.
  if (order == ReplayOrder::Lines && batch.source->dialect.itemPath.empty()) {
    // A batch does not tell where the record after its last one starts.
    const std::size_t index = std::min(count, batch.raw.size() - 1);
    after.resumeAt = {batch.raw[index].offset, batch.raw[index].line};
    after.resumeIndex = batch.firstIndex + static_cast<std::int64_t>(index);
    if (batch.raw[index].defect == Defect::NoList) {
      after.resumeAt.nesting.toEnter = std::ssize(batch.source->dialect.listPath) + 1;
    }
  }
  for (const Record& record : std::span(batch.records).first(count) | std::views::reverse) {
    if (!record.eventTime) continue;
    after.lastTimes = {record.eventTime, timed ? record.arrival : std::nullopt};
    break;
  }
  return after.position();
}

std::string Segment::position() const {
  return std::string(kFilePositionTag) + pack(*this);
}

std::set<SourceId> KnownFile::sources() const {
  std::set<SourceId> ids;
  for (const StoredSegment& part : parts) ids.insert(part.info.id);
  return ids;
}

std::optional<Segment> Segment::fromPosition(std::string_view position) {
  if (!position.starts_with(kFilePositionTag)) return std::nullopt;
  return unpack<Segment>(position.substr(kFilePositionTag.size()));
}

std::uint64_t KnownFile::headHash(std::int64_t end) const {
  return hash64(std::string_view(head).substr(0, end));
}

KnownFile findInStore(const std::shared_ptr<const InputFile>& file,
                      const std::vector<StoredSource>& stored, const StopFlag& stop,
                      bool wholeFiles) {
  InputBuffer buffer(file);
  buffer.startHashing();
  while (buffer.view().size() < kHeadBytes && !buffer.ended()) buffer.fill(stop);
  KnownFile known{.head = std::string(buffer.view().substr(0, kHeadBytes))};

  const std::vector<StoredSegment> candidates = candidatesFor(known, stored, wholeFiles);
  std::string edge;
  for (const StoredSegment& candidate : candidates) {
    if (const std::int64_t last = candidate.segment.end.offset - 1; buffer.offset() <= last) {
      if (!buffer.skipTo(last, stop)) break;
      while (buffer.view().size() < 2 && !buffer.ended()) buffer.fill(stop);
      edge = buffer.view().substr(0, 2);
    }
    if (!buffer.skipTo(candidate.segment.end.offset, stop)) break;
    if (buffer.hash()->value() != candidate.segment.hash) continue;
    known.longest = known.parts.emplace_back(candidate);
    known.edge = edge;
    known.hash = *buffer.hash();
  }
  const std::int64_t end = known.longest ? known.longest->segment.end.offset : 0;
  for (const StoredSegment& candidate : candidates) {
    if (candidate.segment.from == end) known.lookalike = candidate.info.name;
  }
  return known;
}

}  // namespace tidemark

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "engine/base/hash.h"
#include "engine/domain/arrival_time.h"
#include "engine/domain/batch.h"
#include "engine/format/bytes/input_buffer.h"
#include "engine/format/layout.h"
#include "engine/source/source.h"

namespace tidemark {

// Stores hold these numbers.
enum class ReplayOrder : std::uint8_t { Lines, ByArrival, ByEventTime };

// A stretch of a file's content that is ordered and replayed as one: what the file held when it was
// first read, or what was appended between two runs. With how far the replay has got, this is the
// position that a store keeps for a source, so members may only be added at the end.
struct Segment {
  std::int64_t from = 0;  // 0, or the end of the segment before it
  LineStart end;
  Hash128 hash;                // of all content up to `end`, which is how a file is known
  std::uint64_t headHash = 0;  // of the start of that, to rule out other files cheaply
  std::int64_t records = 0;

  ReplayOrder order = ReplayOrder::Lines;
  bool timed = false;  // whether the file has arrival times
  Time readAt;
  std::string sortedUnder;  // the pipeline's text, so that sorting again gives the same order

  std::int64_t done = 0;         // records, in the order of replay
  LineStart resumeAt;            // where to read from, to get those that are not done
  std::int64_t resumeIndex = 0;  // of the first record that this gives
  RepeatedTimes lastTimes;       // of the records that are done

  bool leftUnfinished = false;  // --keep-open left a last line after it, which no run has read
  bool abandoned = false;       // so what is not done no longer keeps other input out
  bool wholeFile = false;       // it only notes whether a dump or a recording was read to its end

  static auto packed(auto& self) {
    return std::tie(self.from, self.end, self.hash, self.headHash, self.records, self.order,
                    self.timed, self.readAt, self.sortedUnder, self.done, self.resumeAt,
                    self.resumeIndex, self.lastTimes, self.leftUnfinished, self.abandoned,
                    self.wholeFile);
  }

  [[nodiscard]] std::string position() const;
  // The position to store once the first `count` records of `batch` are applied.
  [[nodiscard]] std::string positionAfter(const Batch& batch, std::size_t count) const;
  // Nothing for the position of another kind of source.
  [[nodiscard]] static std::optional<Segment> fromPosition(std::string_view position);
};

struct StoredSegment {
  SourceInfo info;
  Segment segment;

  [[nodiscard]] SourceUpdate asUpdate(std::string abandoned = {}) const {
    return {{info, segment.position()}, std::move(abandoned)};
  }
};

// What a store knows of a file.
struct KnownFile {
  std::string head;                      // the first bytes of the content
  std::vector<StoredSegment> parts;      // all that the content begins with, the shortest first
  std::optional<StoredSegment> longest;  // the last of those
  std::string edge;       // the last byte of `longest`, and the one after it if there is one
  RunningHash hash;       // of the content up to the end of `longest`
  std::string lookalike;  // the name of a stored file that goes on otherwise from there, if any

  [[nodiscard]] std::uint64_t headHash(std::int64_t end) const;
  [[nodiscard]] std::set<SourceId> sources() const;  // of the parts
};

// Among the segments that stand for whole files, or among the others.
[[nodiscard]] KnownFile findInStore(const std::shared_ptr<const InputFile>& file,
                                    const std::vector<StoredSource>& stored, const StopFlag& stop,
                                    bool wholeFiles = false);

}  // namespace tidemark

#pragma once

#include "engine/advisor/spilled_list.h"
#include "engine/domain/decision.h"
#include "engine/domain/record.h"

namespace tidemark {

// Wide, so that a CopyMark has no padding to spill.
enum class CopyKind : std::int64_t {  // NOLINT(performance-enum-size)
  Repeat,       // it and every other copy are just like the first, which has no mark
  Varying,      // the copies differ, so that the lateness settings may decide which is known
  LastVarying,  // after which the id can be forgotten
};

struct CopyMark {
  std::int64_t event = 0;
  HashedId id;
  CopyKind kind = CopyKind::Repeat;
};

// Finds the events whose id comes more than once, however far apart, with few ids in memory: they
// go to disk in shards by hash, and each shard is then compared with itself.
class CopyFinder {
 public:
  explicit CopyFinder(SpillSpace& space);

  // `event` counts the events from 0.
  void add(std::int64_t event, const HashedId& id, Time eventTime);
  // Once, after the last add().
  void compare(const Progress& progress);
  // Null if it has none. Ask for each event in turn.
  [[nodiscard]] const CopyMark* markOf(std::int64_t event);

 private:
  struct Seen {
    std::int64_t event = 0;
    HashedId id;
    Time eventTime;
  };

  void comparePart(const SpilledList<Seen>& shard, std::uint32_t part, std::uint32_t parts);
  void mark(const Seen& copy, CopyKind kind);

  SpillSpace& space_;
  std::vector<SpilledList<Seen>> shards_;
  std::vector<SpilledList<CopyMark>> marks_;  // by stretch of events
  std::size_t stretchesRead_ = 0;
  std::vector<CopyMark> coming_;  // of the present stretch, the next one last
  CopyMark current_;
};

}  // namespace tidemark

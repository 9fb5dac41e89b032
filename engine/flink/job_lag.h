#pragma once

#include <deque>
#include <vector>

#include "engine/kafka/offset_poller.h"

namespace tidemark {

// How far a job, as its store has followed it, is behind the source's topic. A job reports once a
// checkpoint, so it is never level with a busy topic: its lag has the age of the oldest end that it
// has not reached.
class JobLag {
 public:
  explicit JobLag(TopicStart start) : start_(start) {}

  // `ends` is JobPosition::ends(). A record is expected to wait for `usualWait`.
  [[nodiscard]] std::vector<PartitionLag> measure(const OffsetPoll& poll, const Offsets& ends,
                                                  Duration usualWait, Time now);

 private:
  struct SeenEnd {
    std::int64_t offset = 0;
    Time at;
  };
  struct Track {
    std::int64_t first = 0;         // where the job is taken to be until it has read a record
    std::deque<SeenEnd> unreached;  // oldest first
  };

  TopicStart start_;
  std::vector<Track> tracks_;
};

}  // namespace tidemark

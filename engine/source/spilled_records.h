#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/domain/record.h"
#include "engine/source/spill_file.h"

namespace tidemark {

struct TimedRecord {
  Time time;
  RawRecord raw;

  // Offsets differ, so ties keep their line order.
  [[nodiscard]] bool comesBefore(const TimedRecord& other) const {
    return time != other.time ? time < other.time : raw.offset < other.raw.offset;
  }
};

// A record in a block of a SpillFile. Its partition and its timestamp are not kept.
void appendSpilled(std::string& block, const TimedRecord& record);
// Removes the first one from `block`, and points into that.
[[nodiscard]] TimedRecord takeSpilled(std::string_view& block);

// Sorted records in neighbouring blocks of a SpillFile.
struct SortedRun {
  std::int64_t from = 0;
  std::int64_t to = 0;
  std::size_t largestBlock = 0;  // the memory that it takes to read the run
};

class RunWriter {
 public:
  explicit RunWriter(SpillFile& file) : file_(file), run_{.from = file.size()} {}

  void add(const TimedRecord& record);
  [[nodiscard]] SortedRun finish();

 private:
  void flush();

  SpillFile& file_;
  SortedRun run_;
  std::string block_;
};

class RunReader {
 public:
  RunReader(SpillFile& file, SortedRun run) : file_(file), unread_(run) {}

  // False at the end. The bytes of the record before are gone.
  bool advance();
  [[nodiscard]] const TimedRecord& record() const { return record_; }

 private:
  SpillFile& file_;
  SortedRun unread_;
  std::string block_;
  std::string_view rest_;  // of that
  TimedRecord record_;
};

}  // namespace tidemark

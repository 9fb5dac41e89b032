#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "engine/model/record.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace tidemark {

struct TimedRecord {
  Time time;
  RawRecord raw;

  // Offsets differ, so ties keep their line order.
  [[nodiscard]] bool comesBefore(const TimedRecord& other) const {
    return time != other.time ? time < other.time : raw.offset < other.raw.offset;
  }
};

// Compressed blocks in a file that has no name, so that nothing is left behind after a crash.
// One thread at a time may use it.
class SpillFile {
 public:
  explicit SpillFile(std::string directory);
  ~SpillFile();
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;

  [[nodiscard]] std::int64_t size() const { return size_; }
  void append(std::string_view block);
  // Reads the block at `offset`, and returns the offset of the next.
  std::int64_t read(std::int64_t offset, std::string& block);

 private:
  void readExactly(void* into, std::size_t count, std::int64_t offset) const;
  [[noreturn]] void fail(const std::string& cause) const;

  std::string directory_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> compressor_;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> decompressor_;
  int descriptor_ = -1;
  std::int64_t size_ = 0;
  std::string packed_;
};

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
  std::size_t used_ = 0;
  TimedRecord record_;
};

}  // namespace tidemark

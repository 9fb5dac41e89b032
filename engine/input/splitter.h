#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "engine/input/input_buffer.h"
#include "engine/input/layout.h"
#include "engine/model/source.h"

namespace tidemark {

// A batch is full at either. The count bounds what tiny records take once they are decoded.
inline constexpr std::size_t kBatchBytes = std::size_t{1} << 20;
inline constexpr std::size_t kBatchRecords = 16'384;

enum class Flow : std::uint8_t {
  Going,   // there may be records in the batch
  Paused,  // there are none, and a stream has been silent for a while
  Ended    // there are none, and there will be no more
};

// Cuts content into raw records. Where a record ends never depends on how the bytes came in.
class Splitter {
 public:
  // Starts at `start`, which `buffer` must not have passed.
  Splitter(std::unique_ptr<InputBuffer> buffer, Dialect dialect, LineStart start, bool keepOpen,
           const StopFlag& stop);

  // Replaces the bytes and the raw records of `batch`.
  Flow take(Batch& batch, const StopFlag& stop);

  [[nodiscard]] const Dialect& dialect() const { return dialect_; }
  [[nodiscard]] double fractionRead() const { return buffer_->fractionRead(); }
  // Where the next record would start, and the hash of all before it if the buffer keeps one.
  [[nodiscard]] LineStart mark() const;
  [[nodiscard]] Hash128 hash() const;
  // Once it has ended: whether keepOpen left something at mark().
  [[nodiscard]] bool leftUnfinished() const;

 private:
  struct Frame {
    std::size_t length = 0;  // with its line end; 0 if more must be read to tell
    std::int32_t lineEnds = 0;
    Defect defect = Defect::None;
  };
  struct Oversize {
    std::string kept;
    LineStart start;
    Hash128 hashBefore;
  };
  using Instant = std::chrono::steady_clock::time_point;

  [[nodiscard]] Frame frame(std::string_view rest) const;
  [[nodiscard]] Frame frameOpenRow(std::string_view rest, std::size_t firstLine) const;
  [[nodiscard]] bool isFinal() const { return buffer_->ended() && !keepOpen_; }
  bool readMore(bool recordsInHand, Instant since, const StopFlag& stop);
  void handOver(Batch& batch, std::size_t length);
  Flow takeOversize(Batch& batch, const StopFlag& stop);

  std::unique_ptr<InputBuffer> buffer_;
  Dialect dialect_;
  bool keepOpen_;
  std::int64_t line_;
  std::optional<Oversize> oversize_;  // the record that is being passed over
};

}  // namespace tidemark

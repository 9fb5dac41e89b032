#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "engine/domain/batch.h"
#include "engine/format/bytes/input_buffer.h"
#include "engine/format/framer.h"
#include "engine/format/layout.h"

namespace tidemark {

// A batch is full at either. The count bounds what tiny records take once they are decoded.
inline constexpr std::size_t kBatchBytes = std::size_t{1} << 20;
inline constexpr std::size_t kBatchRecords = 16'384;

enum class Flow : std::uint8_t {
  Going,   // there may be records in the batch
  Paused,  // there are none, and a stream has been silent for a while
  Ended    // there are none, and there will be no more
};

// Cuts content into batches of raw records.
class Splitter {
 public:
  // Starts at `start`, which `buffer` must not have passed.
  Splitter(std::unique_ptr<InputBuffer> buffer, Dialect dialect, LineStart start, bool keepOpen,
           const StopFlag& stop);

  // Replaces the bytes and the raw records of `batch`.
  Flow take(Batch& batch, const StopFlag& stop, std::size_t fullAt = kBatchBytes);

  [[nodiscard]] const Dialect& dialect() const { return dialect_; }
  [[nodiscard]] double fractionRead() const { return buffer_->fractionRead(); }
  // Where the next record would start, and the hash of all before it if the buffer keeps one.
  [[nodiscard]] LineStart mark() const;
  [[nodiscard]] Hash128 hash() const;
  // Once it has ended: whether keepOpen has left a last record.
  [[nodiscard]] bool leftUnfinished() const;
  // Once it has ended: what to tell of a last record that keepOpen left.
  [[nodiscard]] std::optional<std::string> noticeAtEnd() const;
  // Once it has ended: throws if a list or a document was never closed.
  void requireClosed() const;

 private:
  struct Oversize {
    std::string kept;
    LineStart start;
    Hash128 hashBefore;
  };
  using Instant = std::chrono::steady_clock::time_point;

  // `used` bytes of the buffer lie before `rest`.
  [[nodiscard]] Frame frame(std::string_view rest, std::size_t used);
  [[nodiscard]] bool mayHaveHoles() const;
  [[nodiscard]] Sequel sequel() const;
  [[nodiscard]] Frame upToHole(std::string_view rest, Frame whole) const;
  bool readMore(bool recordsInHand, Instant since, const StopFlag& stop);
  void readAhead(std::size_t size, const StopFlag& stop);
  void handOver(Batch& batch, std::size_t length);
  Flow takeOversize(Batch& batch, const StopFlag& stop);

  std::unique_ptr<InputBuffer> buffer_;
  Dialect dialect_;
  std::unique_ptr<Framer> framer_;
  bool keepOpen_;

  std::int64_t line_;
  std::size_t noHoleBefore_ = 0;      // an offset, which spares a search in each record
  std::optional<Oversize> oversize_;  // the record that is being passed over
};

}  // namespace tidemark

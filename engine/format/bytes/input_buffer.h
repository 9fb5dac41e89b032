#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/hash.h"
#include "engine/format/bytes/content.h"

namespace tidemark {

// Work that is given one of these throws Cancelled soon after it is set.
using StopFlag = std::atomic<bool>;
void throwIfStopped(const StopFlag& stop);

// The part of a file's content that was read and is not yet consumed.
class InputBuffer {
 public:
  // With `end`, the content stops there, and it is an Error if it stops sooner.
  explicit InputBuffer(std::shared_ptr<const InputFile> file,
                       std::optional<std::int64_t> end = std::nullopt);

  [[nodiscard]] const InputFile& file() const { return *file_; }
  [[nodiscard]] std::string_view view() const { return {bytes_.data() + begin_, size_}; }
  [[nodiscard]] std::int64_t offset() const { return offset_; }  // of the view
  [[nodiscard]] bool ended() const;                              // nothing will be added
  [[nodiscard]] double fractionRead() const { return content_.fractionRead(); }

  // Adds to the view, which may move. False if nothing came for now.
  bool fill(const StopFlag& stop);
  void consume(std::size_t count);
  // Consumes them, and leaves them in `into`. It may trade memory with that, to spare a copy.
  void consumeInto(std::string& into, std::size_t count, std::size_t padding);
  // Consumes all before `offset`. False if the content is shorter.
  bool skipTo(std::int64_t offset, const StopFlag& stop);

  // Adds whatever is consumed from now on to `before`.
  void startHashing(const RunningHash& before = {}) { hash_ = before; }
  [[nodiscard]] const std::optional<RunningHash>& hash() const { return hash_; }

 private:
  [[nodiscard]] std::int64_t readTo() const { return offset_ + static_cast<std::int64_t>(size_); }

  std::shared_ptr<const InputFile> file_;
  Content content_;
  std::optional<std::int64_t> end_;
  std::string bytes_;
  std::size_t begin_ = 0;
  std::size_t size_ = 0;
  std::int64_t offset_ = 0;
  std::optional<RunningHash> hash_;
};

}  // namespace tidemark

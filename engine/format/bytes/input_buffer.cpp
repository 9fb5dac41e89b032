#include "engine/format/bytes/input_buffer.h"

#include <algorithm>
#include <cstring>

#include "engine/base/error.h"

namespace tidemark {
namespace {

// Small enough to be in the processor's cache still when it is searched for line ends.
constexpr std::size_t kFillBytes = std::size_t{128} << 10;

}  // namespace

void throwIfStopped(const StopFlag& stop) {
  if (stop) throw Cancelled();
}

InputBuffer::InputBuffer(std::shared_ptr<const InputFile> file, std::optional<std::int64_t> end)
    : file_(std::move(file)), content_(file_), end_(end), bytes_(kFillBytes, '\0') {}

bool InputBuffer::ended() const {
  return end_ ? readTo() == *end_ : content_.ended();
}

bool InputBuffer::fill(const StopFlag& stop) {
  throwIfStopped(stop);
  if (ended()) return false;
  if (begin_ > 0) std::memmove(bytes_.data(), bytes_.data() + begin_, size_);
  begin_ = 0;
  const std::size_t wanted =
      end_ ? std::min<std::size_t>(kFillBytes, *end_ - readTo()) : kFillBytes;
  if (bytes_.size() < size_ + wanted) {
    // By a quarter and not by doubling, since batches take this memory with them.
    if (bytes_.capacity() < size_ + wanted) {
      std::string larger;
      larger.reserve((size_ + wanted) / 4 * 5);
      bytes_.swap(larger.append(view()));
    }
    bytes_.resize(size_ + wanted);
  }
  const std::size_t count = content_.read(std::span(bytes_).subspan(size_, wanted));
  size_ += count;
  if (content_.ended() && !ended()) file_->failAsChanged();
  return count > 0;
}

void InputBuffer::consume(std::size_t count) {
  if (hash_) hash_->add(view().substr(0, count));
  begin_ += count;
  size_ -= count;
  offset_ += static_cast<std::int64_t>(count);
}

void InputBuffer::consumeInto(std::string& into, std::size_t count, std::size_t padding) {
  const std::string_view taken = view().substr(0, count);
  consume(count);
  if (taken.data() == bytes_.data() && count >= bytes_.capacity() / 2) {
    into.reserve(bytes_.capacity());
    if (into.size() < size_) into.resize(size_);
    view().copy(into.data(), size_);
    into.swap(bytes_);
    begin_ = 0;
    into.resize(count);
  } else {
    into.clear();
    into.reserve(count + padding);
    into.append(taken);
  }
  into.append(padding, '\0');
}

bool InputBuffer::skipTo(std::int64_t offset, const StopFlag& stop) {
  while (readTo() < offset) {
    if (ended()) return false;
    consume(size_);
    if (!hash_ && content_.seek(offset)) {
      offset_ = offset;
    } else {
      fill(stop);
    }
  }
  consume(offset - offset_);
  return true;
}

}  // namespace tidemark

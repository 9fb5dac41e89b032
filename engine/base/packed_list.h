#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "engine/base/compression.h"
#include "engine/base/error.h"
#include "engine/base/packing.h"

namespace tidemark {

// A long list that is written and then read from front to back, in a tenth of a vector's memory.
template <class T>
class PackedList {
 public:
  void push(const T& item) {
    last_.push_back(item);
    if (last_.size() == kItemsInChunk) chunks_.push_back(compress(pack(std::exchange(last_, {}))));
  }
  [[nodiscard]] bool empty() const { return chunks_.empty() && last_.empty(); }

  class Reader {
   public:
    explicit Reader(const PackedList& list) : list_(list) {}

    // It lasts until the next call. Throws past the end.
    const T& next() {
      if (at_ == items_.size()) readChunk();
      return items_.at(at_++);
    }
    // The item that so many more calls lead to, if it is at hand.
    [[nodiscard]] const T* ahead(std::size_t count) const {
      return at_ + count < items_.size() ? &items_[at_ + count] : nullptr;
    }

   private:
    void readChunk() {
      at_ = 0;
      if (chunk_++ == list_.chunks_.size()) {
        items_ = list_.last_;
        return;
      }
      std::string bytes;
      if (!decompress(list_.chunks_.at(chunk_ - 1), bytes))
        throw Error("A list cannot be decompressed.");
      items_ = unpack<std::vector<T>>(bytes);
    }

    const PackedList& list_;
    std::size_t chunk_ = 0;
    std::vector<T> items_;
    std::size_t at_ = 0;
  };

  static auto packed(auto& self) { return std::tie(self.chunks_, self.last_); }

 private:
  static constexpr std::size_t kItemsInChunk = 256;

  std::vector<std::string> chunks_;
  std::vector<T> last_;
};

}  // namespace tidemark

#pragma once

#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

#include "engine/source/spill_file.h"

namespace tidemark {

// A file that several lists share. It is made when the first of them overflows.
class SpillSpace {
 public:
  explicit SpillSpace(std::string directory) : directory_(std::move(directory)) {}

  [[nodiscard]] SpillFile& file() { return file_ ? *file_ : file_.emplace(directory_); }

 private:
  std::string directory_;
  std::optional<SpillFile> file_;
};

// A list of any length, of which one block is in memory.
template <class Item>
class SpilledList {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  SpilledList(SpillSpace& space, std::size_t itemsPerBlock)
      : space_(&space), itemsPerBlock_(itemsPerBlock) {}

  [[nodiscard]] std::size_t size() const { return blocks_.size() * itemsPerBlock_ + tail_.size(); }

  void add(const Item& item) {
    tail_.push_back(item);
    if (tail_.size() < itemsPerBlock_) return;
    SpillFile& file = space_->file();
    blocks_.push_back(file.size());
    file.append({reinterpret_cast<const char*>(tail_.data()), tail_.size() * sizeof(Item)});
    tail_.clear();
  }

  // In the order added. `visit` may use other lists of the same space.
  void visitAll(const auto& visit) const {
    std::string bytes;
    for (const std::int64_t offset : blocks_) {
      space_->file().read(offset, bytes);
      for (std::size_t at = 0; at < itemsPerBlock_; ++at) {
        Item item;
        std::memcpy(&item, &bytes[at * sizeof(Item)], sizeof(Item));
        visit(item);
      }
    }
    for (const Item& item : tail_) visit(item);
  }

 private:
  SpillSpace* space_;
  std::size_t itemsPerBlock_;
  std::vector<std::int64_t> blocks_;
  std::vector<Item> tail_;
};

}  // namespace tidemark

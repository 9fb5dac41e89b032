#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/domain/batch.h"
#include "engine/source/spill_file.h"

namespace tidemark {

// Keeps the records of a dump on disk by partition, and gives each partition's back by offset.
class PartitionSpill {
 public:
  explicit PartitionSpill(const std::string& directory) : file_(directory) {}

  void add(const RawRecord& raw);
  // After the last add(). Returns the partitions.
  [[nodiscard]] std::vector<PartitionId> finish();
  // The next raw records of a partition, or null.
  [[nodiscard]] std::unique_ptr<Batch> take(PartitionId partition);

  [[nodiscard]] double fractionTaken() const;

 private:
  struct Block {
    std::int64_t leastOffset = 0;
    std::int64_t place = 0;  // in the file
  };
  struct Spilled {
    std::string filling;
    std::int64_t leastOffset = 0;  // in `filling`
    std::vector<Block> blocks;     // once finished, the next is the last
    Batch waiting;                 // for a block that may hold lower offsets
  };

  void write(Spilled& spilled);

  SpillFile file_;
  std::map<PartitionId, Spilled> spilled_;
  std::size_t bytesFilling_ = 0;
  std::int64_t added_ = 0;
  std::int64_t taken_ = 0;
};

}  // namespace tidemark

#pragma once

#include <future>
#include <list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/format/splitter.h"
#include "engine/source/spilled_records.h"

namespace tidemark {

// Sorts raw records by a time, ties in line order, in about `memoryBytes` however many they are.
// One thread at a time may use it.
class ExternalSort {
 public:
  static constexpr std::size_t kUsualMemory = std::size_t{64} << 20;

  ExternalSort(const std::string& directory, const StopFlag& stop,
               std::size_t memoryBytes = kUsualMemory);
  ~ExternalSort();
  ExternalSort(const ExternalSort&) = delete;
  ExternalSort& operator=(const ExternalSort&) = delete;

  // Takes the bytes of `batch`. There is a time for each raw record.
  void add(Batch& batch, std::span<const Time> times);
  // After the last add().
  void finish();
  // Replaces the bytes and raw records of `batch`, and `times`, with the next in order.
  Flow take(Batch& batch, std::vector<Time>& times);

 private:
  struct SortBuffer {
    std::list<std::string> bytes;
    std::vector<TimedRecord> records;
    std::size_t size = 0;
  };
  class Merge;

  void spill();
  void awaitSpill();
  SortedRun writeRun(SortBuffer filling);
  [[nodiscard]] std::size_t runsThatFit() const;

  const StopFlag& stop_;
  std::size_t memoryBytes_;
  SpillFile file_;
  SortBuffer filling_;
  std::vector<SortedRun> runs_;
  std::unique_ptr<Merge> merge_;
  std::future<SortedRun> spilling_;  // has file_ to itself; last, so that it ends first
};

}  // namespace tidemark

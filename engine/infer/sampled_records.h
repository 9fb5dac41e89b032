#pragma once

#include <string>
#include <vector>

#include "engine/domain/batch.h"

namespace tidemark {

// Copies of the first records of an input, as many as guessing needs.
struct SampledRecords {
  Dialect dialect;
  std::vector<RawRecord> raw;
  double share = 1;        // of the input that they are
  bool areLatest = false;  // of a topic, and so a moment of it that may not be typical

  // False, and nothing is added, once there are enough.
  bool add(RawRecord record) {
    constexpr std::size_t kMostRecords = 20'000;
    constexpr std::size_t kMostBytes = std::size_t{16} << 20;

    if (raw.size() == kMostRecords || bytes_ > kMostBytes) return false;
    bytes_ += record.whole().size();
    record.pointAt(text_.keep(std::string(record.whole()).append(Batch::kPadding, '\0')).data());
    raw.push_back(record);
    return true;
  }

 private:
  TextArena text_;
  std::size_t bytes_ = 0;
};

}  // namespace tidemark

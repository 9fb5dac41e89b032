#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/api/status.h"

namespace tidemark {

// Finds why a run quarantined so much, from the entries that it made, whatever their status now.
class QuarantineAdvisor {
 public:
  [[nodiscard]] static bool isNeeded(const FateCounts& run);

  void add(const Entry& entry);

  // For each reason that matters, largest first: the likely cause and the setting to try.
  // `tooLateAfterEnd` of the entries are explained already, and get no advice.
  [[nodiscard]] std::vector<std::string> advise(const Status& status,
                                                std::int64_t tooLateAfterEnd) const;

 private:
  [[nodiscard]] std::int64_t entriesFor(Reason reason) const;
  [[nodiscard]] std::string onInvalid(const Pipeline& pipeline) const;
  [[nodiscard]] std::string onFuture(const Pipeline& pipeline) const;

  std::array<std::int64_t, kNames<Reason>.size()> counts_{};
  std::map<std::string, std::int64_t> causes_;
  Histogram ahead_;  // of future entries
};

// For records that were too late only because an earlier input ended.
[[nodiscard]] std::string adviseKeepingOpen(std::int64_t records);

}  // namespace tidemark

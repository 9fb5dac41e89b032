#pragma once

#include <map>
#include <vector>

#include "engine/domain/health.h"

namespace tidemark {

// The windows that pending too_late entries are filed under. The entries are in the ledger.
class RecomputeBacklog {
 public:
  explicit RecomputeBacklog(const std::map<Window, Backlog>& byWindow);

  void add(Window window, const Backlog& entries);

  [[nodiscard]] std::optional<Window> firstEndingAfter(Time frontier) const {
    const auto next = byEnd_.upper_bound(frontier);
    return next == byEnd_.end() ? std::nullopt : std::optional(next->second);
  }
  // By time.
  [[nodiscard]] std::vector<Window> endingAfter(Time frontier) const;
  [[nodiscard]] const Backlog& total() const { return total_; }

 private:
  std::map<Time, Window> byEnd_;
  Backlog total_;
};

}  // namespace tidemark

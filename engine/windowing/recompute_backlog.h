#pragma once

#include <map>
#include <vector>

#include "engine/model/health.h"

namespace tidemark {

// How many too_late entries are pending in each window. The entries are in the ledger.
class RecomputeBacklog {
 public:
  explicit RecomputeBacklog(const std::map<Window, Backlog>& byWindow);

  void add(Window window, const Backlog& entries);
  // Removes the windows that end after `from` and by `to`, and returns them.
  [[nodiscard]] std::vector<Window> takeEnding(Time from, Time to);

  // The end of the first window that ends after `frontier`.
  [[nodiscard]] Time nextEndAfter(Time frontier) const {
    const auto next = byEnd_.upper_bound(frontier);
    return next == byEnd_.end() ? kDistantFuture : next->first;
  }
  [[nodiscard]] const Backlog& total() const { return total_; }

 private:
  struct Waiting {
    Window window;
    Backlog entries;
  };

  std::map<Time, Waiting> byEnd_;
  Backlog total_;
};

}  // namespace tidemark

#include "engine/windowing/recompute_backlog.h"

namespace tidemark {

RecomputeBacklog::RecomputeBacklog(const std::map<Window, Backlog>& byWindow) {
  for (const auto& [window, entries] : byWindow) add(window, entries);
}

void RecomputeBacklog::add(Window window, const Backlog& entries) {
  byEnd_.try_emplace(window.to, window);
  total_ += entries;
}

std::vector<Window> RecomputeBacklog::endingAfter(Time frontier) const {
  std::vector<Window> windows;
  for (auto at = byEnd_.upper_bound(frontier); at != byEnd_.end(); ++at) {
    windows.push_back(at->second);
  }
  return windows;
}

}  // namespace tidemark

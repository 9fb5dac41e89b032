#include "engine/windowing/recompute_backlog.h"

namespace tidemark {

RecomputeBacklog::RecomputeBacklog(const std::map<Window, Backlog>& byWindow) {
  for (const auto& [window, entries] : byWindow) add(window, entries);
}

void RecomputeBacklog::add(Window window, const Backlog& entries) {
  byEnd_.try_emplace(window.to, Waiting{window}).first->second.entries += entries;
  total_ += entries;
}

std::vector<Window> RecomputeBacklog::takeEnding(Time from, Time to) {
  std::vector<Window> taken;
  for (auto at = byEnd_.upper_bound(from); at != byEnd_.end() && at->first <= to;) {
    taken.push_back(at->second.window);
    at = byEnd_.erase(at);
  }
  if (!taken.empty()) {
    total_ = {};
    for (const auto& [end, waiting] : byEnd_) total_ += waiting.entries;
  }
  return taken;
}

}  // namespace tidemark

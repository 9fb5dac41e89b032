#include "engine/windowing/open_windows.h"

#include "engine/model/packing.h"

namespace tidemark {
namespace {

struct SavedWindow {
  Window window;
  std::vector<OpenPane> panes;

  static auto packed(auto& self) { return std::tie(self.window, self.panes); }
};

// The pane, its place in the index and its timer, and the key twice.
std::int64_t bytesOfPane(std::string_view key) {
  constexpr std::int64_t kIndexAndTimer = 96;
  return std::int64_t{sizeof(OpenPane)} + kIndexAndTimer + 2 * std::ssize(key);
}

}  // namespace

OpenWindows::OpenWindows(const std::vector<std::string>& saved, Time closedFrontier) {
  for (const std::string& bytes : saved) {
    for (const SavedWindow& group : unpack<std::vector<SavedWindow>>(bytes)) {
      copiesInLedger_ += std::ssize(group.panes);
      if (group.window.to <= closedFrontier) continue;
      for (const OpenPane& pane : group.panes) touch(group.window, pane.key, Time()) = pane;
    }
  }
  for (auto& [end, panes] : byEnd_) {
    panes.unsaved.clear();
    for (OpenPane& pane : panes.list) {
      if (pane.due) setTimer(panes.window, pane, *pane.due);
    }
  }
}

OpenPane& OpenWindows::touch(Window window, std::string_view key, Time clock) {
  const bool newest = !byEnd_.empty() && byEnd_.rbegin()->first == window.to;
  Panes& panes = newest ? byEnd_.rbegin()->second : byEnd_[window.to];
  auto found = panes.indexOf.find(absl::string_view(key.data(), key.size()));
  if (found == panes.indexOf.end()) {
    found = panes.indexOf.emplace(Key(key), static_cast<std::uint32_t>(panes.list.size())).first;
    panes.window = window;
    panes.list.push_back({.key = Key(key), .firstEventAt = clock});
    bytes_ += bytesOfPane(key);
    ++paneCount_;
  }
  markUnsaved(panes, found->second);
  return panes.list[found->second];
}

Totals OpenWindows::totalsOf(const Pane& pane) const {
  const auto panes = byEnd_.find(pane.window.to);
  if (panes == byEnd_.end()) return {};
  const auto found = panes->second.indexOf.find(pane.key);
  return found == panes->second.indexOf.end() ? Totals() : panes->second.list[found->second].totals;
}

void OpenWindows::setTimer(Window window, OpenPane& pane, Time due) {
  pane.due = due;
  const auto index = static_cast<std::uint32_t>(&pane - byEnd_.at(window.to).list.data());
  timers_.push({due, window.to, index});
}

void OpenWindows::fireTimers(Time clock, const PaneVisitor& visit) {
  while (nextTimer() <= clock) {
    const Timer timer = timers_.top();
    timers_.pop();
    const auto found = byEnd_.find(timer.windowEnd);
    if (found == byEnd_.end() || found->second.list[timer.pane].due != timer.due) continue;
    Panes& panes = found->second;
    markUnsaved(panes, timer.pane);
    panes.list[timer.pane].due.reset();
    visit(panes.window, panes.list[timer.pane]);
  }
}

Time OpenWindows::nextEndAfter(Time frontier) const {
  const auto next = byEnd_.upper_bound(frontier);
  return next == byEnd_.end() ? kDistantFuture : next->first;
}

Time OpenWindows::lastEnd() const {
  return byEnd_.empty() ? kDistantPast : byEnd_.rbegin()->first;
}

void OpenWindows::visitEnding(Time from, Time to, const PaneVisitor& visit) {
  for (auto at = byEnd_.upper_bound(from); at != byEnd_.end() && at->first <= to; ++at) {
    Panes& panes = at->second;
    for (std::uint32_t index = 0; index < panes.list.size(); ++index) {
      markUnsaved(panes, index);
      visit(panes.window, panes.list[index]);
    }
  }
}

void OpenWindows::dropUpTo(Time frontier) {
  while (!byEnd_.empty() && byEnd_.begin()->first <= frontier) {
    for (const OpenPane& pane : byEnd_.begin()->second.list) {
      bytes_ -= bytesOfPane(pane.key);
      --paneCount_;
    }
    byEnd_.erase(byEnd_.begin());
  }
}

std::int64_t OpenWindows::countEnding(Time from, Time to) const {
  return to <= from ? 0 : std::distance(byEnd_.upper_bound(from), byEnd_.upper_bound(to));
}

// Saves the panes that changed, or all of them once most of the ledger's copies are outdated. That
// bounds both the writing for each change and the reading at a restart.
void OpenWindows::save(Ledger& ledger) {
  constexpr std::int64_t kMostCopiesPerPane = 4;
  const bool replacing = copiesInLedger_ > kMostCopiesPerPane * paneCount_;
  if (replacing) copiesInLedger_ = 0;
  std::vector<SavedWindow> saved;
  for (auto& [end, panes] : byEnd_) {
    SavedWindow group{panes.window};
    for (const std::uint32_t index : panes.unsaved) {
      panes.list[index].unsaved = false;
      if (!replacing) group.panes.push_back(panes.list[index]);
    }
    panes.unsaved.clear();
    if (replacing) group.panes = panes.list;
    copiesInLedger_ += std::ssize(group.panes);
    if (!group.panes.empty()) saved.push_back(std::move(group));
  }
  if (replacing || !saved.empty()) ledger.savePanes(pack(saved), replacing);
}

void OpenWindows::markUnsaved(Panes& panes, std::uint32_t index) {
  if (!std::exchange(panes.list[index].unsaved, true)) panes.unsaved.push_back(index);
}

}  // namespace tidemark

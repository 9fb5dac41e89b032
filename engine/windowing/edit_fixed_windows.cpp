#include "engine/windowing/edit.h"

namespace tidemark {
namespace {

class FixedWindowEdit : public Edit {
 public:
  explicit FixedWindowEdit(Base base) : Edit(std::move(base)) {}

  Standing standingOf(const Key& key, Time eventTime) override {
    const Time end = windowOf(key, eventTime).to;
    return {.deadline = end, .overdue = end <= base().frontiers.cutoff};
  }

  Window windowOf(const Key& /*key*/, Time eventTime) override {
    return base().grid.windowOf(eventTime);
  }

 private:
  void move(const HeldEvent& event, Totals delta) override {
    bySlice_[{base().grid.coverOf(event.time).slice, event.key}] += delta;
  }

  PaneChange countAndSumOf(const Pane& pane) override {
    const Totals before = totalsNow(pane);
    Totals after = before;
    for (const auto& [slice, delta] : bySlice_) {
      if (slice.key == pane.key && pane.window.overlaps(slice.window)) after += delta;
    }
    return changeOf(pane, before, after);
  }

  std::map<Pane, PaneChange> countsAndSums() override {
    WindowGrid& grid = base().grid;
    absl::flat_hash_map<Pane, Totals> deltas;
    for (const auto& [slice, delta] : bySlice_) {
      const WindowGrid::Cover cover = grid.coverOf(slice.window.from);
      for (std::size_t nth = 0; nth < cover.windows; ++nth) {
        deltas[{grid.windowAt(cover, nth), slice.key}] += delta;
      }
    }
    std::map<Pane, PaneChange> changes;
    for (const auto& [pane, delta] : deltas) {
      const Totals before = totalsNow(pane);
      changes.emplace(pane, changeOf(pane, before, before + repairOf(pane) + delta));
    }
    return changes;
  }

  absl::flat_hash_map<Pane, Totals> bySlice_;
};

}  // namespace

std::unique_ptr<Edit> editFixedWindows(Edit::Base base) {
  return std::make_unique<FixedWindowEdit>(std::move(base));
}

}  // namespace tidemark

#include "engine/windowing/edit.h"

namespace tidemark {
namespace {

class FixedWindowEdit : public Edit {
 public:
  explicit FixedWindowEdit(Base base) : Edit(std::move(base)) {}

  Eligibility eligibilityOf(const Key& key, Time eventTime) override {
    const Time end = windowOf(key, eventTime).to;
    return {.deadline = end, .overdue = end <= base().frontiers.cutoff};
  }

  Window windowOf(const Key& /*key*/, Time eventTime) override {
    return base().grid.windowOf(eventTime);
  }

 private:
  void move(const HeldEvent& event, const Totals& delta) override {
    sought_.window = base().grid.coverOf(event.time).slice;
    sought_.key = event.key;
    bySlice_[sought_] += delta;
  }

  ResultChange countAndSumOf(const WindowKey& windowKey) override {
    const Totals before = totalsNow(windowKey);
    Totals after = before;
    for (const auto& [slice, delta] : bySlice_) {
      if (slice.key == windowKey.key && windowKey.window.overlaps(slice.window)) after += delta;
    }
    return changeOf(windowKey, before, after);
  }

  std::map<WindowKey, ResultChange> countsAndSums() override {
    WindowGrid& grid = base().grid;
    absl::flat_hash_map<WindowKey, Totals> deltas;
    for (const auto& [slice, delta] : bySlice_) {
      const WindowGrid::Cover cover = grid.coverOf(slice.window.from);
      for (std::size_t nth = 0; nth < cover.windows; ++nth) {
        deltas[{grid.windowAt(cover, nth), slice.key}] += delta;
      }
    }
    std::map<WindowKey, ResultChange> changes;
    for (const auto& [windowKey, delta] : deltas) {
      const Totals before = totalsNow(windowKey);
      changes.emplace(windowKey, changeOf(windowKey, before, repaired(windowKey, before) + delta));
    }
    return changes;
  }

  absl::flat_hash_map<WindowKey, Totals> bySlice_;
  WindowKey sought_;  // reused, so that adding an event does not allocate
};

}  // namespace

std::unique_ptr<Edit> editFixedWindows(Edit::Base base) {
  return std::make_unique<FixedWindowEdit>(std::move(base));
}

}  // namespace tidemark

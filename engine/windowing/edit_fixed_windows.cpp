#include "engine/windowing/edit.h"

namespace tidemark {
namespace {

class FixedWindowEdit : public Edit {
 public:
  explicit FixedWindowEdit(Base base) : Edit(std::move(base)) {}

  Eligibility eligibilityOf(const Key& key, Time eventTime) override {
    const Time end = windowOf(key, eventTime).to;
    return {.deadline = end, .overdue = isPastCutoff(end)};
  }

  Window windowOf(const Key& /*key*/, Time eventTime) override {
    return base().grid.windowOf(eventTime);
  }

  std::optional<TimeRange> rangeToRecount(const Key& /*key*/, Time eventTime) override {
    return base().grid.widen({eventTime, eventTime + Duration(1)});
  }

 private:
  void move(const HeldEvent& event, const Totals& delta, CountedAs /*countedAs*/) override {
    deltas_[event.key][base().grid.coverOf(event.time).slice] += delta;
  }

  ResultChange countAndSumOf(const WindowKey& windowKey) override {
    ResultChange change = changeFromNow(windowKey);
    for (const auto& [slice, delta] : deltas_[windowKey.key]) {
      if (windowKey.window.overlaps(slice)) change.after += delta;
    }
    return change;
  }

  std::vector<Key> keysWithChanges(TimeRange ends) override {
    std::vector<Key> keys;
    for (const auto& [key, bySlice] : deltas_) {
      if (!bySlice.empty() && base().grid.lastEndOf(bySlice.rbegin()->first.from) > ends.from)
        keys.push_back(key);
    }
    return keys;
  }

  std::map<Window, ResultChange> countsAndSums(const Key& key, TimeRange ends) override {
    WindowGrid& grid = base().grid;
    std::map<Window, ResultChange> changes;
    for (const auto& [slice, delta] : deltas_[key]) {
      const WindowGrid::Cover cover = grid.coverOf(slice.from);
      for (std::size_t nth = 0; nth < cover.windows; ++nth) {
        const Window window = grid.windowAt(cover, nth);
        if (!endsIn(ends, window)) continue;
        const auto [change, isNew] = changes.try_emplace(window);
        if (isNew) change->second = changeFromNow({window, key});
        change->second.after += delta;
      }
    }
    return changes;
  }

  absl::flat_hash_map<Key, std::map<TimeRange, Totals>> deltas_;  // by slice
};

}  // namespace

std::unique_ptr<Edit> editFixedWindows(Edit::Base base) {
  return std::make_unique<FixedWindowEdit>(std::move(base));
}

}  // namespace tidemark

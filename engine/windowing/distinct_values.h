#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <vector>

#include "engine/base/text_map.h"
#include "engine/domain/ledger.h"
#include "engine/domain/window_grid.h"
#include "engine/windowing/key_windows.h"

namespace tidemark {

// The occurrences of a key's counted records in these windows, which are in order.
[[nodiscard]] std::vector<DistinctValue> countedValues(History& history, const WindowGrid& grid,
                                                       DistinctId id, const Key& key,
                                                       std::span<const Window> windows);

// How many different values each of the windows holds. They are in order.
[[nodiscard]] std::vector<std::int64_t> countDistinctIn(std::span<const Window> windows,
                                                        std::vector<DistinctValue> occurrences);

// Which values of one distinct count the open windows hold. The ledger has the occurrences of all
// time, so that a count stays exact after its window has closed. Those of a key's open windows are
// read back when first needed.
class DistinctValues {
 public:
  DistinctValues(const WindowSettings& settings, History& history, DistinctId id)
      : grid_(settings), history_(history), id_(id), oneMore_(Totals::ofDistinct(id, 1)) {}

  [[nodiscard]] DistinctId id() const { return id_; }
  // What a new value adds to a window.
  [[nodiscard]] const Totals& oneMore() const { return oneMore_; }

  // A counted record's value. Returns the windows of `span` that did not hold it yet.
  [[nodiscard]] WindowSpan note(const KeyWindows& states, WindowSpan span,
                                const DistinctValue& occurrence);
  [[nodiscard]] std::int64_t countIn(const KeyWindows& states, Window window);

  // The key's windows have all closed, or its applied entries have changed since the last save.
  void forget(const Key& key) { byKey_.erase(key); }
  void save();

 private:
  struct Seen {
    absl::flat_hash_map<Hash128, absl::InlinedVector<Time, 1>> timesOf;  // ascending
    std::size_t occurrences = 0;
    std::size_t distinctValuesAfterPruning = 0;
    bool hasApplied = false;  // which an undo may take away again
  };

  [[nodiscard]] Seen& seenIn(const KeyWindows& states);
  static void prune(Seen& seen, Time firstStart);

  WindowGrid grid_;
  History& history_;
  DistinctId id_;
  Totals oneMore_;
  TextMap<Seen> byKey_;
  TextMap<std::vector<DistinctValue>> unsaved_;
};

}  // namespace tidemark

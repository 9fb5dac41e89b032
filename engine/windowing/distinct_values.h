#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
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
  // A hint that note() is coming soon.
  void prefetch(std::string_view key, Hash128 value) const;
  // Of a session.
  [[nodiscard]] std::int64_t countIn(const KeyWindows& states, Window window);

  // The key's windows have all closed, or its applied entries have changed since the last save.
  void forget(const Key& key);
  // The stored occurrences in the recount's ranges give way to these.
  void replace(const Recount& recount, const std::vector<DistinctValue>& occurrences);
  void save();

 private:
  struct WindowValues {
    Time start;
    absl::flat_hash_set<Hash128> values;
  };
  struct Seen {
    // Tumbling windows share no events, so they need no times, and each lets go of all at once.
    std::vector<WindowValues> byWindow;                                  // by start
    absl::flat_hash_map<Hash128, absl::InlinedVector<Time, 1>> timesOf;  // ascending
    std::size_t occurrences = 0;
    std::size_t distinctValuesAfterPruning = 0;
    std::vector<DistinctValue> unsaved;
    bool hasApplied = false;  // which an undo may take away again
  };

  [[nodiscard]] Seen& seenIn(const KeyWindows& states);
  [[nodiscard]] static absl::flat_hash_set<Hash128>& valuesIn(Seen& seen, Time start,
                                                              Time firstStart);
  void keep(const Key& key, Seen& seen, const DistinctValue& occurrence);
  void save(const Key& key, Seen& seen);
  static void prune(Seen& seen, Time firstStart);

  [[nodiscard]] bool tumbles() const { return !grid_.hasSessions() && !grid_.slides(); }

  WindowGrid grid_;
  History& history_;
  DistinctId id_;
  Totals oneMore_;
  TextMap<Seen> byKey_;
  std::vector<Key> keysWithUnsaved_;
};

}  // namespace tidemark

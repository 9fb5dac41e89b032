#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <vector>

#include "engine/base/text_map.h"
#include "engine/domain/ledger.h"
#include "engine/domain/window_grid.h"
#include "engine/windowing/key_windows.h"

namespace tidemark {

// The sightings of a key's counted records in these windows, which are in order.
[[nodiscard]] std::vector<Sighting> countedSightings(History& history, const WindowGrid& grid,
                                                     const Key& key,
                                                     std::span<const Window> windows);

// How many different values each of the windows holds. They are in order.
[[nodiscard]] std::vector<std::int64_t> countDistinctIn(std::span<const Window> windows,
                                                        std::vector<Sighting> sightings);

// Which values the open panes hold. The ledger has the sightings of all time, so that a count stays
// exact after its window has closed. Those of a key's open panes are read back when first needed.
class DistinctValues {
 public:
  DistinctValues(const WindowSettings& settings, History& history)
      : grid_(settings), history_(history) {}

  // A counted record's value. Returns the panes of `span` that did not hold it yet.
  [[nodiscard]] PaneSpan note(const KeyPanes& panes, PaneSpan span, const Sighting& sighting);
  [[nodiscard]] std::int64_t countIn(const KeyPanes& panes, Window window);

  // The key's panes have all closed, or its applied entries have changed since the last save.
  void forget(const Key& key) { byKey_.erase(key); }
  void save();

 private:
  struct Seen {
    absl::flat_hash_map<Hash128, absl::InlinedVector<Time, 1>> timesOf;  // ascending
    std::size_t sightings = 0;
    std::size_t sightingsAfterPruning = 0;
    bool hasApplied = false;  // which an undo may take away again
  };

  [[nodiscard]] Seen& seenIn(const KeyPanes& panes);
  static void prune(Seen& seen, Time firstStart);

  WindowGrid grid_;
  History& history_;
  TextMap<Seen> byKey_;
  TextMap<std::vector<Sighting>> unsaved_;
};

}  // namespace tidemark

#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <memory>
#include <vector>

#include "engine/domain/decision.h"
#include "engine/domain/ledger.h"
#include "engine/domain/window_grid.h"
#include "engine/windowing/open_windows.h"

namespace tidemark {

// Whether a quarantined event can go into the results.
struct Eligibility {
  Time deadline;         // by itself, it is past the cutoff once that frontier is here
  bool waiting = false;  // for the session that it would be in to close
  bool overdue = false;  // past the cutoff, even beside what the edit has added
};

// Works out what applying some entries, or taking them out again, does to the results. It changes
// nothing, and is of no use once the engine has gone on. Decisions, their previews, proposals and
// the schedule all go through it.
class Edit {
 public:
  struct Base {
    WindowGrid grid;
    const Frontiers& frontiers;
    const OpenWindows& open;
    History& history;
    std::vector<DistinctId> distinctIds;
  };

  virtual ~Edit() = default;
  Edit(const Edit&) = delete;
  Edit& operator=(const Edit&) = delete;

  // An event can escape the cutoff by joining a later one's session, so add the latest first.
  [[nodiscard]] virtual Eligibility eligibilityOf(const Key& key, Time eventTime) = 0;
  // Whether it is in a proposal: past the cutoff by itself, and with nothing to wait for.
  [[nodiscard]] bool isProposed(const Key& key, Time eventTime) {
    const Eligibility eligibility = eligibilityOf(key, eventTime);
    return !eligibility.waiting && eligibility.deadline <= base_.frontiers.cutoff;
  }
  // The window of an added event: the earliest, if it has several. Where the edit cuts a session in
  // two, it spans both.
  [[nodiscard]] virtual Window windowOf(const Key& key, Time eventTime) = 0;

  // The event must not be waiting.
  void add(const HeldEvent& event);
  // The event must be an applied one.
  void remove(const HeldEvent& event);
  // For a closed result that differs from its raw records.
  void repair(const WindowKey& windowKey, const Totals& rebuilt) { repairs_[windowKey] = rebuilt; }

  // What the window of an added event had and would have. A session had what all of its parts had.
  [[nodiscard]] ResultChange outcomeOf(const WindowKey& windowKey);
  // By window, then key.
  [[nodiscard]] std::vector<ResultChange> changes();

 protected:
  explicit Edit(Base base) : base_(std::move(base)) {}

  [[nodiscard]] Base& base() { return base_; }
  [[nodiscard]] Totals totalsNow(const WindowKey& windowKey);
  // `now`, unless the result is being repaired.
  [[nodiscard]] Totals repaired(const WindowKey& windowKey, const Totals& now) const;
  [[nodiscard]] bool isRemoved(EntryId entry) const {
    return entry < std::ssize(removed_) && removed_[entry];
  }
  // The change, with the kind of revision that the window's own stage calls for.
  [[nodiscard]] ResultChange changeOf(const WindowKey& windowKey, const Totals& before,
                                      const Totals& after) const;

 private:
  // What the kinds of window do differently. Distinct counts are no part of it.
  virtual void move(const HeldEvent& event, const Totals& delta) = 0;
  [[nodiscard]] virtual ResultChange countAndSumOf(const WindowKey& windowKey) = 0;
  [[nodiscard]] virtual std::map<WindowKey, ResultChange> countsAndSums() = 0;

  void countDistinctAgain(std::map<WindowKey, ResultChange>& changes);
  void findExtremesAgain(ResultChange& change);
  // Of one key's windows, which are in order.
  [[nodiscard]] std::vector<std::int64_t> countDistinct(DistinctId id, const Key& key,
                                                        std::span<const Window> windows,
                                                        bool edited);

  Base base_;
  std::map<WindowKey, Totals> repairs_;
  std::vector<bool> removed_;  // by entry id
  absl::flat_hash_map<std::pair<DistinctId, Key>, std::vector<DistinctValue>> added_;
};

[[nodiscard]] std::unique_ptr<Edit> editFixedWindows(Edit::Base base);
[[nodiscard]] std::unique_ptr<Edit> editSessions(Edit::Base base);

}  // namespace tidemark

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

// What an exclusion, or its undo, does to the stored history of one key's counted records.
struct CountedUpdate {
  Recount recount;  // its values replace those in its ranges, and its parts are new pieces
  std::vector<Window> piecesGone;
};

// Works out what applying some entries, or taking them out again, does to the results. It changes
// nothing. Decisions, their previews, proposals and the schedule all go through it.
//
// The engine may take records between two calls. What the edit has said of closed windows then
// still holds, unless it isOvertaken() or the schedule has run.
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
    return !eligibility.waiting && isPastCutoff(eligibility.deadline);
  }
  // The window of an added event: the earliest, if it has several. Where the edit cuts a session in
  // two, it spans both.
  [[nodiscard]] virtual Window windowOf(const Key& key, Time eventTime) = 0;

  // The event must not be waiting.
  void add(const HeldEvent& event);
  // The event must be an applied one. An edit that removes events adds none.
  void remove(const HeldEvent& event);
  // A counted record. If the pipeline needsAppliedEvents(), recount() must cover its range.
  void exclude(const HeldEvent& record);
  void restore(const HeldEvent& record);
  // The event times whose records must be counted again to exclude one. Nothing while it must wait
  // for its session to close.
  [[nodiscard]] virtual std::optional<TimeRange> rangeToRecount(const Key& key, Time eventTime) = 0;
  // Without the excluded records. A second one for the same ranges adds records that came later.
  void recount(const Recount& more);
  [[nodiscard]] std::vector<CountedUpdate> countedUpdates();
  // For a closed result that differs from its raw records.
  void repair(const WindowKey& windowKey, const Totals& rebuilt) {
    repairs_[windowKey.key][windowKey.window] = rebuilt;
  }

  // What the window of an added event had and would have. A session had what all of its parts had.
  [[nodiscard]] ResultChange outcomeOf(const WindowKey& windowKey);
  // By window, then key: those of the windows that end after `ends.from` and by `ends.to`. It calls
  // `pause` every few milliseconds.
  [[nodiscard]] std::vector<ResultChange> changes(TimeRange ends = {},
                                                  const std::function<void()>& pause = {});
  // Whether the cutoff has since passed something that the edit took to be before it.
  [[nodiscard]] bool isOvertaken() const { return firstBeforeCutoff_ <= base_.frontiers.cutoff; }

 protected:
  explicit Edit(Base base) : base_(std::move(base)) {}

  [[nodiscard]] Base& base() { return base_; }
  [[nodiscard]] bool isPastCutoff(Time end) {
    if (end <= base_.frontiers.cutoff) return true;
    firstBeforeCutoff_ = std::min(firstBeforeCutoff_, end);
    return false;
  }
  [[nodiscard]] static bool endsIn(TimeRange ends, Window window) {
    return ends.from < window.to && window.to <= ends.to;
  }
  [[nodiscard]] bool removesAny() const { return !removed_.empty() || excludes_; }
  // Null if there is none.
  [[nodiscard]] const Recount* recountOf(const Key& key) const {
    const auto found = recounts_.find(key);
    return found == recounts_.end() ? nullptr : &found->second;
  }
  [[nodiscard]] bool isRemoved(EntryId entry) const {
    return entry < std::ssize(removed_) && removed_[entry];
  }
  // From the result as it is now to the same, or to what it is being repaired to.
  [[nodiscard]] ResultChange changeFromNow(const WindowKey& windowKey);
  // Gives it the kind of revision that the window's own stage calls for.
  void chooseKind(ResultChange& change);

 private:
  // What the kinds of window do differently. Distinct counts are no part of it.
  virtual void move(const HeldEvent& event, const Totals& delta, CountedAs countedAs) = 0;
  virtual void notePieces(CountedUpdate& /*update*/) {}
  [[nodiscard]] virtual ResultChange countAndSumOf(const WindowKey& windowKey) = 0;
  // At least those that have a change to a window with such an end.
  [[nodiscard]] virtual std::vector<Key> keysWithChanges(TimeRange ends) = 0;
  [[nodiscard]] virtual std::map<Window, ResultChange> countsAndSums(const Key& key,
                                                                     TimeRange ends) = 0;

  [[nodiscard]] std::map<Window, ResultChange> changesOfKey(const Key& key, TimeRange ends);
  void countDistinctAgain(const Key& key, std::map<Window, ResultChange>& changes);
  void findExtremesAgain(ResultChange& change);
  // Of one key's windows, which are in order.
  [[nodiscard]] std::vector<std::int64_t> countDistinct(DistinctId id, const Key& key,
                                                        std::span<const Window> windows,
                                                        bool edited);

  Base base_;
  Time firstBeforeCutoff_ = kDistantFuture;
  std::map<Key, std::map<Window, Totals>> repairs_;
  std::map<Key, Recount> recounts_;  // a restored record is in one that has no ranges
  bool excludes_ = false;
  std::vector<bool> removed_;  // by entry id
  absl::flat_hash_map<std::pair<DistinctId, Key>, std::vector<DistinctValue>> added_;
};

[[nodiscard]] std::unique_ptr<Edit> editFixedWindows(Edit::Base base);
[[nodiscard]] std::unique_ptr<Edit> editSessions(Edit::Base base);

}  // namespace tidemark

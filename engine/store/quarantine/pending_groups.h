#pragma once

#include <map>
#include <set>
#include <vector>

#include "engine/domain/health.h"
#include "engine/domain/query.h"
#include "engine/store/quarantine/entry_table.h"

namespace tidemark {

// A pending too_late entry groups as past_cutoff once the window that it is filed under is.
[[nodiscard]] constexpr Reason groupedReason(Reason reason, Time windowEnd, Time cutoff) {
  return reason == Reason::TooLate && windowEnd <= cutoff ? Reason::PastCutoff : reason;
}

// A running summary of the pending entries for each reason, window and cause, so that status and
// the console's groups never have to read the entries.
class PendingGroups {
 public:
  struct Summary {
    std::optional<Window> window;
    UnitTotals totals;
    std::optional<Time> firstEvent;
    std::optional<Time> lastEvent;
    std::optional<Time> firstArrival;
    std::optional<std::size_t> unitField;  // as Units had it when this was added up

    Summary& operator+=(const Summary& other);
    bool operator==(const Summary&) const = default;
    static auto packed(auto& self) {
      return std::tie(self.window, self.totals, self.firstEvent, self.lastEvent, self.firstArrival,
                      self.unitField);
    }
  };
  // Reason, window end (kDistantFuture if there is none), cause.
  using Summaries = std::map<std::tuple<Reason, Time, std::string>, Summary>;

  explicit PendingGroups(Database& db) : db_(db) {}

  // A new pending entry.
  void add(const EntryRow& row);
  // Some entries with this reason and window were changed.
  void markChanged(Reason reason, Time windowEnd) { changed_.emplace(reason, windowEnd); }
  // Without this, they are those of the stored pipeline.
  void useUnits(const Units& units);
  // So that a group that was added up by another unit is not counted again at every reading.
  void markThoseOfOtherUnits();
  // Before each commit.
  void flush();

  [[nodiscard]] Summaries summaries();
  // Those of one reason whose windows end after `after` and before `before`.
  [[nodiscard]] std::vector<Summary> endingBetween(Reason reason, Time after, Time before);
  [[nodiscard]] std::map<Window, Backlog> backlog();
  [[nodiscard]] std::vector<EntryGroup> groups(const Health& health, const Pipeline& pipeline);
  // Of the pending entries that match. It reads each of them.
  [[nodiscard]] std::vector<EntryGroup> groupsOf(EntryFilter filter, const Health& health,
                                                 const Pipeline& pipeline);
  [[nodiscard]] bool agreeWithEntries();

 private:
  [[nodiscard]] static std::vector<EntryGroup> merge(const Summaries& summaries,
                                                     const Health& health,
                                                     const Pipeline& pipeline);

  [[nodiscard]] const Units& units();
  // Counts the entries again if the stored summary has other units.
  [[nodiscard]] Summary current(const Summaries::key_type& group, std::string_view stored);

  Database& db_;
  std::optional<Units> units_;
  bool mayHaveOtherUnits_ = true;
  Summaries added_;
  std::set<std::pair<Reason, Time>> changed_;
};

}  // namespace tidemark

#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "engine/advisor/candidate_stages.h"
#include "engine/advisor/event_summary.h"
#include "engine/domain/window_grid.h"

namespace tidemark {

// Every candidate's sessions. For each key it holds stretches of event time, each with the
// candidates that have counted an event which reaches over it. A candidate's session is a run of
// neighbouring stretches that all have that candidate, within one period. What reaches past the
// end of a period is kept apart, as it holds only while the session is not long.
class CandidateSessions {
 public:
  CandidateSessions(const CandidateStages& stages, WindowGrid grid)
      : stages_(stages), grid_(std::move(grid)) {}

  // `own` is the session that the event would make alone.
  void add(KeyHash key, Window own, const CandidateSet& counted);

  // Those of `among` under which `time` lies in a session of the key that is not closed.
  [[nodiscard]] CandidateSet openAt(KeyHash key, Time time, const CandidateSet& among) const;

  struct Completion {
    CandidateSet complete;
    Time end;  // of the longest of those sessions
  };
  // Those of `counted` under which the session that holds `time` is complete.
  [[nodiscard]] Completion completionAt(KeyHash key, Time time, const CandidateSet& counted) const;

  [[nodiscard]] std::int64_t size() const { return size_; }
  // Of whole sessions that end by then.
  void forgetUpTo(Time end);

 private:
  // Its bounds count half milliseconds, and it stops half a millisecond short of its end. So
  // stretches touch only where sessions overlap, and not where one starts just as another ends.
  struct Stretch {
    std::int64_t from = 0;
    std::int64_t to = 0;
    CandidateSet holders;

    [[nodiscard]] Time end() const { return fromMillis((to + 1) >> 1); }
  };
  using Stretches = absl::InlinedVector<Stretch, 1>;

  struct Overhang {
    Window window;  // from the end of a period
    CandidateSet holders;
  };
  struct OfKey {
    Stretches stretches;
    std::vector<Overhang> overhangs;
  };

  // Calls `visit(end, holders)` along the stretches from `time`, until `holders` is empty.
  static void walk(const Stretches& stretches, Time time, CandidateSet holders, const auto& visit);
  // The same along the whole sessions that hold `time`, in no particular order.
  void walkSessions(const OfKey& key, Time time, const CandidateSet& among,
                    const auto& visit) const;
  // The candidates whose stretches go from `time` to the end of its period.
  [[nodiscard]] CandidateSet lastingFrom(const Stretches& stretches, Time time) const;
  [[nodiscard]] CandidateSet openIn(const OfKey& key, Time time, const CandidateSet& among) const;
  void overlay(Stretches& stretches, const Stretch& added);

  const CandidateStages& stages_;
  WindowGrid grid_;
  absl::flat_hash_map<KeyHash, OfKey> byKey_;
  std::int64_t size_ = 0;
  std::vector<Stretch> rebuilt_;
};

}  // namespace tidemark

#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "engine/advice/candidate_stages.h"
#include "engine/advice/digest.h"

namespace tidemark {

// Every candidate's sessions. For each key it holds stretches of event time, each with the
// candidates that have counted an event which reaches over it. A candidate's session is a run of
// neighbouring stretches that all have that candidate.
class CandidateSessions {
 public:
  explicit CandidateSessions(const CandidateStages& stages) : stages_(stages) {}

  // `own` is the session that the event would make alone.
  void add(KeyHash key, Window own, const CandidateSet& counted);

  // Those of `among` under which `time` lies in a session of the key that is not closed.
  [[nodiscard]] CandidateSet openAt(KeyHash key, Time time, const CandidateSet& among) const;
  // The same for a session of any key. Ask only for candidates that have closed up to `time`.
  [[nodiscard]] CandidateSet anyOpenAt(Time time, const CandidateSet& among);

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

  // Calls `visit(end, holders)` along the sessions that hold `time`, until `holders` is empty.
  static void walk(const Stretches& stretches, Time time, CandidateSet holders, const auto& visit);
  [[nodiscard]] CandidateSet openIn(const Stretches& stretches, Time time,
                                    const CandidateSet& among) const;
  void overlay(Stretches& stretches, const Stretch& added);

  const CandidateStages& stages_;
  absl::flat_hash_map<KeyHash, Stretches> byKey_;
  std::int64_t size_ = 0;
  std::vector<Stretch> rebuilt_;
  // By candidate: no open session holds this time or an earlier one, and none ever will.
  std::vector<Time> clearUpTo_ = std::vector<Time>(kMostCandidates, kDistantPast);
};

}  // namespace tidemark

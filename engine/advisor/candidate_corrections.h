#pragma once

#include <deque>

#include "engine/advisor/candidate_tally.h"
#include "engine/advisor/event_summary.h"

namespace tidemark {

// The engine's correction timers and its storm cap, for every candidate.
class CandidateCorrections {
 public:
  CandidateCorrections(const EmitSettings& emit, const CandidateStages& stages)
      : emit_(emit), stages_(stages) {}

  // Under `changed`, a result that is complete has got an event.
  void noteChange(KeyHash key, Time end, CandidateSet changed, Time clock);
  [[nodiscard]] Time nextDue() const { return timers_.empty() ? kDistantFuture : timers_[0].due; }
  void fireDue(Time clock);

  [[nodiscard]] std::int64_t countOf(std::size_t candidate) { return written_.sumOf(candidate); }
  [[nodiscard]] std::int64_t size() const { return std::ssize(windowKeys_); }
  void forgetUpTo(Time end);

 private:
  using WindowKeyId = std::pair<KeyHash, std::int64_t>;  // with its end
  struct LateWindow {
    CandidateSet resting;  // its timer is set, or it has had all its corrections
    // Each candidate's count of corrections in binary, the lowest digit first.
    std::vector<CandidateSet> digits;

    // Returns those of `corrected` that have now had `most`.
    CandidateSet count(const CandidateSet& corrected, std::int64_t most);
  };
  struct Timer {
    Time due;
    WindowKeyId windowKey;
    CandidateSet holders;
  };

  EmitSettings emit_;
  const CandidateStages& stages_;
  absl::flat_hash_map<WindowKeyId, LateWindow> windowKeys_;
  std::deque<Timer> timers_;  // all run for the same time, so they fall due in order
  CandidateTally<std::int64_t> written_;
};

}  // namespace tidemark

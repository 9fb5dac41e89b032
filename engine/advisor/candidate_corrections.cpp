#include "engine/advisor/candidate_corrections.h"

namespace tidemark {

void CandidateCorrections::noteChange(KeyHash key, Time end, CandidateSet changed, Time clock) {
  if (changed.none() || emit_.maxCorrections == 0) return;
  const PaneId id{key, toMillis(end)};
  LatePane& pane = panes_[id];
  changed &= ~pane.resting;
  if (changed.none()) return;
  pane.resting |= changed;
  timers_.push_back({clock + emit_.correctionEvery, id, changed});
}

void CandidateCorrections::fireDue(Time clock) {
  for (; nextDue() <= clock; timers_.pop_front()) {
    const Timer& timer = timers_.front();
    const CandidateSet corrected = timer.holders & ~stages_.closed(fromMillis(timer.pane.second));
    const auto found = panes_.find(timer.pane);
    if (found == panes_.end()) continue;
    LatePane& pane = found->second;
    written_.add(corrected, 1);
    pane.resting &= ~timer.holders;
    pane.resting |= pane.count(corrected, emit_.maxCorrections);
  }
}

CandidateSet CandidateCorrections::LatePane::count(const CandidateSet& corrected,
                                                   std::int64_t most) {
  CandidateSet carry = corrected;
  for (CandidateSet& digit : digits) {
    digit ^= carry;
    carry &= ~digit;
  }
  if (carry.any()) digits.push_back(carry);
  CandidateSet full = corrected;
  for (const CandidateSet& digit : digits) {
    full &= most % 2 == 1 ? digit : ~digit;
    most /= 2;
  }
  return most == 0 ? full : CandidateSet();
}

void CandidateCorrections::forgetUpTo(Time end) {
  absl::erase_if(panes_, [&](const auto& pane) { return pane.first.second <= toMillis(end); });
}

}  // namespace tidemark

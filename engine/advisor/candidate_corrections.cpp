#include "engine/advisor/candidate_corrections.h"

namespace tidemark {

void CandidateCorrections::noteChange(KeyHash key, Time end, CandidateSet changed, Time clock) {
  if (changed.none() || emit_.maxCorrections == 0) return;
  const WindowKeyId id{key, toMillis(end)};
  LateWindow& windowKey = windowKeys_[id];
  changed &= ~windowKey.resting;
  if (changed.none()) return;
  windowKey.resting |= changed;
  timers_.push_back({clock + emit_.correctionEvery, id, changed});
}

void CandidateCorrections::fireDue(Time clock) {
  for (; nextDue() <= clock; timers_.pop_front()) {
    const Timer& timer = timers_.front();
    const CandidateSet corrected =
        timer.holders & ~stages_.closed(fromMillis(timer.windowKey.second));
    const auto found = windowKeys_.find(timer.windowKey);
    if (found == windowKeys_.end()) continue;
    LateWindow& windowKey = found->second;
    written_.add(corrected, 1);
    windowKey.resting &= ~timer.holders;
    windowKey.resting |= windowKey.count(corrected, emit_.maxCorrections);
  }
}

CandidateSet CandidateCorrections::LateWindow::count(const CandidateSet& corrected,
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
  absl::erase_if(windowKeys_,
                 [&](const auto& windowKey) { return windowKey.first.second <= toMillis(end); });
}

}  // namespace tidemark

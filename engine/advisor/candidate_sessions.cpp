#include "engine/advisor/candidate_sessions.h"

#include <algorithm>

namespace tidemark {

void CandidateSessions::add(KeyHash key, Window own, const CandidateSet& counted) {
  if (counted.none()) return;
  OfKey& known = byKey_[key];
  if (const Time periodEnd = grid_.periodOf(own.from).to; own.to > periodEnd) {
    const Window beyond{periodEnd, std::exchange(own.to, periodEnd)};
    const auto same = std::ranges::find_if(known.overhangs, [&](const Overhang& other) {
      return other.window.from == periodEnd && other.holders == counted;
    });
    if (same == known.overhangs.end()) {
      known.overhangs.push_back({beyond, counted});
    } else {
      same->window.to = std::max(same->window.to, beyond.to);
    }
  }
  const Stretch added{2 * toMillis(own.from), 2 * toMillis(own.to) - 1, counted};
  Stretches& stretches = known.stretches;
  if (!stretches.empty()) {
    Stretch& last = stretches.back();
    if (last.from <= added.from && added.from <= last.to && last.holders == counted) {
      last.to = std::max(last.to, added.to);
      return;
    }
  }
  overlay(stretches, added);
}

void CandidateSessions::overlay(Stretches& stretches, const Stretch& added) {
  const auto put = [this](std::int64_t from, std::int64_t to, const CandidateSet& holders) {
    if (from >= to) return;
    if (!rebuilt_.empty() && rebuilt_.back().to == from && rebuilt_.back().holders == holders) {
      rebuilt_.back().to = to;
    } else {
      rebuilt_.push_back({from, to, holders});
    }
  };
  rebuilt_.clear();
  auto* const first = std::ranges::lower_bound(stretches, added.from, {}, &Stretch::to);
  auto* old = first;
  std::int64_t reached = added.from;
  for (; old != stretches.end() && old->from <= added.to; ++old) {
    put(old->from, added.from, old->holders);
    put(reached, old->from, added.holders);
    reached = std::min(old->to, added.to);
    put(std::max(old->from, added.from), reached, old->holders | added.holders);
    put(added.to, old->to, old->holders);
  }
  put(reached, added.to, added.holders);
  size_ += std::ssize(rebuilt_) - (old - first);
  stretches.insert(stretches.erase(first, old), rebuilt_.begin(), rebuilt_.end());
}

void CandidateSessions::walk(const Stretches& stretches, Time time, CandidateSet holders,
                             const auto& visit) {
  std::int64_t reached = 2 * toMillis(time);
  for (const auto* next = std::ranges::upper_bound(stretches, reached, {}, &Stretch::to);
       next != stretches.end() && next->from <= reached; ++next) {
    holders &= next->holders;
    if (holders.none()) return;
    visit(next->end(), holders);
    reached = next->to;
  }
}

CandidateSet CandidateSessions::lastingFrom(const Stretches& stretches, Time time) const {
  const Time periodEnd = grid_.periodOf(time).to;
  CandidateSet lasting;
  walk(stretches, time, ~CandidateSet(), [&](Time end, const CandidateSet& holders) {
    if (end == periodEnd) lasting |= holders;
  });
  return lasting;
}

void CandidateSessions::walkSessions(const OfKey& key, Time time, const CandidateSet& among,
                                     const auto& visit) const {
  walk(key.stretches, time, among, visit);
  for (const Overhang& overhang : key.overhangs) {
    const Window beyond = overhang.window;
    CandidateSet holders = among & overhang.holders;
    if (beyond.from == grid_.periodOf(time).to) {
      holders &= lastingFrom(key.stretches, time);
    } else if (!beyond.contains(time)) {
      continue;
    }
    // A session that holds the end of its period's first gap is long, and so is cut.
    const Time periodStart = grid_.periodOf(beyond.from - Duration(1)).from;
    holders &= ~lastingFrom(key.stretches, grid_.sessionOf(periodStart).to - Duration(1));
    if (holders.none()) continue;
    walk(key.stretches, beyond.to - Duration(1), holders, visit);
    visit(beyond.to, holders);
  }
}

CandidateSet CandidateSessions::openIn(const OfKey& key, Time time,
                                       const CandidateSet& among) const {
  CandidateSet open;
  walkSessions(key, time, among, [&](Time end, CandidateSet& holders) {
    open |= holders & ~stages_.closed(end);
    holders &= ~open;
  });
  return open;
}

CandidateSet CandidateSessions::openAt(KeyHash key, Time time, const CandidateSet& among) const {
  const auto found = byKey_.find(key);
  return found == byKey_.end() ? CandidateSet() : openIn(found->second, time, among);
}

CandidateSessions::Completion CandidateSessions::completionAt(KeyHash key, Time time,
                                                              const CandidateSet& counted) const {
  Completion found{counted, time};
  walkSessions(byKey_.at(key), time, counted, [&](Time end, CandidateSet& holders) {
    found.complete &= stages_.complete(end) | ~holders;
    holders &= found.complete;
    if (holders.any()) found.end = std::max(found.end, end);
  });
  return found;
}

void CandidateSessions::forgetUpTo(Time end) {
  for (auto next = byKey_.begin(); next != byKey_.end();) {
    const auto key = next++;
    auto& [stretches, overhangs] = key->second;
    // A session may last for the period after an overhang's start, and needs what comes before it.
    std::erase_if(overhangs,
                  [&](const Overhang& one) { return grid_.periodOf(one.window.from).to <= end; });
    Time upTo = end;
    for (const Overhang& one : overhangs) upTo = std::min(upTo, one.window.from - Duration(1));
    std::size_t gone = 0;
    for (std::size_t at = 0; at < stretches.size() && stretches[at].end() <= upTo; ++at) {
      if (at + 1 == stretches.size() || stretches[at + 1].from > stretches[at].to) gone = at + 1;
    }
    size_ -= static_cast<std::int64_t>(gone);
    stretches.erase(stretches.begin(), stretches.begin() + gone);
    if (stretches.empty()) byKey_.erase(key);
  }
}

}  // namespace tidemark

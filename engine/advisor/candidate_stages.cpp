#include "engine/advisor/candidate_stages.h"

#include <algorithm>
#include <map>

namespace tidemark {

CandidateStages::Thresholds::Thresholds(const std::vector<Duration>& values) {
  std::map<Duration, CandidateSet> holders;
  for (std::size_t index = 0; index < values.size(); ++index) holders[values[index]].set(index);
  for (const auto& [value, set] : holders) {
    values_.push_back(value);
    first_.push_back(first_.back() | set);
  }
}

const CandidateSet& CandidateStages::Thresholds::reachedBy(Duration level) const {
  if (values_.empty() || level < values_.front()) return first_.front();  // as for most events
  return first_[std::ranges::upper_bound(values_, level) - values_.begin()];
}

CandidateStages::CandidateStages(const Pipeline& pipeline,
                                 const std::vector<LatenessChoice>& candidates)
    : lastEnds_(candidates.size(), kDistantPast) {
  std::vector<Duration> complete;
  std::vector<Duration> closed;
  std::vector<Duration> cutoff;
  std::vector<Duration> expired;
  std::vector<Duration> forgotten;
  for (const LatenessChoice& choice : candidates) {
    const Pipeline tried = choice.appliedTo(pipeline);
    all_.set(complete.size());
    complete.push_back(choice.outOfOrderness);
    closed.push_back(choice.total());
    cutoff.push_back(choice.outOfOrderness + tried.lateness.cutoff);
    forgotten.push_back(choice.outOfOrderness + tried.idsRememberedFor());
    if (tried.retention) expired.push_back(choice.outOfOrderness + *tried.retention);
  }
  complete_ = Thresholds(complete);
  closed_ = Thresholds(closed);
  cutoff_ = Thresholds(cutoff);
  expired_ = Thresholds(expired);
  forgotten_ = Thresholds(forgotten);
}

void CandidateStages::noteWindow(Time end, const CandidateSet& holders) {
  if (end <= lastEndOfAll_ || holders.none()) return;
  if (holders == all_) {
    lastEndOfAll_ = end;
    return;
  }
  for (std::size_t index = 0; index < lastEnds_.size(); ++index) {
    if (holders[index]) lastEnds_[index] = std::max(lastEnds_[index], end);
  }
}

void CandidateStages::endInput() {
  std::vector<Duration> negated;
  negated.reserve(lastEnds_.size());
  for (const Time end : lastEnds_) negated.push_back(Time() - std::max(end, lastEndOfAll_));
  ended_ = Thresholds(negated);
}

}  // namespace tidemark

#include "engine/advisor/state_model.h"

#include "engine/windowing/state_size.h"

namespace tidemark {
StateModel::StateModel(const EventSummary& summary, OpenLoad& load, OpenLoad& rememberedIds)
    : load_(load),
      rememberedIds_(rememberedIds),
      grid_(summary.pipeline().window),
      hasIds_(!summary.pipeline().fields.id.empty()),
      keyBytes_(state_size::ofKey(summary.meanKeyLength())) {
  constexpr int kGrainsPerGap = 32;
  if (!grid_.hasSessions()) return;
  grain_ = std::max(*summary.pipeline().window.gap / kGrainsPerGap, grain_);
  longestSession_ = *summary.pipeline().window.gap;
}

void StateModel::addId(const SummaryStep& event) {
  if (!hasIds_) return;
  const Time end = grid_.windowOf(event.eventTime).to;
  load_.add(end, {state_size::kOpenId});
  rememberedIds_.add(end + std::chrono::ceil<std::chrono::minutes>(longestSession_),
                     {state_size::kRememberedId});
}

void StateModel::add(const SummaryStep& event) {
  if (grid_.hasSessions()) {
    addToSession(event);
  } else {
    addToWindows(event);
  }
}

void StateModel::endInput() {
  load_.endInput();
  latestOfKey_ = {};
}

void StateModel::addToWindows(const SummaryStep& event) {
  const WindowGrid::Cover& cover = grid_.coverOf(event.eventTime);

  // From the last, since a key that has some sliding window mostly has those before it too.
  for (std::size_t left = cover.windows; left > 0; --left) {
    const Time end = grid_.windowAt(cover, left - 1).to;
    if (!isNew(event.key, end, 0)) break;
    load_.add(end, {state_size::kWindowKey, 1});
    if (left == cover.windows) keepKey(latestOfKey_[event.key], end);
  }
  if (event.value == 0) return;
  // A value is kept once for all the sliding windows that hold it.
  const Time bucketEnd = grid_.timeBucketOf(event.eventTime).to;
  if (isNew(event.key, bucketEnd, event.value)) {
    load_.add(cover.lastEnd, {state_size::kDistinctValue});
  }
}

void StateModel::addToSession(const SummaryStep& event) {
  const Window own = grid_.sessionOf(event.eventTime);

  LatestOfKey& latest = latestOfKey_[event.key];
  if (own.to <= latest.session.from) {
    load_.add(rounded(own.to), {state_size::kWindowKey, 1});
    return;
  }
  if (own.from >= latest.session.to) {
    latest.session.from = own.from;
    latest.sessionBytes = state_size::kWindowKey;
    load_.add(rounded(own.to), {state_size::kWindowKey, 1});
  } else if (own.to > latest.session.to) {
    load_.move(rounded(latest.session.to), rounded(own.to), {latest.sessionBytes, 1});
  }
  keepKey(latest, own.to);
  longestSession_ =
      std::max(longestSession_,
               std::min(latest.session.to, grid_.cutOf(latest.session.from)) - latest.session.from);
  if (event.value != 0 && isNew(event.key, latest.session.from, event.value)) {
    latest.sessionBytes += state_size::kDistinctValue;
    load_.add(rounded(latest.session.to), {state_size::kDistinctValue});
  }
}

void StateModel::keepKey(LatestOfKey& latest, Time end) {
  if (end <= latest.session.to) return;
  if (latest.session.to == kDistantPast) {
    load_.add(rounded(end), {keyBytes_});
  } else {
    load_.move(rounded(latest.session.to), rounded(end), {keyBytes_});
  }
  latest.session.to = end;
}

bool StateModel::isNew(KeyHash key, Time time, std::uint32_t value) {
  constexpr std::uint64_t kOddMultiplier = 0x9E37'79B9'7F4A'7C15;
  const auto millis = static_cast<std::uint64_t>(toMillis(time));
  return !std::exchange(seen_[(key + millis * kOddMultiplier) ^ value], true);
}

Time StateModel::rounded(Time end) const {
  return alignDown(end + grain_ - Duration(1), grain_);
}

}  // namespace tidemark

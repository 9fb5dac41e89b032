#include "engine/format/arrivals.h"

namespace tidemark {
namespace {

constexpr int kLookAhead = 16;
// A flood of unreadable records must not be held whole in the search for later times.
constexpr std::size_t kLookAheadBytes = std::size_t{32} << 20;

}  // namespace

void Arrivals::add(std::unique_ptr<Batch> batch, ArrivalRules rules) {
  for (std::size_t at = 0; at < batch->records.size(); ++at)
    rules.resolveTimes(batch->records[at], batch->raw[at], repeated_);
  held_.push_back({std::move(batch), rules});
}

std::unique_ptr<Batch> Arrivals::take(bool moreFollows) {
  if (held_.empty()) return nullptr;
  Held& first = held_.front();
  for (; next_ < first.batch->records.size(); ++next_) {
    if (!decide(first.batch->records[next_], first.rules, moreFollows)) return nullptr;
  }
  std::unique_ptr<Batch> batch = std::move(first.batch);
  held_.pop_front();
  next_ = 0;
  return batch;
}

bool Arrivals::decide(Record& record, const ArrivalRules& rules, bool moreFollows) {
  if (record.arrival) {
    timed_ = true;
    advanceClock(*record.arrival);
    return true;
  }
  std::optional<Time> own = rules.ownArrival(record);
  if (own && !timed_) {
    const Verdict verdict = judge(*own, rules.maxFuture);
    if (verdict == Verdict::Unknown && moreFollows) return false;
    if (verdict == Verdict::Wild) own.reset();
  }
  if (own) advanceClock(*own);
  record.arrival = own && timed_ ? own : clock_;
  return true;
}

void Arrivals::advanceClock(Time time) {
  if (!clock_ || *clock_ < time) clock_ = time;
}

Arrivals::Verdict Arrivals::judge(Time time, Duration maxFuture) const {
  if (clock_ && time <= *clock_ + maxFuture) return Verdict::Tame;
  int lookAhead = 0;
  std::size_t bytes = 0;
  std::size_t index = next_ + 1;
  for (const Held& held : held_) {
    for (; index < held.batch->records.size(); ++index) {
      if (const std::optional<Time> later = held.batch->records[index].eventTime) {
        if (time <= *later + maxFuture) return Verdict::Tame;
        if (++lookAhead == kLookAhead) return Verdict::Wild;
      }
      constexpr std::size_t kBytesOnceDecoded = 256;
      bytes += held.batch->raw[index].bytes.size() + kBytesOnceDecoded;
      if (bytes > kLookAheadBytes) return Verdict::Tame;
    }
    index = 0;
  }
  return Verdict::Unknown;
}

}  // namespace tidemark

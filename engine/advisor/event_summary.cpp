#include "engine/advisor/event_summary.h"

#include "engine/base/hash.h"

namespace tidemark {
namespace {

constexpr std::size_t kStepsPerBlock = 16'384;
constexpr std::size_t kNamedKeysOfEachSort = 500;

}  // namespace

EventSummary::EventSummary(Pipeline pipeline, TimeRange arrivals, std::string scratchDirectory)
    : pipeline_(std::move(pipeline)),
      arrivals_(arrivals),
      space_(std::move(scratchDirectory)),
      steps_(space_, kStepsPerBlock),
      copies_(space_) {}

void EventSummary::add(const Record& record, std::optional<Time> arrival) {
  if (!arrivals_.contains(arrival.value_or(kDistantPast))) return;
  if (arrival) moveClock(*arrival);
  ++facts_.records;
  if (record.kind == RecordKind::Invalid || isInOtherCurrency(record)) {
    ++facts_.invalid;
    return;
  }
  const bool isFiltered = record.kind == RecordKind::Filtered;
  if (isFiltered) ++facts_.filtered;
  if (!facts_.clock || !record.eventTime ||
      *record.eventTime > facts_.clock->to + pipeline_.watermark.maxFuture) {
    if (!isFiltered) ++facts_.future;
    return;
  }
  SummaryStep step{.clock = facts_.clock->to, .eventTime = *record.eventTime};
  step.partition = indexOfPartition(record.partition);
  if (record.kind != RecordKind::Event) {
    step.kind = SummaryStep::Kind::Heartbeat;
    if (!isFiltered) ++facts_.heartbeats;
  } else {
    addEvent(record, step);
  }
  newest_ = std::max(newest_, std::min(step.eventTime, step.clock));
  steps_.add(step);
}

void EventSummary::addEvent(const Record& event, SummaryStep& step) {
  step.kind = SummaryStep::Kind::Event;
  if (!units_.field()) step.amount = event.amount.value_or(Decimal());
  step.key = hash64(event.key);
  if (!event.distinct.empty()) step.value = static_cast<std::uint32_t>(hash64(event.distinct)) | 1U;
  if (event.id) copies_.add(events_, *event.id, step.eventTime);
  ++events_;
  keyBytes_ += std::ssize(event.key);
  if (step.clock > std::max(newest_, step.eventTime)) ++delayed_;

  const Time highest = pipeline_.watermark.advanceWhenAllIdle ? step.clock : newest_;
  const Duration behind = highest - step.eventTime;
  if (behind > Duration::zero()) disorder_.add(behind);
  const bool straggles = behind > LatenessChoice::of(pipeline_).total();
  if (namedKeys_.size() < kNamedKeysOfEachSort * (straggles ? 2 : 1)) {
    namedKeys_.try_emplace(step.key, event.key);
  }
}

void EventSummary::tick(Time now) {
  if (facts_.clock && arrivals_.contains(now)) moveClock(now);
}

void EventSummary::endInput() {
  if (facts_.clock) steps_.add({.clock = facts_.clock->to, .kind = SummaryStep::Kind::EndOfInput});
}

void EventSummary::finish(const Progress& progress) {
  constexpr double kStrayShare = 0.01;  // an invalid line can move the clock too
  if (facts_.clock) steps_.add({.clock = facts_.clock->to, .kind = SummaryStep::Kind::Tick});
  facts_.showsDelays = events_ == 0 || ratioOf(delayed_, events_) > kStrayShare;
  copies_.compare(progress);
}

bool EventSummary::isInOtherCurrency(const Record& record) {
  if (!record.showsCurrency()) return false;
  const std::string unit = units_.of(record.key);
  const std::string_view written = spellingOf(record.writtenCurrency);
  if (!currencies_.objection(unit, record.currency, written).empty()) return true;
  currencies_.keep(unit, record.currency, written);
  return false;
}

void EventSummary::moveClock(Time now) {
  if (!facts_.clock) facts_.clock = {now, now};
  facts_.clock->to = std::max(facts_.clock->to, now);
}

std::uint32_t EventSummary::indexOfPartition(std::string_view name) {
  const auto [found, isNew] = partitionIndexes_.try_emplace(
      absl::string_view(name.data(), name.size()), static_cast<std::uint32_t>(partitions_.size()));
  if (isNew) partitions_.emplace_back(name);
  return found->second;
}

}  // namespace tidemark

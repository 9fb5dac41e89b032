#include "engine/health/volume_watch.h"

#include <algorithm>
#include <cmath>

#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/domain/key.h"

namespace tidemark {

namespace {

constexpr Duration kMinute = std::chrono::minutes(1);
constexpr std::ptrdiff_t kValuesWatched = 100;
// More are followed than are watched, as a value must be followed to be found among the busiest.
constexpr std::size_t kValuesFollowed = 256;
constexpr std::size_t kLongestValue = 256;
constexpr std::size_t kKeysBuffered = 1024;
constexpr double kLikelyEvents = 50;
constexpr Duration kLongestDrop = std::chrono::hours(24);

}  // namespace

VolumeWatch::VolumeWatch(std::string_view saved) {
  if (saved.empty()) return;
  state_ = unpack<State>(saved);
  slot_ = slotOf(currentMinute());
  index();
}

std::optional<std::string> VolumeWatch::save() {
  tally();
  return std::exchange(changed_, false) ? std::optional(pack(state_)) : std::nullopt;
}

void VolumeWatch::count(std::string_view key, Time clock, const Pipeline& pipeline,
                        std::int64_t events) {
  if (clock >= state_.minuteEnds) {
    tally();
    advanceTo(clock);
    report(clock, pipeline);
  }
  changed_ = true;
  if (const auto known = untallied_.find(key); known != untallied_.end()) {
    known->second += events;
    return;
  }
  // The first of each key goes in at once, so values are taken up in the order in which they came.
  tally(key, events);
  if (untallied_.size() < kKeysBuffered && key.size() <= kLongestValue) untallied_.emplace(key, 0);
}

void VolumeWatch::tally() {
  for (const auto& [key, events] : untallied_) tally(key, events);
  untallied_.clear();
}

void VolumeWatch::tally(std::string_view key, std::int64_t events) {
  state_.all.minutes[slot_] += events;
  // The key is ["first","second"].
  for (std::size_t field = 0, start = 2; start < key.size(); ++field) {
    std::size_t end = start;
    while (key[end] != '"') end += key[end] == '\\' ? 2 : 1;
    const std::string_view text(&key[start], end - start);
    start = end + 3;
    if (field == placeOfValue_.size()) placeOfValue_.emplace_back();
    auto place = placeOfValue_[field].find(text);
    if (place == placeOfValue_[field].end()) {
      if (state_.values.size() == kValuesFollowed || text.size() > kLongestValue) continue;
      place = placeOfValue_[field].emplace(text, state_.values.size()).first;
      state_.values.push_back({field, std::string(text)});
    }
    state_.values[place->second].events.minutes[slot_] += events;
  }
}

std::size_t VolumeWatch::slotOf(std::int64_t minute) {
  return (minute % kMinutesKept + kMinutesKept) % kMinutesKept;
}

std::int64_t VolumeWatch::currentMinute() const {
  return state_.minuteEnds.time_since_epoch() / kMinute - 1;
}

void VolumeWatch::Series::endMinute(std::int64_t minute) {
  const std::int64_t leavingRecent = minutes[slotOf(minute - kRecentMinutes)];
  recent += minutes[slotOf(minute)] - leavingRecent;
  hourBefore += leavingRecent - std::exchange(minutes[slotOf(minute + 1)], 0);
}

// Whether each 10 minutes of the hour before had events. `minute` is the current one.
bool VolumeWatch::Series::wasSteady(std::int64_t minute) const {
  for (std::int64_t from = minute - kRecentMinutes - kHourMinutes; from < minute - kRecentMinutes;
       from += kRecentMinutes) {
    std::int64_t events = 0;
    for (std::int64_t at = from; at < from + kRecentMinutes; ++at) events += minutes[slotOf(at)];
    if (events == 0) return false;
  }
  return true;
}

void VolumeWatch::advanceTo(Time clock) {
  const std::int64_t first = currentMinute();
  state_.minuteEnds = alignDown(clock, kMinute) + kMinute;
  const std::int64_t last = currentMinute();
  slot_ = slotOf(last);
  const auto advance = [&](Series& series) {
    if (last - first >= kMinutesKept) series = Series();
    for (std::int64_t minute = first; minute < last && last - first < kMinutesKept; ++minute)
      series.endMinute(minute);
  };
  advance(state_.all);
  for (Value& value : state_.values) advance(value.events);
  if (first / kRecentMinutes != last / kRecentMinutes) forgetTheQuietest();
}

// Makes room for values that have become busy since the others were taken up.
void VolumeWatch::forgetTheQuietest() {
  std::vector<Value>& values = state_.values;
  const std::size_t before = values.size();
  const auto busyness = [](const Value& value) {
    if (value.drop) return INT64_MAX;
    return std::max(value.events.recent * (kHourMinutes / kRecentMinutes), value.events.hourBefore);
  };
  std::erase_if(values, [&](const Value& value) { return busyness(value) == 0; });
  if (values.size() == kValuesFollowed) {
    std::ranges::stable_sort(values, std::greater(), busyness);
    values.resize(kValuesFollowed / 2);
  }
  if (values.size() < before) index();
}

void VolumeWatch::index() {
  placeOfValue_.clear();
  for (std::size_t place = 0; const Value& value : state_.values) {
    placeOfValue_.resize(std::max(placeOfValue_.size(), value.field + 1));
    placeOfValue_[value.field][value.text] = place++;
  }
}

void VolumeWatch::judge(Value& value, Time clock, double limit) {
  if (value.drop && clock - value.drop->since >= kLongestDrop) value.drop.reset();
  const Series& events = value.events;
  const double share =
      value.drop ? value.drop->share : ratioOf(events.hourBefore, state_.all.hourBefore);
  // A surge of other values lowers its share too, but nothing of its own is missing then. So no
  // more
  // than twice its earlier rate is ever likely.
  const double mostLikely = value.drop
                                ? value.drop->mostLikely
                                : 2 * ratioOf(events.hourBefore * kRecentMinutes, kHourMinutes);
  const double likely = std::min(share * static_cast<double>(state_.all.recent), mostLikely);
  if (likely < kLikelyEvents) return;
  const double size = 1 - static_cast<double>(events.recent) / likely;
  if (value.drop) {
    value.drop->size = size;
    // It must come well back, like any figure whose alert is to clear.
    if (size < limit * 0.8) value.drop.reset();
    return;
  }
  const auto isBusier = [&](const Value& other) {
    return other.events.hourBefore > events.hourBefore;
  };
  if (size > limit && events.wasSteady(currentMinute()) &&
      std::ranges::count_if(state_.values, isBusier) < kValuesWatched) {
    value.drop = {clock, share, mostLikely, size};
  }
}

void VolumeWatch::report(Time clock, const Pipeline& pipeline) {
  const double limit =
      static_cast<double>(limitOf(AlertKind::VolumeDrop, pipeline).value_or(INT64_MAX)) /
      kPartsPerMillion;
  AlertReading reading{.kind = AlertKind::VolumeDrop, .from = clock, .to = {.clock = clock}};
  std::vector<std::string> names;
  for (Value& value : state_.values) {
    judge(value, clock, limit);
    if (!value.drop) continue;
    const Key asKey = "[\"" + value.text + "\"]";
    names.push_back(pipeline.fields.keys.at(value.field) + ' ' + describeKey(asKey));
    const std::int64_t size = std::llround(value.drop->size * kPartsPerMillion);
    if (reading.value >= size) continue;
    reading.value = size;
    reading.key = {{value.field, keyParts(asKey).front()}};
  }
  if (!std::exchange(state_.dropping, !names.empty()) && names.empty()) return;
  reading.subject = someInWords(std::move(names));
  readings_.push_back(std::move(reading));
}

}  // namespace tidemark

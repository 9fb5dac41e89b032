#include "engine/domain/totals.h"

#include <algorithm>
#include <cmath>

#include "engine/base/packing.h"
#include "engine/base/text.h"

namespace tidemark {

namespace {

std::optional<Decimal> extremeOf(Aggregate function, std::optional<Decimal> a,
                                 std::optional<Decimal> b) {
  if (!a || !b) return a ? a : b;
  return function == Aggregate::Min ? std::min(a, b) : std::max(a, b);
}

}  // namespace

std::optional<Decimal> Accumulator::result() const {
  if (count <= 0) return std::nullopt;
  if (function != Aggregate::Average) return value;
  return Decimal::fromBillionths(roundedQuotient<Int128>(value.billionths(), count));
}

void Accumulator::merge(const Accumulator& other) {
  if (other.count == 0) return;
  function = other.function;
  if (isExtreme()) {
    value = extremeOf(function, result(), other.result()).value_or(Decimal());
    ofRecords = extremeOf(function, ofRecords, other.ofRecords);
  } else {
    value += other.value;
  }
  count += other.count;
}

std::vector<DistinctId> distinctIdsOf(const Pipeline& pipeline) {
  std::vector<DistinctId> ids;
  if (pipeline.hasDistinct()) ids.push_back(kDistinctField);
  for (DistinctId id = 0; id < std::ssize(pipeline.measures); ++id) {
    if (pipeline.measures[id].function == Aggregate::CountDistinct) ids.push_back(id);
  }
  return ids;
}

Totals Totals::ofDistinct(DistinctId id, std::int64_t count) {
  if (id == kDistinctField) return {.distinct = count};
  Totals made{.measures = std::vector<Accumulator>(id + 1)};
  made.measures.back() = {Aggregate::CountDistinct, count};
  return made;
}

std::int64_t Totals::allDistinctCounts() const {
  std::int64_t all = distinct;
  for (const Accumulator& one : measures)
    all += one.function == Aggregate::CountDistinct ? one.count : 0;
  return all;
}

Totals Totals::withoutDistinct() const {
  Totals rest{count, sum, 0, measures};
  for (Accumulator& one : rest.measures) {
    if (one.function == Aggregate::CountDistinct) one = {};
  }
  return rest;
}

Totals Totals::onlyDistinct() const {
  Totals rest{.distinct = distinct, .measures = measures};
  for (Accumulator& one : rest.measures) {
    if (one.function != Aggregate::CountDistinct) one = {};
  }
  return rest;
}

Totals Totals::negated() const {
  Totals opposite = Totals() - *this;
  for (const Accumulator& one : measures)
    opposite.measures.push_back({one.function, -one.count, Decimal() - one.value});
  return opposite;
}

void Totals::findExtremes(const Totals& entries) {
  for (std::size_t at = 0; Accumulator & one : measures) {
    const Accumulator ofEntries = entries.measure(at++);
    if (one.isExtreme())
      one.value = extremeOf(one.function, one.ofRecords, ofEntries.result()).value_or(Decimal());
  }
}

Totals Totals::growthSince(const Totals& earlier) const {
  Totals growth = *this - earlier;
  growth.measures = measures;
  for (std::size_t at = 0; Accumulator & one : growth.measures) {
    const Accumulator before = earlier.measure(at++);
    one.count -= before.count;
    if (!one.isExtreme()) one.value = one.value - before.value;
  }
  return growth;
}

bool Totals::operator==(const Totals& other) const {
  for (std::size_t at = 0; at < std::max(measures.size(), other.measures.size()); ++at) {
    if (measure(at) != other.measure(at)) return false;
  }
  return count == other.count && sum == other.sum && distinct == other.distinct;
}

void Totals::mergeMeasures(std::span<const Accumulator> others) {
  if (measures.size() < others.size()) measures.resize(others.size());
  for (std::size_t at = 0; at < others.size(); ++at) measures[at].merge(others[at]);
}

std::vector<Accumulator> unpackMeasures(std::string_view bytes) {
  return bytes.empty() ? std::vector<Accumulator>() : unpack<std::vector<Accumulator>>(bytes);
}

std::optional<std::string> measureText(const Measure& measure, const Accumulator& state) {
  if (isCount(measure.function)) return std::to_string(state.count);
  const std::optional<Decimal> result = state.result();
  return result ? std::optional(result->toString()) : std::nullopt;
}

std::string describeMeasure(const Measure& measure, const Accumulator& state) {
  if (isCount(measure.function)) return describeCount(state.count);
  std::optional<Decimal> result = state.result();
  if (result && measure.function == Aggregate::Average) {
    // Nine places would bury the figure. The other formats have them all.
    constexpr Int128 kTenThousandth = 100'000;
    if (std::abs(result->approximate()) >= 0.1)
      result = Decimal::fromBillionths(roundedQuotient(result->billionths(), kTenThousandth) *
                                       kTenThousandth);
  }
  return result ? describeAmount(*result) : "";
}

std::string describeMeasureChange(const Measure& measure, const Accumulator& before,
                                  const Accumulator& after) {
  const std::string was = describeMeasure(measure, before);
  std::string is = describeMeasure(measure, after);
  return was == is ? is : (was.empty() ? "none" : was) + " → " + (is.empty() ? "none" : is);
}

}  // namespace tidemark

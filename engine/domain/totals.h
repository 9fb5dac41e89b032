#pragma once

#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "engine/base/decimal.h"
#include "engine/base/hash.h"
#include "engine/config/pipeline.h"

namespace tidemark {

// The state of one measure. Those of two sets of events merge into that of both, except that
// distinct counts merge only if the sets share no value.
struct Accumulator {
  Aggregate function = Aggregate::Count;
  std::int64_t count = 0;  // of the values that were not NULL, or of the distinct ones
  Decimal value;           // their sum, minimum or maximum
  // The minimum or maximum without the applied entries, which an undo may take away again.
  std::optional<Decimal> ofRecords;

  [[nodiscard]] bool isExtreme() const {
    return function == Aggregate::Min || function == Aggregate::Max;
  }
  // Nothing if no value was seen. Not for counts.
  [[nodiscard]] std::optional<Decimal> result() const;
  void merge(const Accumulator& other);
  bool operator==(const Accumulator& other) const {
    return count == other.count && value == other.value;
  }
  static auto packed(auto& self) {
    return std::tie(self.function, self.count, self.value, self.ofRecords);
  }
};

[[nodiscard]] constexpr bool isCount(Aggregate function) {
  return function == Aggregate::Count || function == Aggregate::CountDistinct;
}

// Names one of a result's distinct counts: the index of a measure, or that of fields.distinct.
using DistinctId = int;
inline constexpr DistinctId kDistinctField = -1;
[[nodiscard]] std::vector<DistinctId> distinctIdsOf(const Pipeline& pipeline);

// What is computed for a window and key, or a change to that.
struct Totals {
  std::int64_t count = 0;
  Decimal sum;
  std::int64_t distinct = 0;  // of one window and key: those of several do not add up to anything
  // In the order of Pipeline::measures. Any that are left out at the end have seen no value.
  std::vector<Accumulator> measures;

  [[nodiscard]] static Totals ofDistinct(DistinctId id, std::int64_t count);

  [[nodiscard]] Accumulator measure(std::size_t index) const {
    return index < measures.size() ? measures[index] : Accumulator();
  }
  [[nodiscard]] std::int64_t distinctCount(DistinctId id) const {
    return id == kDistinctField ? distinct : measure(id).count;
  }
  [[nodiscard]] std::int64_t allDistinctCounts() const;
  void setDistinctCount(DistinctId id, std::int64_t values) {
    *this += ofDistinct(id, values - distinctCount(id));
  }
  [[nodiscard]] Totals countAndSum() const { return {count, sum}; }
  [[nodiscard]] Totals withoutDistinct() const;
  [[nodiscard]] Totals onlyDistinct() const;

  // Adding the result takes these events out again. After that, minima and maxima are stale until
  // findExtremes() is given all the applied entries that remain.
  [[nodiscard]] Totals negated() const;
  void findExtremes(const Totals& entries);

  // What must be added to `earlier`, the totals of some of the same records, to make them these.
  [[nodiscard]] Totals growthSince(const Totals& earlier) const;

  Totals& operator+=(const Totals& other) {
    count += other.count;
    sum += other.sum;
    distinct += other.distinct;
    if (!other.measures.empty()) mergeMeasures(other.measures);
    return *this;
  }
  friend Totals operator+(Totals a, const Totals& b) { return a += b; }
  // It has no measures, as a minimum or an average has no difference that could be added back.
  friend Totals operator-(const Totals& a, const Totals& b) {
    return {a.count - b.count, a.sum - b.sum, a.distinct - b.distinct};
  }
  bool operator==(const Totals& other) const;

  static auto packed(auto& self) {
    return std::tie(self.count, self.sum, self.distinct, self.measures);
  }
  // The id of a proposal is a hash of these bytes, and must stay as it was before there were
  // measures.
  [[nodiscard]] std::size_t membersToPack() const { return measures.empty() ? 3 : 4; }

 private:
  void mergeMeasures(std::span<const Accumulator> others);
};

// Of what pack() makes of Totals::measures, or of nothing.
[[nodiscard]] std::vector<Accumulator> unpackMeasures(std::string_view bytes);

// A measure's value with all its digits and no grouping, or nothing if it has seen no value.
[[nodiscard]] std::optional<std::string> measureText(const Measure& measure,
                                                     const Accumulator& state);
// The same for people. Empty if it has seen no value.
[[nodiscard]] std::string describeMeasure(const Measure& measure, const Accumulator& state);

// "5.00 → 90.00", or the one value if it stays.
[[nodiscard]] std::string describeMeasureChange(const Measure& measure, const Accumulator& before,
                                                const Accumulator& after);

}  // namespace tidemark

#pragma once

#include "engine/domain/query.h"

namespace tidemark {

enum class Period : std::uint8_t { Hour, Day, Week, Month, All };
template <>
inline constexpr auto kNames<Period> = std::array{"hour", "day", "week", "month", "all"};

[[nodiscard]] TimeRange periodAround(Time time, Period period, const TimeZone& zone);

struct RollUpRequest {
  // Every period that its range overlaps is taken whole. Its states are those of the rows.
  ResultFilter filter;
  Period every = Period::Day;
  std::optional<std::vector<std::size_t>> groupBy;  // indexes into fields.keys; none: all of them
  TimeZone zone;

  // Those of `groupBy`, and the unit, which is always kept.
  [[nodiscard]] std::vector<std::size_t> keptFields(const Pipeline& pipeline) const;
  bool operator==(const RollUpRequest& other) const {
    return filter == other.filter && every == other.every && groupBy == other.groupBy &&
           zone.name() == other.zone.name();
  }
};

// The tumbling results of one period, added up over the key fields that are not kept.
struct RollUp {
  WindowKey windowKey;
  Totals totals;
  bool hasDistinctCounts = true;             // not once their values have expired
  ResultState state = ResultState::Settled;  // the least advanced of its parts
  Totals pending;                            // the events that still wait in quarantine
};

[[nodiscard]] bool comesBefore(const RollUp& a, const RollUp& b, Order<ResultColumn> order);

struct RollUps {
  std::vector<std::size_t> keyFields;  // that were kept, as indexes into fields.keys
  std::vector<RollUp> rows;            // by period, then key

  // The pipeline as it describes these rows.
  [[nodiscard]] Pipeline describedBy(Pipeline pipeline) const;
  void sort(Order<ResultColumn> order);
};

}  // namespace tidemark

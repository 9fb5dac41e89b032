#pragma once

#include "ui/models/health_report.h"

namespace tidemark::ui {

// Records a second during `span`, of which only the part that the clock has covered counts.
[[nodiscard]] double rateOf(std::int64_t records, TimeRange span, const Health& health);

[[nodiscard]] std::array<HealthChart, HealthReport::kCharts> healthCharts(const Status& status,
                                                                          TimeRange range,
                                                                          const Timeline& timeline);

}  // namespace tidemark::ui

#pragma once

#include "ui/overview/health_report.h"

namespace tidemark::ui {

[[nodiscard]] std::array<HealthChart, HealthReport::kCharts> healthCharts(const Status& status,
                                                                          TimeRange range,
                                                                          const Timeline& timeline);

}  // namespace tidemark::ui

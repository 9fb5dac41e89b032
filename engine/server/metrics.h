#pragma once

#include <prometheus/metric_family.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/api/status.h"

namespace tidemark {

struct Deliveries {
  std::int64_t delivered = 0;
  std::int64_t failed = 0;  // given up on
};

// What one scrape found.
struct Readings {
  std::optional<Status> status;  // none if the store cannot be read
  std::optional<std::int64_t> freeBytes;
  std::optional<Deliveries> webhook;
};

// Dashboards depend on these names and labels, so a metric may be added, and is never renamed or
// removed. docs/monitoring.md lists them.
[[nodiscard]] std::vector<prometheus::MetricFamily> metricsOf(const Readings& readings);

}  // namespace tidemark

#pragma once

#include <string>

#include "engine/api/status.h"

namespace tidemark {

// "Watermark lag"
[[nodiscard]] std::string_view alertName(AlertKind kind);
// When it fires, to follow its name: "is over", "is under".
[[nodiscard]] std::string_view alertRule(AlertKind kind);
// A limit or a reading: 5 min, 2%, 3.2 GB.
[[nodiscard]] std::string describeAlertValue(AlertKind kind, std::int64_t value);

// "Watermark lag is over 5 min", and "was" once it has cleared.
[[nodiscard]] std::string alertTitle(const Alert& alert);
// "47 min at worst, held by partition 7."
[[nodiscard]] std::string alertDetail(const Alert& alert);
// The headline, the detail and the time that it began, on one line.
[[nodiscard]] std::string describeAlert(const Alert& alert, const Status& status,
                                        const TimeZone& zone = {});

}  // namespace tidemark

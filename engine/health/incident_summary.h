#pragma once

#include <string>

#include "engine/api/status.h"

namespace tidemark {

// A few lines of plain text for a chat: the diagnosis, the alerts and the main figures. It quotes
// no payload.
[[nodiscard]] std::string incidentSummary(const Status& status, const TimeZone& zone = {});

}  // namespace tidemark

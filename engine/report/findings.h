#pragma once

#include "engine/report/diagnosis.h"

// The parts of diagnose(). Each looks for one kind of trouble.

namespace tidemark {

using Finding = std::optional<Diagnosis>;

// Whether it runs, and reaches what it reads and writes: engine_findings.cpp
[[nodiscard]] Finding findEngineTrouble(const Status& status, const TimeZone& zone);
[[nodiscard]] Finding findBacklog(const Status& status);
[[nodiscard]] Finding findLostRecords(const Status& status, const TimeZone& zone);

// Whether much of the input is quarantined: quarantine_findings.cpp
[[nodiscard]] Finding findRecentlyHeld(const Status& status, const TimeZone& zone,
                                       std::initializer_list<Reason> reasons);
[[nodiscard]] Finding findMuchPending(const Status& status);

}  // namespace tidemark

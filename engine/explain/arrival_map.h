#pragma once

#include "engine/api/arrival_map.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

[[nodiscard]] ArrivalMap readArrivalMap(Database& db, TimeRange clock, std::size_t mostPoints);

}  // namespace tidemark

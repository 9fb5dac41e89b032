#pragma once

#include "engine/model/arrival_map.h"
#include "engine/store/database.h"

namespace tidemark {

[[nodiscard]] ArrivalMap readArrivalMap(Database& db, TimeRange clock, std::size_t mostPoints);

}  // namespace tidemark

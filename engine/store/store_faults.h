#pragma once

#include <string>
#include <vector>

#include "engine/store/sqlite/database.h"

namespace tidemark {

// What is wrong with the pages, their checksums and the indexes.
[[nodiscard]] std::vector<std::string> fileFaults(Database& db);

}  // namespace tidemark

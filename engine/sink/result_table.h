#pragma once

#include <memory>
#include <string>

#include "engine/sink/output.h"

namespace tidemark {

// A PostgreSQL table with a row for each result. Throws UsageError for a wrong URL.
[[nodiscard]] std::unique_ptr<Output> makeResultTable(const Pipeline& pipeline);

// Reaches the database, or throws Error. Returns a warning if the table could not be written.
// Blocks, and creates nothing.
[[nodiscard]] std::string testResultTable(const Pipeline& pipeline);

}  // namespace tidemark

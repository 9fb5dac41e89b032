#pragma once

#include <filesystem>
#include <functional>

#include "engine/api/lateness_analysis.h"
#include "engine/api/lateness_grid.h"
#include "engine/domain/decision.h"
#include "engine/store/sqlite/database.h"

// Each call blocks, changes nothing, and throws Error. It reads the records once, whatever the
// number of waits, and keeps a compressed digest of them in a file with no name meanwhile.

namespace tidemark {

// The store's journal. Records are read as they were the first time, unless `pipeline` has other
// fields than the store's.
[[nodiscard]] Study studyStore(Database& db, const Pipeline& pipeline, const StudyPlan& plan);

// A file, or "-" for standard input, as a run would read it into a new store in `folder`.
[[nodiscard]] Study studyRecording(const std::string& file, const Pipeline& pipeline,
                                   const std::filesystem::path& folder, const StudyPlan& plan);

}  // namespace tidemark

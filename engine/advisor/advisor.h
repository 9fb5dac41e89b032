#pragma once

#include <filesystem>
#include <functional>

#include "engine/api/lateness_analysis.h"
#include "engine/api/lateness_grid.h"
#include "engine/domain/decision.h"
#include "engine/store/sqlite/database.h"

// Each call blocks, changes nothing, and throws Error. It reads the records once, whatever the
// number of lateness settings, and keeps a compressed digest of them in a file with no name
// meanwhile.

namespace tidemark {

// The store's journal. Records are read as they were the first time, unless `pipeline` has other
// fields than the store's.
[[nodiscard]] LatenessAnalysis analyseStore(Database& db, const Pipeline& pipeline,
                                            const AnalysisPlan& plan);

// A file, or "-" for standard input, as a run would read it into a new store in `folder`.
[[nodiscard]] LatenessAnalysis analyseRecording(const std::string& file, const Pipeline& pipeline,
                                                const std::filesystem::path& folder,
                                                const AnalysisPlan& plan);

}  // namespace tidemark

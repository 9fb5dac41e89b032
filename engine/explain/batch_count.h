#pragma once

#include "engine/api/explanation.h"
#include "engine/explain/topic_count.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Counts the raw records as a batch job would, each id once in a window and with no notion of
// lateness, and beside that what the store says became of them. The rows are the windows
// that overlap `windows`, and have every share but the unexplained one. With `topic`, the records
// are those of the topic.
[[nodiscard]] Reconciliation countBatch(Database& db, TimeRange windows,
                                        const std::vector<KeyMatch>& key, const Progress& progress,
                                        TopicCount* topic);

}  // namespace tidemark

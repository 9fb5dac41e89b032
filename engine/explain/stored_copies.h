#pragma once

#include <set>

#include "engine/domain/batch.h"
#include "engine/domain/topic_position.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Looks the batch's records up in the journal, among those of the same event times.
[[nodiscard]] StoredCopies findStoredCopies(Database& db, const Batch& batch,
                                            const std::set<SourceId>& except);

// A few million records in all, shared among the topic's partitions.
[[nodiscard]] PartitionTails readPartitionTails(Database& db, const std::string& topic,
                                                PartitionId partitions);

}  // namespace tidemark

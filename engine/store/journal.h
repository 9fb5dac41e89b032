#pragma once

#include <set>
#include <span>
#include <vector>

#include "engine/domain/batch.h"
#include "engine/domain/entry.h"
#include "engine/store/sqlite/database.h"

// The engine's input, in the order that it took it. Ticks are not kept.

namespace tidemark {

using BlockId = std::int64_t;

// Late records make each block's range of event times wide, so journal_times lists the slices of
// event time that a block really touches.
inline constexpr Duration kJournalSlice = std::chrono::minutes(5);

enum class BlockKind : std::uint8_t { Records, EndOfInput, PipelineChange, Decision };

struct BlockHeader {
  BlockKind kind = BlockKind::Records;
  RecordNumber recordsBefore = 0;
  std::int64_t records = 0;
  std::int64_t pipelineVersion = 0;
  SourceId source = 0;  // of records
  AuditId audit = 0;    // of a decision or a pipeline change
};

// Appends the batch's records from `first` on, one for each of `fates`.
void appendRecords(Database& db, RecordNumber recordsBefore, const Batch& batch, std::size_t first,
                   std::span<const Fate> fates);
// Appends anything but records.
void appendEvent(Database& db, const BlockHeader& header);

struct Block {
  BlockHeader header;
  std::string bytes;  // with Batch::kPadding after them
  std::vector<RawRecord> raw;
  std::vector<std::optional<Time>> arrivals;
  std::vector<Fate> fates;
};

// A block as it is stored, which takes little time to read and much to unpack.
struct PackedBlock {
  BlockId id = 0;
  BlockHeader header;
  std::int64_t checksum = 0;
  std::string idFilter;
  std::string layout;
  std::string bytes;
};
void readPackedBlock(Database& db, BlockId id, PackedBlock& packed);
// On any thread. It uses `db` only to name it.
void unpackBlock(const Database& db, const PackedBlock& packed, Block& block);
// Both of those. It reuses `block`'s memory. Throws if the block is missing or its checksum is
// wrong.
void readBlock(Database& db, BlockId id, Block& block);

// Each is in the journal's order, and may name some blocks that turn out not to match.
[[nodiscard]] std::vector<BlockId> allBlocks(Database& db);
// Of records, newest first.
[[nodiscard]] std::vector<BlockId> latestBlocks(Database& db, std::int64_t most);
[[nodiscard]] std::vector<BlockId> blocksWithEventsIn(Database& db, TimeRange eventTime);
[[nodiscard]] std::vector<BlockId> blocksWithCountedIn(Database& db, TimeRange eventTime);
[[nodiscard]] std::vector<BlockId> blocksWithOnTimeIn(Database& db, TimeRange eventTime);
[[nodiscard]] std::vector<BlockId> blocksWithAnyOf(Database& db, std::span<const HashedId> ids);
[[nodiscard]] BlockId blockOfRecord(Database& db, RecordNumber record);
[[nodiscard]] std::vector<BlockId> blocksOfRecords(Database& db,
                                                   const std::set<RecordNumber>& records);

// No block after the one returned holds an event time in the range.
[[nodiscard]] BlockId lastBlockWithEventsIn(Database& db, TimeRange eventTime);

}  // namespace tidemark

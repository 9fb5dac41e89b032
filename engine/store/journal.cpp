#include "engine/store/journal.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>

#include "engine/base/hash.h"
#include "engine/domain/id_filter.h"
#include "engine/store/blobs.h"

namespace tidemark {
namespace {

// What is known of each record besides its bytes. One column for each thing, mostly as differences
// from the record before, compresses to about a byte a record.
struct Layout {
  std::string fates;
  std::string defects;
  std::string gaps;  // bytes between the record before and this one
  std::string sizes;
  std::string lines;
  std::string offsets;
  std::string arrivals;
  // These two are empty unless the records have offsets.
  std::string partitions;
  std::string timestamps;  // as differences from the arrival
  std::string contexts;    // their sizes, if any has one; they lie in the gaps

  static auto packed(auto& self) {
    return std::tie(self.fates, self.defects, self.gaps, self.sizes, self.lines, self.offsets,
                    self.arrivals, self.partitions, self.timestamps, self.contexts);
  }
};

// Where the next record of a file or of a partition probably is.
class OffsetGuess {
 public:
  [[nodiscard]] std::int64_t offsetIn(PartitionId partition) const {
    return next_[placeOf(partition)];
  }
  void follow(const RawRecord& raw) {
    next_[placeOf(raw.partition)] = raw.offset + (raw.hasOffset() ? 1 : std::ssize(raw.bytes));
  }

 private:
  static constexpr std::size_t kPlaces = 1024;

  static std::size_t placeOf(PartitionId partition) {
    return static_cast<std::size_t>(partition) % kPlaces;
  }

  std::array<std::int64_t, kPlaces> next_{};
};

std::string packLayout(std::span<const RawRecord> raw, std::span<const Record> records,
                       std::span<const Fate> fates) {
  Layout layout{.fates = std::string(raw.size(), 0), .defects = std::string(raw.size(), 0)};
  Packer gaps;
  Packer sizes;
  Packer lines;
  Packer offsets;
  Packer arrivals;
  const bool hasOffsets = std::ranges::any_of(raw, &RawRecord::hasOffset);
  Packer partitions;
  Packer timestamps;
  const bool hasContexts = std::ranges::any_of(raw, &RawRecord::contextSize);
  Packer contexts;
  OffsetGuess guess;
  RawRecord before{.bytes = raw.front().whole().substr(0, 0)};
  Time arrivalBefore;
  for (std::size_t at = 0; at < raw.size(); ++at) {
    layout.fates[at] = static_cast<char>(fates[at]);
    layout.defects[at] = static_cast<char>(raw[at].marks());
    gaps.putUnsigned(raw[at].bytes.data() - before.bytes.data() - before.bytes.size());
    sizes.putUnsigned(raw[at].bytes.size());
    lines.put(raw[at].line - before.line);
    offsets.put(raw[at].offset - guess.offsetIn(raw[at].partition));
    guess.follow(raw[at]);
    const Time arrival = records[at].arrival.value_or(kDistantPast);
    arrivals.put((arrival - arrivalBefore).count());
    if (hasOffsets) {
      partitions.put(raw[at].partition);
      timestamps.put((raw[at].timestamp.value_or(kDistantPast) - arrival).count());
    }
    if (hasContexts) contexts.putUnsigned(raw[at].contextSize);
    arrivalBefore = arrival;
    before = raw[at];
  }
  layout.gaps = gaps.take();
  layout.sizes = sizes.take();
  layout.lines = lines.take();
  layout.offsets = offsets.take();
  layout.arrivals = arrivals.take();
  layout.partitions = partitions.take();
  layout.timestamps = timestamps.take();
  layout.contexts = contexts.take();
  return compress(pack(layout));
}

void unpackLayout(const Layout& layout, Block& block) {
  Unpacker gaps(layout.gaps);
  Unpacker sizes(layout.sizes);
  Unpacker lines(layout.lines);
  Unpacker offsets(layout.offsets);
  Unpacker arrivals(layout.arrivals);
  Unpacker partitions(layout.partitions);
  Unpacker timestamps(layout.timestamps);
  Unpacker contexts(layout.contexts);
  OffsetGuess guess;
  RawRecord raw;
  std::size_t position = 0;
  Time arrival;
  for (std::size_t at = 0; at < layout.fates.size(); ++at) {
    position += raw.bytes.size() + gaps.getUnsigned();
    raw.bytes = std::string_view(block.bytes).substr(position, sizes.getUnsigned());
    if (!layout.contexts.empty()) raw.contextSize = contexts.getUnsigned();
    raw.line += lines.get<std::int64_t>();
    raw.setMarks(static_cast<std::uint8_t>(layout.defects[at]));
    arrival += arrivals.get<Duration>();
    if (!layout.partitions.empty()) {
      raw.partition = partitions.get<PartitionId>();
      raw.timestamp = arrival + timestamps.get<Duration>();
      if (raw.timestamp == kDistantPast) raw.timestamp.reset();
    }
    raw.offset = guess.offsetIn(raw.partition) + offsets.get<std::int64_t>();
    guess.follow(raw);
    block.raw.push_back(raw);
    block.arrivals.push_back(arrival == kDistantPast ? std::nullopt : std::optional(arrival));
    block.fates.push_back(static_cast<Fate>(layout.fates[at]));
  }
}

std::int64_t checksumOf(const BlockHeader& header, std::string_view idFilter,
                        std::string_view layout, std::string_view bytes) {
  const std::array<std::int64_t, 6> numbers{static_cast<std::int64_t>(header.kind),
                                            header.recordsBefore,
                                            header.records,
                                            header.pipelineVersion,
                                            header.source,
                                            header.audit};
  const std::uint64_t seed = hash64(pack(numbers));
  return static_cast<std::int64_t>(hash64(bytes, hash64(layout, hash64(idFilter, seed))));
}

BlockId insertBlock(Database& db, const BlockHeader& header, std::string_view idFilter,
                    std::string_view layout, std::string_view bytes) {
  db.run("INSERT INTO journal VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", header.kind,
         header.recordsBefore, header.records, header.pipelineVersion, header.source, header.audit,
         checksumOf(header, idFilter, layout, bytes), Blob{idFilter});
  const BlockId id = db.lastInsertedId();
  db.run("INSERT INTO journal_blocks VALUES (?, ?, ?)", id, Blob{layout}, Blob{bytes});
  return id;
}

// What a block has in a slice. Format 1 says OnTime of any counted record.
enum class Counted : std::uint8_t { None, OnTime, OnlyLate };

void indexTimes(Database& db, BlockId block, std::span<const Record> records,
                std::span<const Fate> fates) {
  absl::flat_hash_map<std::int64_t, Counted> countedIn;
  TimeRange listed{Time(), Time()};  // a slice that is already listed as on time
  for (std::size_t at = 0; at < records.size(); ++at) {
    const std::optional<Time> time = records[at].eventTime;
    if (!time || listed.contains(*time) || fates[at] == Fate::Heartbeat ||
        fates[at] == Fate::Filtered)
      continue;
    const Time slice = alignDown(*time, kJournalSlice);
    Counted& counted = countedIn[toMillis(slice)];
    if (fates[at] == Fate::Late && counted == Counted::None) counted = Counted::OnlyLate;
    if (fates[at] != Fate::OnTime) continue;
    counted = Counted::OnTime;
    listed = {slice, slice + kJournalSlice};
  }
  for (const auto& [slice, counted] : countedIn) {
    db.run("INSERT INTO journal_times VALUES (?, ?, ?)", slice, block, counted);
  }
}

std::vector<BlockId> blockIds(Statement rows) {
  std::vector<BlockId> ids;
  while (rows.next()) ids.push_back(rows.take<BlockId>());
  return ids;
}

std::vector<BlockId> blocksByTime(Database& db, TimeRange eventTime, Counted least, Counted most) {
  return blockIds(
      db.query("SELECT DISTINCT block FROM journal_times WHERE slice > ? AND slice < ? AND counted "
               "BETWEEN ? AND ? "
               "ORDER BY block",
               eventTime.from - kJournalSlice, eventTime.to, least, most));
}

}  // namespace

void appendRecords(Database& db, RecordNumber recordsBefore, const Batch& batch, std::size_t first,
                   std::span<const Fate> fates) {
  const auto raw = std::span(batch.raw).subspan(first, fates.size());
  const auto records = std::span(batch.records).subspan(first, fates.size());
  const BlockHeader header{.recordsBefore = recordsBefore,
                           .records = std::ssize(fates),
                           .pipelineVersion = batch.pipelineVersion,
                           .source = batch.source->id};
  const std::string layout = packLayout(raw, records, fates);
  const auto insert = [&](const JournalBlock& block) {
    return insertBlock(db, header, block.idFilter, layout, block.compressed);
  };
  const BlockId id = batch.block && raw.size() == batch.raw.size()
                         ? insert(*batch.block)
                         : insert(JournalBlock::of(raw, records));
  indexTimes(db, id, records, fates);
}

void appendEvent(Database& db, const BlockHeader& header) {
  insertBlock(db, header, {}, {}, {});
}

void readPackedBlock(Database& db, BlockId id, PackedBlock& packed) {
  Statement row = db.query(
      "SELECT kind, records_before, records, pipeline, source, audit, checksum, id_filter, layout, "
      "bytes FROM journal JOIN journal_blocks USING (id) WHERE id = ?",
      id);
  if (!row.next()) db.failDamaged(fmt::format("block {} of the journal is missing", id));
  packed.id = id;
  BlockHeader& header = packed.header;
  row.read(header.kind, header.recordsBefore, header.records, header.pipelineVersion, header.source,
           header.audit, packed.checksum);
  for (std::string* bytes : {&packed.idFilter, &packed.layout, &packed.bytes})
    bytes->assign(row.take<std::string_view>());
}

void unpackBlock(const Database& db, const PackedBlock& packed, Block& block) {
  const BlockHeader& header = block.header = packed.header;
  if (packed.checksum != checksumOf(header, packed.idFilter, packed.layout, packed.bytes)) {
    db.failDamaged(fmt::format("the checksum of block {} of the journal is wrong", packed.id));
  }
  block.raw.clear();
  block.arrivals.clear();
  block.fates.clear();
  if (header.kind != BlockKind::Records) return;
  std::string columns;
  decompress(db, packed.layout, columns);
  decompress(db, packed.bytes, block.bytes, Batch::kPadding);
  unpackLayout(unpack<Layout>(columns), block);
}

void readBlock(Database& db, BlockId id, Block& block) {
  PackedBlock packed;
  readPackedBlock(db, id, packed);
  unpackBlock(db, packed, block);
}

std::vector<BlockId> allBlocks(Database& db) {
  return blockIds(db.query("SELECT id FROM journal ORDER BY id"));
}

std::vector<BlockId> latestBlocks(Database& db, std::int64_t most) {
  return blockIds(db.query("SELECT id FROM journal_blocks ORDER BY id DESC LIMIT ?", most));
}

std::vector<BlockId> blocksWithEventsIn(Database& db, TimeRange eventTime) {
  return blocksByTime(db, eventTime, Counted::None, Counted::OnlyLate);
}

std::vector<BlockId> blocksWithCountedIn(Database& db, TimeRange eventTime) {
  return blocksByTime(db, eventTime, Counted::OnTime, Counted::OnlyLate);
}

std::vector<BlockId> blocksWithOnTimeIn(Database& db, TimeRange eventTime) {
  return blocksByTime(db, eventTime, Counted::OnTime, Counted::OnTime);
}

BlockId lastBlockWithEventsIn(Database& db, TimeRange eventTime) {
  return db.first<BlockId>("SELECT max(block) FROM journal_times WHERE slice > ? AND slice < ?",
                           eventTime.from - kJournalSlice, eventTime.to);
}

std::vector<BlockId> blocksWithAnyOf(Database& db, std::span<const HashedId> ids) {
  std::vector<BlockId> found;
  for (Statement row = db.query("SELECT id, id_filter FROM journal ORDER BY id"); row.next();) {
    const auto block = row.take<BlockId>();
    const auto filter = row.take<std::string_view>();
    if (std::ranges::any_of(ids, [&](const HashedId& id) { return mayHold(filter, id); })) {
      found.push_back(block);
    }
  }
  return found;
}

BlockId blockOfRecord(Database& db, RecordNumber record) {
  return db.first<BlockId>("SELECT id FROM journal WHERE records_before + records >= ? ORDER BY id",
                           record);
}

std::vector<BlockId> blocksOfRecords(Database& db, const std::set<RecordNumber>& records) {
  std::vector<BlockId> found;
  Statement row = db.query("SELECT id, records_before, records FROM journal ORDER BY id");
  while (!records.empty() && row.next()) {
    const auto block = row.take<BlockId>();
    const auto before = row.take<RecordNumber>();
    const auto next = records.upper_bound(before);
    if (next == records.end()) break;
    if (*next <= before + row.take<std::int64_t>()) found.push_back(block);
  }
  return found;
}

}  // namespace tidemark

#include "engine/explain/record_search.h"

#include <algorithm>
#include <deque>

#include "engine/base/cancellation.h"
#include "engine/base/text.h"
#include "engine/base/text_map.h"
#include "engine/base/text_search.h"
#include "engine/base/worker_pool.h"
#include "engine/store/catalog.h"
#include "engine/store/exclusion_table.h"
#include "engine/store/retention.h"

namespace tidemark {
namespace {

// How the records of a block were read.
struct Reading {
  Pipeline pipeline;
  Dialect dialect;
};

// A block on its way through a worker. Its memory is reused.
struct SearchedBlock {
  struct Match {
    std::size_t index = 0;
    Record record;
    ProbedValue value;
  };

  PackedBlock packed;
  const Reading* reading = nullptr;
  BlockExclusions exclusions;
  bool mayHaveOnTime = true;  // in the range

  Block block;
  TextArena text;
  std::vector<Match> matches;

  [[nodiscard]] RecordNumber numberOf(std::size_t index) const {
    return block.header.recordsBefore + 1 + static_cast<RecordNumber>(index);
  }
};

// One for each worker.
class RecordSieve {
 public:
  RecordSieve(const RecordSearch& search, const Pipeline& current)
      : filter_(search.filter), question_{filter_.where, search.field}, current_(current) {}

  void sift(SearchedBlock& searched) {
    if (std::exchange(reading_, searched.reading) != searched.reading) {
      decoder_.emplace(reading_->pipeline, reading_->dialect);
      if (!question_.isEmpty()) probe_.emplace(current_, reading_->dialect, question_);
    }
    searched.text.clear();
    searched.matches.clear();
    // Each of the two parses the record, so the one that leaves out more goes first.
    const bool probesFirst = !filter_.where.empty() && filter_.key.empty();
    for (std::size_t at = 0; at < searched.block.raw.size(); ++at) {
      if (!mayMatch(searched, at)) continue;
      const RawRecord& raw = searched.block.raw[at];
      std::optional<ProbedValue> value =
          probesFirst ? probe_->ask(raw, searched.text) : ProbedValue();
      if (!value) continue;
      const Record record = decoder_->decode(raw, searched.text);
      if (!fits(record, raw)) continue;
      if (probe_ && !probesFirst) value = probe_->ask(raw, searched.text);
      if (value) searched.matches.push_back({at, record, *value});
    }
  }

 private:
  [[nodiscard]] bool mayMatch(const SearchedBlock& searched, std::size_t at) const {
    const Fate fate = searched.block.fates[at];
    const bool takesOnTime = searched.mayHaveOnTime && filter_.set != EventSet::Late;
    if (fate != Fate::Late && (fate != Fate::OnTime || !takesOnTime)) return false;
    if (!filter_.arrival.contains(searched.block.arrivals[at].value_or(kDistantPast))) return false;
    const bool isExcluded = searched.exclusions.decisionOn(searched.numberOf(at)) != 0;
    return filter_.set == EventSet::Late || isExcluded == (filter_.set == EventSet::Excluded);
  }

  bool fits(const Record& record, const RawRecord& raw) {
    if (record.kind != RecordKind::Event || !filter_.eventTime.contains(*record.eventTime))
      return false;
    if (!filter_.text.empty() && record.eventId != filter_.text &&
        findText(raw.bytes, filter_.text) == std::string_view::npos)
      return false;
    if (filter_.key.empty()) return true;
    const auto [known, isNew] = keysTried_.try_emplace(record.key);
    if (isNew) known->second = keyMatches(Key(record.key), filter_.key);
    return known->second;
  }

  const EventFilter& filter_;
  PayloadQuestion question_;
  const Pipeline& current_;
  const Reading* reading_ = nullptr;
  std::optional<Decoder> decoder_;
  std::optional<PayloadProbe> probe_;
  TextMap<bool> keysTried_;
};

}  // namespace

std::vector<BlockId> blocksFor(Database& db, const EventFilter& filter) {
  std::vector<BlockId> blocks = blocksWithCountedIn(db, filter.eventTime);
  // Retention deletes the index of a slice later than some of its blocks.
  const auto first = db.first<BlockId>("SELECT min(id) FROM journal");
  const std::vector<BlockId> withExclusions = blocksWithExclusions(db);
  std::erase_if(blocks, [&](BlockId block) {
    return block < first ||
           (filter.set == EventSet::Excluded && !std::ranges::binary_search(withExclusions, block));
  });
  return blocks;
}

// The store is read, and the visitor called, only on this thread, between rounds of the workers.
bool searchRecords(Database& db, const RecordSearch& search, const Progress& progress,
                   const RecordVisitor& visit) {
  constexpr std::size_t kBlocksForEachWorker = 6;
  PayloadQuestion{search.filter.where}.check();
  const Pipeline current = currentPipeline(db).pipeline;
  const std::vector<BlockId> withOnTime = blocksWithOnTimeIn(db, search.filter.eventTime);
  std::map<std::pair<SourceId, std::int64_t>, Reading> readings;
  const auto read = [&](BlockId id, SearchedBlock& into) {
    readPackedBlock(db, id, into.packed);
    const BlockHeader& header = into.packed.header;
    const auto [reading, isNew] = readings.try_emplace({header.source, header.pipelineVersion});
    if (isNew)
      reading->second = {pipelineOfVersion(db, header.pipelineVersion),
                         storedDialect(db, header.source)};
    into.reading = &reading->second;
    into.exclusions = BlockExclusions(db, id);
    into.mayHaveOnTime = std::ranges::binary_search(withOnTime, id);
  };
  std::deque<RecordSieve> sieves;
  while (sieves.size() < workerCount()) sieves.emplace_back(search, current);
  std::vector<SearchedBlock> round(sieves.size() * kBlocksForEachWorker);
  std::vector<std::size_t> taken(sieves.size());
  for (std::size_t first = 0; first < search.blocks.size(); first += round.size()) {
    throwIfCancelled();
    if (progress)
      progress("Searching the raw records",
               static_cast<double>(first) / static_cast<double>(search.blocks.size()));
    const std::span blocks(round.data(), std::min(round.size(), search.blocks.size() - first));
    for (std::size_t at = 0; at < blocks.size(); ++at) read(search.blocks[first + at], blocks[at]);
    std::size_t next = 0;
    runWorkers(sieves.size(),
               {[&](std::size_t worker) { return (taken[worker] = next++) < blocks.size(); },
                [&](std::size_t worker) {
                  SearchedBlock& searched = blocks[taken[worker]];
                  unpackBlock(db, searched.packed, searched.block);
                  sieves[worker].sift(searched);
                },
                [](std::size_t /*worker*/) {}});
    for (const SearchedBlock& searched : blocks) {
      const Block& block = searched.block;
      for (const auto& [at, record, value] : searched.matches) {
        const RecordNumber number = searched.numberOf(at);
        if (!visit({searched.packed.id, block.header.source, number, block.raw[at], record,
                    block.arrivals[at], block.fates[at], searched.exclusions.decisionOn(number)},
                   value))
          return false;
      }
    }
  }
  return true;
}

std::optional<Time> keepToRawRecords(Database& db, TimeRange& eventTime) {
  const Health health = storedHealth(db);
  const Time kept = rawRecordsFrom(currentPipeline(db).pipeline.window, health.frontiers);
  if (eventTime.from >= kept || !hasOutlivedRetention(db, health, kept)) return std::nullopt;
  if (eventTime.to <= kept) {
    throw Refusal(
        "Those events have expired, and store.retention has deleted their raw records. Their "
        "results are still there. The raw records begin at {} UTC.",
        describeTime(kept));
  }
  eventTime.from = kept;
  return kept;
}

}  // namespace tidemark

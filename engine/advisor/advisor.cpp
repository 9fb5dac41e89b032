#include "engine/advisor/advisor.h"

#include <unistd.h>

#include <algorithm>

#include "engine/advisor/simulation.h"
#include "engine/config/pipeline_file.h"
#include "engine/explain/stored_records.h"
#include "engine/source/recording.h"
#include "engine/store/catalog.h"

namespace tidemark {
namespace {

// The temporary folder is the second choice, as it may be memory.
std::string scratchFolderIn(const std::filesystem::path& folder) {
  const std::filesystem::path wanted = folder.empty() ? "." : folder;
  return ::access(wanted.c_str(), W_OK) == 0 ? wanted : std::filesystem::temp_directory_path();
}

bool readsDifferently(const Pipeline& stored, const Pipeline& wanted) {
  Pipeline reading = stored;
  reading.fields = wanted.fields;
  reading.schemaVersionField = wanted.schemaVersionField;
  reading.acceptedVersions = wanted.acceptedVersions;
  reading.versionOverrides = wanted.versionOverrides;
  return formatPipeline(reading) != formatPipeline(stored);
}

// The journal follows the clock, so a short range costs little in a long one.
std::span<const BlockId> blocksArriving(Database& db, std::span<const BlockId> blocks,
                                        TimeRange arrivals) {
  Block block;
  const auto firstEndingFrom = [&](Time time) {
    return std::ranges::partition_point(blocks, [&](const BlockId& id) {
      // A block with no records goes with those before it.
      for (auto at = &id - blocks.data(); at >= 0; --at) {
        readBlock(db, blocks[at], block);
        if (!block.arrivals.empty()) return std::ranges::max(block.arrivals) < time;
      }
      return true;
    });
  };
  const auto first =
      arrivals.from == kDistantPast ? blocks.begin() : firstEndingFrom(arrivals.from);
  const auto last = arrivals.to == kDistantFuture ? blocks.end() : firstEndingFrom(arrivals.to);
  return {first, last == blocks.end() ? last : last + 1};
}

void summariseJournal(Database& db, EventSummary& summary, const AnalysisPlan& plan) {
  StoredRecords records(db);
  const VersionedPipeline stored = currentPipeline(db);
  if (readsDifferently(stored.pipeline, summary.pipeline())) {
    for (std::int64_t version = 1; version <= stored.version; ++version) {
      records.assumePipeline(version, summary.pipeline());
    }
  }
  const std::vector<BlockId> all = allBlocks(db);
  const std::span<const BlockId> blocks = blocksArriving(db, all, plan.arrivals);
  Block other;
  for (std::int64_t done = 0; const BlockId id : blocks) {
    if (plan.progress) plan.progress("Reading", ratioOf(done++, std::ssize(blocks)));
    bool hasRecords = false;
    records.visitBlock(id, [&](const JournalRecord& read) {
      summary.add(read.record, read.arrival);
      hasRecords = true;
    });
    if (hasRecords) continue;
    readBlock(db, id, other);
    if (other.header.kind == BlockKind::EndOfInput) summary.endInput();
  }
  if (const std::optional<Time> clock = storedHealth(db).clock) summary.tick(*clock);
}

void summariseSource(Source& source, EventSummary& summary, const AnalysisPlan& plan) {
  constexpr Duration kSourceTimeout(100);
  for (bool more = true; more;) {
    const std::optional<Delivery> delivery = source.next(kSourceTimeout);
    more = delivery || !source.ended();
    for (const std::string& notice : source.takeNotices()) {
      if (plan.notice) plan.notice(notice);
    }
    const SourceProgress progress = source.progress();
    if (plan.progress) plan.progress(progress.stage, progress.done.value_or(0));
    if (!delivery) continue;
    for (const Record& record : delivery->batch->records) summary.add(record, record.arrival);
    for (const SourceEvent& event : delivery->events) {
      if (std::holds_alternative<EndOfInput>(event)) summary.endInput();
    }
  }
  summary.endInput();
}

LatenessAnalysis analyseSummary(EventSummary& summary, const AnalysisPlan& plan) {
  summary.finish(plan.progress);
  const WaitGrid grid = completeGrid(plan.grid, summary.pipeline(), summary.disorder());
  LatenessAnalysis analysis = simulate(summary, grid, plan.progress);
  if (plan.grid.allowed.empty()) dropNeedlessWaits(analysis);
  return analysis;
}

}  // namespace

LatenessAnalysis analyseStore(Database& db, const Pipeline& pipeline, const AnalysisPlan& plan) {
  checkGrid(plan.grid);
  EventSummary summary(pipeline, plan.arrivals, scratchFolderIn(db.path().parent_path()));
  summariseJournal(db, summary, plan);
  return analyseSummary(summary, plan);
}

LatenessAnalysis analyseRecording(const std::string& file, const Pipeline& pipeline,
                                  const std::filesystem::path& folder, const AnalysisPlan& plan) {
  checkGrid(plan.grid);
  const std::string scratch = scratchFolderIn(folder);
  Recording recording(file, false);
  const std::atomic<bool> never = false;
  recording.checkFields(pipeline, never);
  EventSummary summary(pipeline, plan.arrivals, scratch);
  const auto first = std::make_shared<VersionedPipeline>(VersionedPipeline{1, pipeline});
  summariseSource(*recording.start({.pipeline = first, .scratchDirectory = scratch}), summary,
                  plan);
  return analyseSummary(summary, plan);
}

}  // namespace tidemark

#include "engine/runtime/writer.h"

#include "engine/clock/wall_clock.h"
#include "engine/model/pipeline_file.h"
#include "engine/review/plan.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/health_keeper.h"
#include "engine/store/schema.h"

namespace tidemark {
namespace {

std::shared_ptr<const VersionedPipeline> storedOrFirst(Database& db, const Pipeline& first) {
  if (db.inTransaction()) addPipeline(db, first);  // the one that is making the store
  return std::make_shared<VersionedPipeline>(currentPipeline(db));
}

}  // namespace

Writer::Writer(const std::filesystem::path& store, const Pipeline& pipeline)
    : db_(openForWriting(store)),
      pipeline_(storedOrFirst(*db_, pipeline)),
      ledger_(*db_),
      engine_(pipeline_->pipeline, ledger_),
      report_(storedReport(*db_)) {}

std::string Writer::changePipeline(const Pipeline& wanted, const std::string& by,
                                   const std::string& why,
                                   const std::optional<std::string>& request) {
  std::string change = describeChange(pipeline_->pipeline, wanted);
  if (change.empty()) return change;
  change = "Changed " + change + ".";
  begin();
  pipeline_ =
      std::make_shared<VersionedPipeline>(VersionedPipeline{addPipeline(*db_, wanted), wanted});
  journal(BlockKind::PipelineChange, appendAudit(*db_,
                                                 {.clock = engine_.clock(),
                                                  .by = by,
                                                  .action = Action::PipelineChange,
                                                  .why = why,
                                                  .note = change},
                                                 {.request = request}));
  engine_.usePipeline(wanted);
  return change;
}

void Writer::ingest(const Batch& batch, std::size_t first, std::size_t count,
                    std::string_view position) {
  // Far enough that a record, and then its id's place in the table, have come from memory by the
  // time that they are needed.
  constexpr std::size_t kLookAhead = 8;
  begin();
  const RecordNumber before = engine_.recordsRead();
  ledger_.setOrigin(batch.source->id, batch.pipelineVersion);
  fates_.clear();
  for (std::size_t at = first; at < first + count; ++at) {
    if (at + 2 * kLookAhead < batch.records.size()) {
      const Record& later = batch.records[at + 2 * kLookAhead];
      __builtin_prefetch(&later);
      __builtin_prefetch(&later.id);
      __builtin_prefetch(&later.partition);
      engine_.prefetch(batch.records[at + kLookAhead]);
    }
    fates_.push_back(engine_.process(batch.records[at], batch.raw[at]));
  }
  appendRecords(*db_, before, batch, first, fates_);
  saveSource(*db_, *batch.source, position);
}

void Writer::finish(const Batch& batch) {
  if (batch.records.empty() && batch.after) {
    begin();
    saveSource(*db_, *batch.source, batch.after->toText());
  }
  for (const TopicIncident& incident : batch.incidents) noteIncident(incident);
  if (batch.tick) {
    begin();
    engine_.tick(*batch.tick);
  }
  if (batch.endsInput) endInput();
}

void Writer::noteIncident(const TopicIncident& incident) {
  constexpr std::size_t kLossesKept = 50;
  begin();
  appendAudit(*db_, {.clock = engine_.clock(),
                     .by = "kafka",
                     .action = incident.lost ? Action::RecordsLost : Action::TopicReplaced,
                     .note = incident.note});
  if (!incident.lost || !report_.topic) return;
  std::vector<LostRange>& lost = report_.topic->lost;
  if (lost.size() == kLossesKept) lost.erase(lost.begin());
  lost.push_back(*incident.lost);
}

void Writer::endInput() {
  begin();
  journal(BlockKind::EndOfInput);
  engine_.endInput();
}

AuditId Writer::decide(const Request& request) {
  if (const std::optional<AuditId> earlier = auditOfRequest(*db_, request.id)) return *earlier;
  if (hasUncommitted()) commit();  // a plan reads tables that the ledger holds writes back from
  const Plan plan = planRequest(*db_, engine_, request);
  begin();
  if (request.action == Action::PipelineChange) {
    changePipeline(parsePipeline(*request.newPipeline, "the change"), request.by, request.why,
                   request.id);
    const AuditId audit = lastAuditId(*db_);
    commit();
    return audit;
  }
  if (request.newPipeline) {
    changePipeline(parsePipeline(*request.newPipeline, "the retry"), request.by, request.why);
  }
  const AuditId audit = applyPlan(*db_, ledger_, engine_, request, plan, pipeline_->version);
  journal(BlockKind::Decision, audit);
  commit();
  return audit;
}

void Writer::commit() {
  const auto started = std::chrono::steady_clock::now();
  begin();
  engine_.save();
  ledger_.flush();
  report_.lastCommitAt = wallClockNow();
  keepHealth(*db_, pipeline_->pipeline, report_);
  storeReport(*db_, report_);
  db_->execute("COMMIT");
  // A commit cannot hold its own duration, so the next one stores it.
  report_.lastCommitTook = std::chrono::ceil<Duration>(std::chrono::steady_clock::now() - started);
}

void Writer::begin() {
  if (!db_->inTransaction()) db_->execute("BEGIN IMMEDIATE");
}

void Writer::journal(BlockKind kind, AuditId audit) {
  appendEvent(*db_, {.kind = kind,
                     .recordsBefore = engine_.recordsRead(),
                     .pipelineVersion = pipeline_->version,
                     .audit = audit});
}

}  // namespace tidemark

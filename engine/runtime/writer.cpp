#include "engine/runtime/writer.h"

#include "engine/base/check.h"
#include "engine/base/log.h"
#include "engine/base/login_name.h"
#include "engine/base/prefetch.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/pipeline_file.h"
#include "engine/decisions/approval.h"
#include "engine/decisions/job_requests.h"
#include "engine/decisions/plan.h"
#include "engine/decisions/shortening.h"
#include "engine/health/alert_table.h"
#include "engine/health/alert_wording.h"
#include "engine/health/health_keeper.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/schema.h"

namespace tidemark {
namespace {

// The request may come from a later version, with settings that this one does not know.
Pipeline requestedPipeline(const Pipeline& stored, const std::string& toml) try {
  Pipeline wanted = parsePipeline(toml, "The running engine cannot take this change");
  std::ignore = describeChange(stored, wanted);
  return wanted;
} catch (const UsageError& error) {
  throw Refusal("{} Nothing was changed.", error.what());
}

}  // namespace

Writer::Writer(const std::filesystem::path& store, const Pipeline& pipeline,
               const Progress& migrating)
    : db_(openForWriting(store, pipeline, migrating)),
      pipeline_(std::make_shared<VersionedPipeline>(currentPipeline(*db_))),
      ledger_(*db_),
      engine_(pipeline_->pipeline, ledger_, ledger_, ledger_),
      volumes_(storedVolumes(*db_)),
      report_(storedReport(*db_)) {
  ledger_.usePipeline(pipeline_->pipeline);
  if (pipeline_->pipeline.onFlink()) job_.emplace(*db_, ledger_, engine_, volumes_);
  ledger_.showPayloadsWith([this](const RawRecord& raw) {
    if (job_) return job_->asJson(raw);
    if (!decoder_) decoder_.emplace(pipeline_->pipeline, source_->dialect);
    return decoder_->asJson(raw);
  });
}

std::string Writer::changePipeline(Pipeline wanted, const std::string& by, const std::string& why,
                                   const std::optional<std::string>& request) {
  const Pipeline& stored = pipeline_->pipeline;
  std::string change = describeChange(stored, wanted);
  if (change.empty() && wanted.rules == stored.rules) return change;
  if (!request) checkChangeByRun(stored, wanted);
  if (!change.empty()) {
    if (hasUncommitted()) commit();  // the effect is read from the tables
    change = trimmed(fmt::format("Changed {}. {}", change, describeShortening(*db_, wanted)));
  }
  wanted.window.cutsAtEveryMultiple = stored.window.cutsAtEveryMultiple;
  begin();
  pipeline_ =
      std::make_shared<VersionedPipeline>(VersionedPipeline{addPipeline(*db_, wanted), wanted});
  decoder_.reset();
  if (change.empty()) return change;  // later reading rules alone are nobody's decision
  journal(BlockKind::PipelineChange, appendAudit(*db_,
                                                 {.clock = engine_.clock(),
                                                  .by = by,
                                                  .action = Action::PipelineChange,
                                                  .why = why,
                                                  .note = change},
                                                 {.request = request}));
  ledger_.usePipeline(wanted);
  engine_.usePipeline(std::move(wanted));
  return change;
}

void Writer::rememberSettings(const SettingHistory& history) {
  begin();
  storeSettingHistory(*db_, history);
}

std::size_t Writer::ingest(const Delivery& delivery, std::size_t first, std::size_t count) {
  const Batch& batch = *delivery.batch;
  constexpr std::size_t kLookAhead = 16;
  constexpr std::int64_t kMostGrowth = std::int64_t{32} << 20;
  const std::int64_t mostState =
      std::min(engine_.pipeline().maxStateBytes, engine_.stateBytes() + kMostGrowth);

  begin();
  const RecordNumber before = engine_.recordsRead();
  ledger_.setOrigin(batch.source->id, batch.pipelineVersion);
  if (std::exchange(source_, batch.source) != batch.source) decoder_.reset();
  fates_.clear();
  const bool watchesVolumes = !engine_.pipeline().alerts[AlertKind::VolumeDrop].off;
  const auto isMidMessage = [&](std::size_t next) {
    return next < batch.raw.size() && batch.raw[next].continuesMessage;
  };
  for (std::size_t at = first; at < first + count || isMidMessage(at); ++at) {
    engine_.prefetch(std::span(batch.records).subspan(at));
    if (at + kLookAhead < batch.raw.size())
      prefetchBytes(&batch.raw[at + kLookAhead], sizeof(RawRecord));
    if (!batch.raw[at].continuesMessage && !hasRoomForMessage(batch, at)) break;
    fates_.push_back(engine_.process(batch.records[at], batch.raw[at]));
    if (watchesVolumes && fates_.back() <= Fate::Late)
      volumes_.count(batch.records[at].key, *engine_.clock(), engine_.pipeline());
    if (engine_.stateBytes() > mostState && !isMidMessage(at + 1)) break;
  }
  if (fates_.empty()) return 0;
  appendRecords(*db_, before, batch, first, fates_);
  saveSource(*db_, *batch.source, delivery.positionAfter(first + fates_.size()));
  return fates_.size();
}

bool Writer::hasRoomForMessage(const Batch& batch, std::size_t first) const {
  for (std::size_t at = first;
       at == first || (at < batch.raw.size() && batch.raw[at].continuesMessage); ++at) {
    if (!engine_.hasRoomFor(batch.records[at])) return false;
  }
  return true;
}

void Writer::finish(const Delivery& delivery) {
  begin();
  // A topic's position moves without a record where compaction or a transaction has left a gap.
  if (delivery.batch->records.empty() && delivery.positionAfter)
    saveSource(*db_, *delivery.batch->source, delivery.positionAfter(0));
  for (const SourceEvent& event : delivery.events)
    std::visit([this](const auto& one) { apply(one); }, event);
}

void Writer::apply(const SourceUpdate& update) {
  saveSource(*db_, update.source.info, update.source.position);
  if (!update.abandoned.empty()) audit(Action::UnreadAbandoned, loginName(), update.abandoned);
}

void Writer::apply(const TopicIncident& incident) {
  constexpr std::size_t kLossesKept = 50;
  audit(incident.lost ? Action::RecordsLost : Action::TopicReplaced, "kafka", incident.note);
  if (!incident.lost || !report_.topic) return;
  if (job_) return;  // the range is of the job's topic, and its follower notices the gap
  std::vector<LostRange>& lost = report_.topic->lost;
  if (lost.size() == kLossesKept) lost.erase(lost.begin());
  lost.push_back(*incident.lost);
}

void Writer::audit(Action action, const std::string& by, const std::string& note) {
  begin();
  appendAudit(*db_, {.clock = engine_.clock(), .by = by, .action = action, .note = note});
}

void Writer::endInput() {
  begin();
  journal(BlockKind::EndOfInput);
  engine_.endInput();
}

Plan Writer::plan(const Request& request, const std::function<void()>& pause) {
  constexpr std::size_t kManyEntries = 10'000;
  constexpr int kMostAttempts = 3;
  // A plan reads tables that the ledger holds writes back from.
  if (hasUncommitted()) commit();
  const bool mayPause =
      pause && request.entries.size() + request.exclusion.records.size() >= kManyEntries;
  // Outside a transaction, SQLite takes and drops the file's locks for each query.
  begin();
  for (int attempt = 0; mayPause && attempt < kMostAttempts; ++attempt) {
    const auto pauseAndGoOn = [&] {
      pause();
      begin();
    };
    std::optional<Plan> made =
        planBesideIngestion(*db_, ledger_, engine_, request, pauseAndGoOn, [&] {
          // The first may take long, and what comes in after it is little.
          commit();
          pause();
          commit();
          begin();
        });
    if (made) return std::move(*made);
  }
  return planRequest(*db_, engine_, request);
}

AuditId Writer::decide(const Request& request, const std::function<void()>& pause) {
  if (const std::optional<AuditId> earlier = auditOfRequest(*db_, request.id)) return *earlier;

  Plan planned = plan(request, pause);
  std::optional<Pipeline> wanted;
  if (request.newPipeline) wanted = requestedPipeline(pipeline_->pipeline, *request.newPipeline);
  // Here and not at the sender: only this plan says what is past the cutoff now.
  const Clearance clearance = clearanceOf(engine_, request, planned, wanted);
  if (request.signedInAs) {
    User{request.answer ? request.answer->by : request.by, *request.signedInAs}.require(
        clearance.role, clearance.what);
  }
  begin();
  const AuditId receipt = clearance.needsSecondPerson
                              ? askForSecondPerson(*db_, engine_, request, planned, wanted)
                              : apply(request, std::move(planned), wanted);
  if (request.answer) {
    const bool declines = request.action == Action::DeclineRequest;
    answerRequest(*db_, *request.answer,
                  declines ? RequestStatus::Declined : RequestStatus::Approved, receipt);
  }
  commit();
  return receipt;
}

AuditId Writer::apply(const Request& request, Plan planned, const std::optional<Pipeline>& wanted) {
  const bool onlySettings = request.action == Action::PipelineChange;
  if (wanted) {
    const Pipeline before = pipeline_->pipeline;
    changePipeline(*wanted, request.by, request.why,
                   onlySettings ? std::optional(request.id) : std::nullopt);
    SettingHistory history = storedSettingHistory(*db_);
    noteDecided(history, before, *wanted);
    rememberSettings(history);
  }
  // Not the last line of the log: a shorter cutoff can make the schedule run at once.
  if (onlySettings) return auditOfRequest(*db_, request.id).value();
  if (!planned.checks.empty())
    return sendToJob(*db_, engine_, request, planned, pipeline_->version);
  const std::int64_t readUnder = request.idAnswers ? request.pipelineVersion : pipeline_->version;
  const AuditId receipt = applyPlan(*db_, ledger_, engine_, request, std::move(planned), readUnder);
  if (request.action == Action::Silence)
    storeSilence(*db_, request.alert, {wallClockNow(), wallClockNow() + request.silenceFor});
  journal(BlockKind::Decision, receipt);
  return receipt;
}

void Writer::applyAnswered() {
  if (!job_) return;
  while (std::optional<AnsweredRequest> answered = nextAnsweredRequest(*db_)) {
    const AuditId sent = answered->decision;
    const Request request = requestOf(std::move(*answered));
    finishJobRequest(*db_, sent, apply(request, plan(request, {}), std::nullopt));
    commit();
  }
}

void Writer::abandon(const Error& error) {
  if (hasUncommitted()) db_->execute("ROLLBACK");
  RunReport last = storedReport(*db_);
  last.failure = error.what();
  storeReport(*db_, last);
}

void Writer::commit() {
  const auto started = std::chrono::steady_clock::now();
  begin();
  engine_.save();
  ledger_.flush();
  checkBeforeCommit();
  report_.lastCommitAt = wallClockNow();
  if (const std::optional<std::string> volumes = volumes_.save()) storeVolumes(*db_, *volumes);
  const std::vector<Alert> turned =
      keepHealth(*db_, pipeline_->pipeline, report_, volumes_.takeReadings());
  storeReport(*db_, report_);
  db_->execute("COMMIT");
  // A commit cannot hold its own duration, so the next one stores it.
  report_.lastCommitTook = std::chrono::ceil<Duration>(std::chrono::steady_clock::now() - started);
  const bool wasSlow = report_.lastCommitTook > std::chrono::seconds(2);
  writeLog(wasSlow ? LogLevel::Warning : LogLevel::Debug, "Committed record {} in {}.",
           engine_.recordsRead(), describeDuration(report_.lastCommitTook));
  for (const Alert& alert : turned)
    writeLog(alert.firing() ? LogLevel::Warning : LogLevel::Info, "{}: {}. {}",
             alert.firing() ? "Firing" : "Cleared", alertTitle(alert), alertDetail(alert));
}

void Writer::checkBeforeCommit() {
  checkInvariant(newestRevisionId(*db_) == engine_.lastRevision(),
                 "the store has every revision that the engine wrote");
  checkInvariant(lastEntryId(*db_) == storedHealth(*db_).activity.fates.quarantined,
                 "every quarantined record has an entry");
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

#include <thread>

#include "engine/base/hash.h"
#include "engine/base/login_name.h"
#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/decisions/approval.h"
#include "engine/decisions/plan.h"
#include "engine/decisions/shortening.h"
#include "engine/decisions/side_effects.h"
#include "engine/explain/snapshot_engine.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/run_settings.h"
#include "engine/runtime/spool.h"
#include "engine/runtime/writer.h"
#include "engine/store/audit_table.h"
#include "engine/store/reader_pool.h"

namespace tidemark {
namespace {

// The same person sending the same preview, or the same id, again makes the same request.
std::string requestIdOf(const Decision& decision) {
  if (decision.expect.empty() && decision.id.empty()) return randomName();
  const Hash128 hash = hash128(pack(std::array{
      fmt::format("{} {}", nameOf(decision.action), decision.request),
      decision.expect.empty() ? decision.id : decision.expect, decision.by, decision.why}));
  return fmt::format("{:016x}{:016x}", hash.high, hash.low);
}

// Where two people are needed, nobody may say who they are.
Decision withSignature(Decision decision, const Pipeline& pipeline) {
  if (!decision.signedInAs && (trimmed(decision.by).empty() || pipeline.needsSecondPerson))
    decision.by = loginName();
  return decision;
}

bool isStaleNow(ReaderPool& readers, AuditId request) {
  return readers.read([&](Database& db) {
    std::ignore = decisionOfOpenRequest(db, request);
    SnapshotEngine snapshot(db);
    return isStale(db, snapshot.engine, request);
  });
}

// What stops a request's decision would mean little to the one who only approves it.
template <class Work>
auto namingStaleRequests(ReaderPool& readers, const Decision& decision, const Work& work) try {
  return work();
} catch (const Error& error) {
  const bool wasRefused = error.code() == ErrorCode::Refused || error.code() == ErrorCode::Usage;
  if (decision.action != Action::ApproveRequest || !wasRefused ||
      !isStaleNow(readers, decision.request))
    throw;
  throw Refusal(
      "Request {} is stale: it would no longer do what it showed. Nothing was changed. Decline "
      "it, and ask again if it is still needed.",
      decision.request);
}

Preview previewOn(Database& db, const Decision& decision, const Progress& progress) {
  const Request request = prepareRequest(db, decision, progress);
  SnapshotEngine snapshot(db);
  Plan plan = planRequest(db, snapshot.engine, request, progress);
  std::optional<Pipeline> wanted;
  if (request.newPipeline) wanted = parseStoredPipeline(*request.newPipeline);
  Preview preview{
      .effect = plan.effect,
      .token = PreviewToken{request.lastEntry, request.lastAudit, plan.digest}.toString(),
      .lastEntry = request.lastEntry,
      .action = request.action,
      .clearance = clearanceOf(snapshot.engine, request, plan, wanted)};
  preview.changes = std::move(plan.changes);
  if (!plan.checks.empty())
    preview.note = "The job checks the ids first. Any that it knows are rejected as duplicates.";
  if (request.action == Action::Exclude) preview.note = request.note;
  if (request.action == Action::Silence || request.action == Action::DeclineRequest)
    preview.note = "The audit log would say: " + request.note;
  if (!wanted) return preview;
  if (const std::string change = describeChange(snapshot.engine.pipeline(), *wanted);
      !change.empty())
    preview.note = trimmed(fmt::format("Would change {}. {}", change, preview.note));
  preview.shortening = describeShortening(db, *wanted);
  preview.sideEffects = findSideEffects(db, *wanted);
  return preview;
}

std::optional<AuditId> findReceipt(ReaderPool& readers, const std::string& requestId) {
  return readers.read([&](Database& db) { return auditOfRequest(db, requestId); });
}

// Hands the request to whoever writes the store, or becomes that writer. An engine that dies with
// the request in hand leaves the lock free, and the request's id keeps it from being applied twice.
AuditId deliver(ReaderPool& readers, const Request& request, Progress progress) {
  const FileLock lock(lockFileOf(readers.path()));
  std::optional<SpooledRequest> spooled;
  while (true) {
    try {
      if (progress) progress("Applying", 1);
    } catch (const Cancelled&) {
      if (!spooled || spooled->withdraw()) throw;
      progress = {};  // too late: the engine is writing it
    }
    if (lock.tryTake(kWriterLock)) return Writer(readers.path(), {}, progress).decide(request);
    if (!spooled) spooled.emplace(readers.path(), request);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (const std::optional<AuditId> audit = findReceipt(readers, request.id)) return *audit;
    spooled->throwIfRefused();
  }
}

}  // namespace

Preview LocalClient::preview(const Decision& decision, const Progress& progress) const {
  return namingStaleRequests(*readers_, decision, [&] {
    return readers_->read([&](Database& db) {
      return previewOn(db, withSignature(decision, currentPipeline(db).pipeline), progress);
    });
  });
}

AuditRecord LocalClient::decide(const Decision& decision, const Progress& progress) const {
  if (trimmed(decision.why).empty() && needsReason(decision.action)) {
    throw UsageError("A decision needs a reason, for the audit log. Give one with --why.");
  }
  const CancellationScope uninterrupted({});
  const Decision signedBy = withSignature(decision, pipeline());
  const std::string id = requestIdOf(signedBy);
  const NamedLocks::Hold hold(deciding_, id);
  if (const std::optional<AuditId> earlier = findReceipt(*readers_, id)) {
    return auditRecord(*earlier);
  }
  return namingStaleRequests(*readers_, decision, [&] {
    Request request =
        readers_->read([&](Database& db) { return prepareRequest(db, signedBy, progress); });
    request.id = id;
    return auditRecord(deliver(*readers_, request, progress));
  });
}

std::optional<AuditRecord> LocalClient::receiptOf(const Decision& decision) const {
  const std::string id = requestIdOf(withSignature(decision, pipeline()));
  const NamedLocks::Hold hold(deciding_, id);
  const std::optional<AuditId> receipt = findReceipt(*readers_, id);
  return receipt ? std::optional(auditRecord(*receipt)) : std::nullopt;
}

std::vector<ApprovalRequest> LocalClient::requests() const {
  return readers_->read([](Database& db) {
    std::vector<ApprovalRequest> found = storedRequests(db);
    std::optional<SnapshotEngine> snapshot;
    for (ApprovalRequest& request : found) {
      if (request.answer) continue;
      if (!snapshot) snapshot.emplace(db);
      if (isStale(db, snapshot->engine, request.id)) request.status = RequestStatus::Stale;
    }
    return found;
  });
}

PipelineCheck LocalClient::checkPipeline(const std::string& toml, const std::string& file) const {
  return readers_->read([&](Database& db) {
    const RunSettings settings = settingsOfRun({.config = file}, toml, &db);
    PipelineCheck check{.change = describeChange(currentPipeline(db).pipeline, settings.pipeline),
                        .notices = settings.notices};
    if (check.change.empty()) return check;
    checkChangeByRun(currentPipeline(db).pipeline, settings.pipeline);
    check.shortening = describeShortening(db, settings.pipeline);
    check.sideEffects = findSideEffects(db, settings.pipeline);
    return check;
  });
}

}  // namespace tidemark

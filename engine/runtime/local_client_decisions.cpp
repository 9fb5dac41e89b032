#include <thread>

#include "engine/base/hash.h"
#include "engine/base/login_name.h"
#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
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

// The same person sending the same preview again makes the same request.
std::string requestIdOf(const Decision& decision) {
  if (decision.expect.empty()) return randomName();
  const Hash128 hash = hash128(pack(std::array{std::string(nameOf(decision.action)),
                                               decision.expect, decision.by, decision.why}));
  return fmt::format("{:016x}{:016x}", hash.high, hash.low);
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
    if (const std::optional<std::string> refusal = spooled->refusal())
      throw Refusal("{}", *refusal);
  }
}

}  // namespace

Preview LocalClient::preview(const Decision& decision, const Progress& progress) const {
  return readers_->read([&](Database& db) {
    const Request request = prepareRequest(db, decision, progress);
    SnapshotEngine snapshot(db);
    Plan plan = planRequest(db, snapshot.engine, request, progress);
    const bool ofRecords = decision.action == Action::Exclude;
    PreviewToken token{ofRecords ? snapshot.engine.recordsRead() : lastEntryId(db), lastAuditId(db),
                       plan.digest};
    if (!decision.expect.empty()) token = PreviewToken::parse(decision.expect);
    Preview preview{plan.effect, std::move(plan.changes), token.toString(), token.lastEntry};
    if (ofRecords) preview.note = request.note;
    if (decision.action == Action::Silence)
      preview.note = "The audit log would say: " + request.note;
    if (request.newPipeline) {
      const Pipeline wanted = parseStoredPipeline(*request.newPipeline);
      if (const std::string change = describeChange(snapshot.engine.pipeline(), wanted);
          !change.empty())
        preview.note = fmt::format("Would change {}.", change);
      preview.shortening = describeShortening(db, wanted);
      preview.sideEffects = findSideEffects(db, wanted);
    }
    return preview;
  });
}

AuditRecord LocalClient::decide(const Decision& decision, const Progress& progress) const {
  if (trimmed(decision.why).empty() && needsReason(decision.action)) {
    throw UsageError("A decision needs a reason, for the audit log. Give one with --why.");
  }
  const CancellationScope uninterrupted({});
  Decision signedBy = decision;
  if (trimmed(signedBy.by).empty()) signedBy.by = loginName();
  const std::string id = requestIdOf(signedBy);
  if (const std::optional<AuditId> earlier = findReceipt(*readers_, id)) {
    return auditRecord(*earlier);
  }
  Request request =
      readers_->read([&](Database& db) { return prepareRequest(db, signedBy, progress); });
  request.id = id;
  return auditRecord(deliver(*readers_, request, progress));
}

PipelineCheck LocalClient::checkPipeline(const std::string& toml, const std::string& file) const {
  return readers_->read([&](Database& db) {
    const RunSettings settings = settingsOfRun({.config = file}, toml, &db);
    PipelineCheck check{.change = describeChange(currentPipeline(db).pipeline, settings.pipeline),
                        .notices = settings.notices};
    if (check.change.empty()) return check;
    check.shortening = describeShortening(db, settings.pipeline);
    check.sideEffects = findSideEffects(db, settings.pipeline);
    return check;
  });
}

}  // namespace tidemark

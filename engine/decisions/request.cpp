#include "engine/decisions/request.h"

#include <algorithm>
#include <charconv>

#include "engine/base/text.h"
#include "engine/config/expression_settings.h"
#include "engine/config/job_settings.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/secrets.h"
#include "engine/decisions/approval.h"
#include "engine/decisions/proposals.h"
#include "engine/domain/window_grid.h"
#include "engine/explain/stage_progress.h"
#include "engine/explain/stored_records.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/job_tables.h"
#include "engine/store/quarantine/entry_block.h"
#include "engine/store/quarantine/entry_search.h"

namespace tidemark {
namespace {

// The entries that a decision is about when it names none, whatever their status.
EntryFilter scopeOf(Database& db, const Decision& decision) {
  const WindowSettings settings = currentPipeline(db).pipeline.window;
  const TimeRange asked = decision.windows;
  switch (decision.action) {
    case Action::CutoffApprove:
    case Action::CutoffReject:
      // Whether a session's entry is past the cutoff depends on its neighbours: the plan looks.
      if (settings.gap) {
        return {.reasons = {Reason::TooLate, Reason::PastCutoff},
                .eventTime = {.to = storedHealth(db).frontiers.cutoff}};
      }
      return {.reasons = {Reason::PastCutoff}, .reasonsAsGrouped = true};
    case Action::Recompute:
      return {.reasons = {Reason::TooLate},
              .eventTime = settings.gap
                               ? TimeRange{asked.from - *settings.gap + Duration(1), asked.to}
                               : WindowGrid(settings).widen(asked)};
    case Action::Undo: return {.decision = decision.undoes};
    default: return decision.filter;
  }
}

// The latest decision after `since` that took some of the scope's entries.
std::optional<AuditId> findConflictingDecision(Database& db, EntryFilter scope, EntryId lastEntry,
                                               AuditId since) {
  if (lastAuditId(db) <= since) return std::nullopt;
  // Once decided, an overdue too_late entry no longer groups as past_cutoff.
  const bool overdueToo =
      scope.reasonsAsGrouped && std::ranges::count(scope.reasons, Reason::PastCutoff) > 0;
  if (overdueToo) scope.reasons.push_back(Reason::TooLate);
  scope.status.reset();
  std::optional<AuditId> conflicting;
  visitEntryRows(db, scope, [&](const EntryRow& row) {
    if (row.id <= lastEntry && row.decision > since)
      conflicting = std::max(conflicting, row.decision);
  });
  return conflicting;
}

void selectEntries(Database& db, const Decision& decision, const std::optional<PreviewToken>& token,
                   const Progress& progress, Request& request) {
  request.entries =
      decision.proposals.empty() ? decision.entries : entriesOfProposals(db, decision.proposals);
  request.named = !request.entries.empty();
  if (!request.named) {
    EntryFilter scope = scopeOf(db, decision);
    const bool reopens = decision.action == Action::Reopen;
    if (decision.action != Action::Undo && !reopens) scope.status = EntryStatus::Pending;
    const EntryId newest = lastEntryId(db);
    const EntryId last = token ? token->lastEntry : newest;
    StageProgress finding(progress, "Finding the entries", newest);
    visitEntryRows(db, scope, [&](const EntryRow& row) {
      if (row.id <= last && (!reopens || row.status != EntryStatus::Pending))
        request.entries.push_back(row.id);
      finding.step(row.id);
    });
    if (token) {
      request.conflicting = findConflictingDecision(db, scope, last, token->lastAudit);
    } else if (request.entries.empty() && decision.action < Action::Recompute) {
      request.note = "No such entry was pending.";
      if (const std::optional<AuditId> conflicting = findConflictingDecision(db, scope, last, 0)) {
        request.note += " " + describeConflictingDecision(auditById(db, *conflicting));
      }
    }
  }
  std::ranges::sort(request.entries);
  const auto repeats = std::ranges::unique(request.entries);
  request.entries.erase(repeats.begin(), repeats.end());
}

Pipeline changeSettings(const VersionedPipeline& current, const Decision& decision,
                        Request& request) {
  Pipeline wanted = withOverrides(current.pipeline, decision.settings);
  for (const std::string& key : changedSettings(current.pipeline, wanted)) {
    // These name files, and librdkafka's properties can run programs.
    if (decision.signedInAs && (key.starts_with("source.") || key.starts_with("sink."))) {
      throw Forbidden("{} can be changed only on the store's own machine, not through a server.",
                      printable(key));
    }
  }
  const bool newRules =
      decision.action != Action::PipelineChange && wanted.rules != current.pipeline.rules;
  if (!describeChange(current.pipeline, wanted).empty() || newRules) {
    request.newPipeline = formatPipeline(wanted);
  }
  request.pipelineVersion = current.version;
  return wanted;
}

void rereadEntries(Database& db, const Decision& decision, const Progress& progress,
                   Request& request) {
  const VersionedPipeline current = currentPipeline(db);
  for (const std::string& setting : decision.settings) {
    if (!trimmed(setting).starts_with("fields.") &&
        !trimmed(setting).starts_with(kComputedPrefix)) {
      throw UsageError("A retry can change only fields.* and computed.* settings, not {}.",
                       printable(withoutSecretValue(setting)));
    }
  }
  const Pipeline wanted = changeSettings(current, decision, request);
  StoredRecords records(db);
  records.assumePipeline(current.version, wanted);
  StageProgress reading(progress, "Reading the entries again", std::ssize(request.entries));
  EntryCursor rows(db);
  const auto reread = [&](EntryId id) {
    Rereading rereading;
    const EntryRow* row = rows.find(id);
    if (row == nullptr) return rereading;  // the plan refuses it by name
    EntryRecord stored = entryRecord(db, id);
    stored.pipelineVersion = current.version;
    if (request.amended) stored.amended = request.amended;
    const Record record = records.decode(stored);
    rereading.kind = record.kind;
    rereading.values.readFrom(record);
    rereading.id = record.id;
    if (record.eventId != stored.eventId) rereading.otherEventId = record.eventId;
    rereading.lastDecision = row->decision;
    rereading.namedCurrency = record.currency;
    rereading.writtenCurrency = spellingOf(record.writtenCurrency);
    if (request.named) rereading.badValue = printable(record.value, 80);
    if (record.kind == RecordKind::Invalid && record.cause != row->cause) {
      // The detail begins with where the record came from, up to a colon.
      rereading.newFault =
          stored.detail.substr(0, stored.detail.find(": ") + 2) + describeCause(record) + '.';
    }
    return rereading;
  };
  for (std::int64_t done = 0; const EntryId id : request.entries) {
    reading.step(done++);
    request.rereadings.push(reread(id));
  }
}

void prepareSilence(const Decision& decision, Request& request) {
  constexpr Duration kLongest = std::chrono::days(30);
  if (decision.silenceFor < Duration() || decision.silenceFor > kLongest) {
    throw UsageError(
        "An alert can be silenced for 30 days at most. To switch it off, set alerts.{}=off.",
        nameOf(decision.alert));
  }
  request.alert = decision.alert;
  request.silenceFor = decision.silenceFor;
  request.note = decision.silenceFor == Duration()
                     ? fmt::format("Ended the silence of {}.", nameOf(decision.alert))
                     : fmt::format("Silenced {} for {}.", nameOf(decision.alert),
                                   describeDuration(decision.silenceFor));
}

std::string describeWindows(TimeRange range) {
  std::string text = "Closed windows";
  if (range.from > kDistantPast) text += " from " + describeTime(range.from);
  if (range.to < kDistantFuture) text += " to " + describeTime(range.to);
  return range == TimeRange() ? "All closed windows." : text + " UTC.";
}

}  // namespace

std::string PreviewToken::toString() const {
  return fmt::format("{:x}-{:x}-{:016x}", lastEntry, lastAudit, digest);
}

PreviewToken PreviewToken::parse(std::string_view text) {
  PreviewToken token;
  const char* at = text.data();
  const char* const end = at + text.size();
  const auto take = [&](auto& number) {
    at = std::from_chars(at, end, number, 16).ptr;
    if (at != end) ++at;
  };
  take(token.lastEntry);
  take(token.lastAudit);
  take(token.digest);
  if (token.toString() != text) {
    throw UsageError("{} is not a preview's token. --dry-run prints one.", printable(text));
  }
  return token;
}

Request prepareRequest(Database& db, const Decision& decision, const Progress& progress) {
  const Pipeline pipeline = currentPipeline(db).pipeline;
  if (decision.action == Action::Exclude) requireRawRecords(pipeline, "`exclude`");
  if (const std::optional<AuditId> outcome = outcomeOfJobRequest(db, decision.undoes)) {
    Decision ofOutcome = decision;
    ofOutcome.undoes = *outcome;
    return prepareRequest(db, ofOutcome, progress);
  }
  if (!canBeAskedFor(decision.action)) throw UsageError("Only the engine can do that.");
  if (decision.action == Action::ApproveRequest || decision.action == Action::DeclineRequest)
    return prepareAnswer(db, decision, progress);
  std::optional<PreviewToken> token;
  if (!decision.expect.empty()) token = PreviewToken::parse(decision.expect);
  const EntryId newest =
      decision.action == Action::Exclude ? storedHealth(db).activity.fates.read() : lastEntryId(db);
  Request request{.action = decision.action,
                  .by = decision.by,
                  .why = decision.why,
                  .signedInAs = decision.signedInAs,
                  .asked = decision,
                  .lastEntry = token ? token->lastEntry : newest,
                  .lastAudit = token ? token->lastAudit : lastAuditId(db)};
  if (token) request.expectedDigest = token->digest;
  if (decision.action == Action::PipelineChange) {
    changeSettings(currentPipeline(db), decision, request);
    if (!request.newPipeline) throw Refusal("The store has those settings already.");
    return request;
  }
  if (decision.action == Action::Silence) {
    prepareSilence(decision, request);
    return request;
  }
  if (decision.action == Action::Exclude) {
    FoundExclusion found =
        findExclusion(db, decision, token ? token->lastEntry : INT64_MAX, progress);
    request.exclusion = std::move(found.exclusion);
    request.entries = std::move(found.entries);
    request.named = found.named;
    request.note = std::move(found.note);
    return request;
  }
  if (decision.action == Action::Amend) {
    if (decision.entries.size() != 1) throw UsageError("An amendment is for exactly one entry.");
    if (trimmed(decision.payload).empty()) throw UsageError("An amendment needs a payload.");
    request.amended = decision.payload.substr(0, decision.payload.find_last_not_of("\r\n") + 1);
  }
  selectEntries(db, decision, token, progress, request);
  if (decision.action == Action::Retry || decision.action == Action::Amend) {
    rereadEntries(db, decision, progress, request);
  } else if (decision.action == Action::Recompute) {
    if (!pipeline.onFlink()) request.repairs = findRepairs(db, decision.windows, progress);
    request.note = describeWindows(decision.windows);
  } else if (decision.action == Action::Undo) {
    request.undoes = decision.undoes;
    request.note = fmt::format("Undid decision {}.", decision.undoes);
    visitExclusionsOf(db, decision.undoes, [&](const ExcludedRecord& record) {
      request.exclusion.records.push_back(record);
    });
  }
  return request;
}

std::string describeConflictingDecision(const AuditRecord& conflicting) {
  const bool scheduled = conflicting.action == Action::ScheduledRecompute;
  return fmt::format(
      "{} was first, at {} UTC (decision {}, {}{}).",
      scheduled ? "The scheduled recompute" : printable(conflicting.by),
      describeTime(alignDown(conflicting.at, std::chrono::seconds(1))), conflicting.id,
      nameOf(conflicting.action),
      conflicting.why.empty() ? "" : ": \"" + printable(conflicting.why, 200) + "\"");
}

}  // namespace tidemark

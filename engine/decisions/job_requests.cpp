#include "engine/decisions/job_requests.h"

#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/store/audit_table.h"

namespace tidemark {

IdCheck idCheckOf(Database& db, const Request& request, const NewReading& reading,
                  const HashedId& id) {
  const EntryRow& row = reading.row;
  const EntryRecord stored = entryRecord(db, row.id);
  RawRecord raw;
  raw.setMarks(stored.marks);
  // By its place in the topic, as its entry may have another id in a store that was restored. Only
  // later items of a message have no place of their own.
  const std::array<std::int64_t, 3> place{stored.topicPartition, stored.line,
                                          raw.continuesMessage ? row.id : 0};
  return {.request = request.id,
          .entry = row.id,
          .owner = hash64(pack(place)) | 1,  // 0 stands for a record of the topic
          .id = id,
          .eventId = reading.eventId.value_or(stored.eventId),
          .windowKey = {*row.window, *row.key},
          .eventTime = *row.eventTime,
          .amount = row.amount};
}

AuditId sendToJob(Database& db, const Engine& engine, Request request, const Plan& plan,
                  std::int64_t pipelineVersion) {
  std::vector<EntryId> entries;
  entries.reserve(plan.checks.size());
  for (const IdCheck& check : plan.checks) entries.push_back(check.entry);
  const AuditId id = appendAudit(
      db,
      {.clock = engine.clock(),
       .by = request.by,
       .action = Action::SentToJob,
       .why = request.why,
       .note = fmt::format("Sent {} to the job for its duplicate check. The {} is applied when it "
                           "answers, on a line of its own in the audit log.",
                           countOf(std::ssize(entries), "entry", "entries"),
                           request.action == Action::Approve ? "approval"
                           : request.action == Action::Amend ? "amendment"
                                                             : "retry"),
       .entries = describeIdRanges(entries)},
      {.request = request.id});
  request.pipelineVersion = pipelineVersion;
  insertJobRequest(db, id, request.id, pack(request), plan.checks);
  return id;
}

Request requestOf(AnsweredRequest answered) {
  auto request = unpack<Request>(answered.request);
  request.id += "-answered";
  request.note = fmt::format("The job answered decision {}.", answered.decision);
  request.idAnswers = std::move(answered.answers);
  // The first step has seen to all of these.
  request.named = false;
  request.newPipeline.reset();
  request.expectedDigest.reset();
  request.answer.reset();
  return request;
}

}  // namespace tidemark

#include "tests/flink/followed_job.h"

#include "engine/clock/wall_clock.h"
#include "engine/config/pipeline_file.h"
#include "engine/store/job_tables.h"

namespace tidemark::test {

Pipeline pipelineOnFlink(const Texts& settings) {
  Texts all{
      "source.brokers=127.0.0.1:1", "source.topic=orders",     "flink.topic=out",
      "flink.retry_topic=retry",    R"(fields.keys=["shop"])", "watermark.out_of_orderness=0s",
      "lateness.cutoff=2h",         "recompute.every=off",     "emit.early_every=off"};
  all.insert(all.end(), settings.begin(), settings.end());
  return withOverrides(Pipeline(), all);
}

Time timeOf(const std::string& text) {
  return parseIso("2026-03-02T" + text + "Z").value();
}

std::string order(const std::string& id, const std::string& placed, const std::string& amount,
                  const std::string& shop) {
  return fmt::format(R"({{"event_id":"{}","event_time":"{}","shop":"{}","amount":{}}})", id,
                     formatIso(timeOf(placed)), shop, amount);
}

BareSubtask::BareSubtask(const JobPlan& plan, int index, int parallelism,
                         JobCounter::Frontier restored, std::map<std::uint64_t, std::string> state)
    : decoder_(plan),
      counter_(plan, {"job-1", index, parallelism, std::chrono::seconds(2)}, restored,
               wallClockNow()),
      state_(std::move(state)) {}

void BareSubtask::read(const std::string& payload, const std::string& arrival, IdAnswer answer) {
  const RawRecord origin{.offset = offset_++, .partition = 0, .timestamp = timeOf(arrival)};
  for (const std::string& item : decoder_.decode(origin, "", payload, wallClockNow()))
    add(item, answer);
}

void BareSubtask::check(const IdCheck& check, IdAnswer answer) {
  add(decoder_.decodeCheck(JobMessageText::format(check)).value(), answer);
}

void BareSubtask::add(std::string_view item, IdAnswer answer) {
  JobItem answered = JobItem::of(item);
  answered.header.answer = answer;
  counter_.add(answered.toBytes());
}

Outgoing BareSubtask::checkpoint() {
  for (JobCounter::Change& change : counter_.takeChanges()) {
    std::string& stored = state_[change.route.low];
    stored = counter_.send(std::move(change), stored);
  }
  counter_.finishCheckpoint(counter_.frontier().checkpoint + 1, wallClockNow());
  return counter_.takeOutgoing();
}

FollowingStore::FollowingStore(const Texts& settings, PartitionId partitions)
    : pipeline_(pipelineOnFlink(settings)), partitions_(partitions) {
  restart();
  client_ = std::make_unique<LocalClient>(folder_.path("store.db"));
}

JobPlan FollowingStore::plan() const {
  return JobPlan::fromBytes(
      JobPlan{writer_->pipeline()->pipeline, {.topics = "orders"}, partitions_}.toBytes());
}

void FollowingStore::restart() {
  writer_.reset();
  writer_ = std::make_unique<Writer>(folder_.path("store.db"), pipeline_);
  writer_->commit();
  writer_->database().execute("PRAGMA synchronous = OFF");  // no test cuts the power
}

void FollowingStore::take(const Outgoing& messages, std::optional<PartitionId> only) {
  JobMessageText text(pipeline_);
  JobMessages read;
  for (const auto& [partition, value] : messages) {
    if (only && partition != only) continue;
    JobMessage& message = read.messages.emplace_back(text.parse(value, *read.text));
    message.partition = partition;
    message.offset = offset_++;
  }
  Delivery delivery{std::make_unique<Batch>(), [](std::size_t) { return std::string(); }};
  delivery.batch->source = std::make_shared<SourceInfo>(SourceInfo{1, "out"});
  delivery.events.emplace_back(std::move(read));
  writer_->finish(delivery);
  writer_->applyAnswered();
  writer_->commit();
}

AuditRecord FollowingStore::decide(Decision decision) {
  decision.by = "ana";
  decision.why = "a test";
  Request request = prepareRequest(writer_->database(), decision, {});
  request.id = fmt::format("request-{}", ++decisions_);
  return client_->auditRecord(writer_->decide(request));
}

std::vector<IdCheck> FollowingStore::checks() {
  CheckCursor cursor;
  return unansweredChecks(writer_->database(), cursor);
}

Texts FollowingStore::revisions() const {
  Texts all;
  client_->revisions({}, [&](const Revision& revision) {
    const auto& [window, key] = revision.windowKey;
    all.push_back(fmt::format("{} {} {} {} {}", formatIso(window.from).substr(11, 5),
                              describeKey(key), nameOf(revision.kind), revision.totals.count,
                              revision.totals.sum.toString()));
  });
  return all;
}

Texts FollowingStore::entries() const {
  Texts all;
  client_->entries({}, {}, {}, [&](const Entry& entry) {
    all.push_back(fmt::format("{} {}", nameOf(entry.reason), nameOf(entry.status)));
  });
  return all;
}

Result FollowingStore::onlyResult() const {
  std::vector<Result> all;
  client_->results({}, {}, {}, [&](const Result& result) { all.push_back(result); });
  EXPECT_EQ(all.size(), 1);
  return all.at(0);
}

}  // namespace tidemark::test

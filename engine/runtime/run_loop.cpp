#include "engine/runtime/run_loop.h"

#include <cmath>
#include <thread>

#include "engine/base/log.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/format/decoder.h"
#include "engine/runtime/run_sink.h"
#include "engine/runtime/spool.h"
#include "engine/store/audit_table.h"

namespace tidemark {
namespace {

constexpr Duration kCommitEvery(250);
// Each commit writes some pages however little it holds, so a trickle is gathered for longer.
constexpr Duration kCommitTrickleEvery(500);
constexpr RecordNumber kMostRecordsOfTrickle = 500;
// With many keys a commit takes long, and writes less for each record the more records it has.
constexpr int kWorkForEachCommit = 8;
constexpr Duration kCommitAtLeastEvery(1500);
constexpr Duration kChoresEvery(100);
constexpr Duration kLogEvery = std::chrono::minutes(1);
constexpr Duration kTimeout(100);

}  // namespace

RunLoop::RunLoop(Writer& writer, Source& source, Sink* sink, const RunControl& control,
                 const RunObserver& observer)
    : writer_(writer),
      source_(source),
      sink_(sink),
      control_(control),
      observer_(observer),
      spool_(spoolOf(writer.database().path())),
      recordsAtStart_(writer.engine().recordsRead()) {}

bool RunLoop::run() {
  while (!control_.stop) {
    checkStateSize();
    const bool inHand = delivery_ || fetch(kTimeout);
    if (!inHand && source_.ended()) {
      writer_.applyAnswered();
      updateReport();
      tellObserver();
      return true;
    }
    // Waiting after part of a batch, too, keeps a paced replay from writing a block a record.
    if (inHand && !ingestDue()) std::this_thread::sleep_for(kTimeout);
    doChores(inHand);
  }
  updateReport();
  return false;
}

bool RunLoop::fetch(Duration timeout) {
  try {
    delivery_ = source_.next(timeout);
  } catch (const Error& error) {
    saveFailure(error);
    throw;
  }
  if (!delivery_) return false;
  taken_ = 0;
  const double done = source_.progress().done.value_or(0);
  doneBeforeBatch_ = std::exchange(doneAfterBatch_, done);
  return true;
}

bool RunLoop::ingestDue() {
  if (taken_ < batch().records.size() && !ingestDueRecords()) return false;
  if (taken_ < batch().records.size()) return true;
  finishDelivery();
  for (const SourceEvent& event : delivery_->events) {
    if (const auto* incident = std::get_if<TopicIncident>(&event)) observer_.tell(incident->note);
    const auto* update = std::get_if<SourceUpdate>(&event);
    if (update != nullptr && !update->abandoned.empty()) observer_.tell(update->abandoned);
  }
  source_.done(*std::exchange(delivery_, std::nullopt));
  return true;
}

void RunLoop::finishDelivery() try {
  const RecordNumber before = writer_.engine().recordsRead();
  writer_.finish(*delivery_);
  if (writer_.engine().recordsRead() > before) writer_.report().lastRecordAt = wallClockNow();
} catch (const Error& error) {
  if (writer_.engine().pipeline().onFlink() && error.code() != ErrorCode::Disk)
    writer_.abandon(error);
  throw;
}

bool RunLoop::ingestDueRecords() {
  const std::size_t due =
      pacer_.due(std::span(batch().records).subspan(taken_), control_, Wall::now());
  if (due == 0) return false;
  decodeAgainIfStale();
  const bool allAreDue = taken_ + due == batch().records.size();
  const std::size_t took = writer_.ingest(*delivery_, taken_, due);
  if (took == 0) {
    stopAtLimit(Error(
        "More than {} are sending at once, which is watermark.max_partitions. Everything read so "
        "far "
        "is saved in {}. If fields.partition names the right field, run again with a higher --set "
        "watermark.max_partitions=N.",
        countOf(writer_.engine().pipeline().watermark.maxPartitions, "partition"),
        writer_.database().path().string()));
  }
  writer_.report().lastRecordAt = wallClockNow();
  taken_ += took;
  return allAreDue || took < due;
}

// A retry can change how fields are read while batches are on their way. Arrivals stay as decided.
void RunLoop::decodeAgainIfStale() {
  const VersionedPipeline& current = *writer_.pipeline();
  if (batch().pipelineVersion == current.version) return;
  source_.usePipeline(writer_.pipeline());
  Decoder decoder(current.pipeline, batch().source->dialect);
  for (std::size_t at = taken_; at < batch().records.size(); ++at) {
    Record record = decoder.decode(batch().raw[at], batch().text);
    record.arrival = batch().records[at].arrival;
    batch().records[at] = record;
  }
  batch().pipelineVersion = current.version;
  batch().block.reset();  // its filter of ids is stale too
}

void RunLoop::checkStateSize() {
  const Engine& engine = writer_.engine();
  if (engine.stateBytes() <= engine.pipeline().maxStateBytes) return;
  stopAtLimit(Error(
      "The open windows and the remembered ids take {}, which is over store.max_state ({}). "
      "Everything read "
      "so far is saved in {}. Run again with a higher --set store.max_state=SIZE, or a shorter "
      "lateness.allowed or fields.remember_ids.",
      describeBytes(engine.stateBytes()), describeBytes(engine.pipeline().maxStateBytes),
      writer_.database().path().string()));
}

void RunLoop::stopAtLimit(const Error& error) {
  saveFailure(error);
  throw Error(error);
}

// What was read before the failure is good.
void RunLoop::saveFailure(const Error& error) {
  updateReport();
  writer_.report().failure = error.what();
  writer_.commit();
}

void RunLoop::commitIfDue(bool busy) {
  const Wall::time_point now = Wall::now();
  const bool inputPaused = !busy && source_.progress().caughtUp;
  const bool news = writer_.hasUncommitted() || (inputPaused && !writer_.report().caughtUp);
  Duration gathering = inputPaused
                           ? kCommitEvery
                           : std::clamp(kWorkForEachCommit * writer_.report().lastCommitTook,
                                        kCommitEvery, kCommitAtLeastEvery);
  if (writer_.engine().recordsRead() - recordsAtCommit_ <= kMostRecordsOfTrickle)
    gathering = kCommitTrickleEvery;
  if (now - lastCommit_ >= (news ? gathering : longestSilence())) {
    updateReport();
    writer_.commit();
    lastCommit_ = Wall::now();
    recordsAtCommit_ = writer_.engine().recordsRead();
  }
}

void RunLoop::ingestWhatIsThere() {
  checkStateSize();
  const bool inHand = delivery_ || fetch(Duration::zero());
  if (inHand) ingestDue();
  commitIfDue(inHand);
}

void RunLoop::doChores(bool busy) {
  commitIfDue(busy);
  const Wall::time_point now = Wall::now();
  if (now - lastChores_ < kChoresEvery) return;
  lastChores_ = now;
  writer_.applyAnswered();
  serveSpool(spool_, [this](const Request& request) { serve(request); });
  tellObserver();
  if (now - lastLogged_ < kLogEvery) return;
  lastLogged_ = now;
  logProgress();
}

void RunLoop::serve(const Request& request) try {
  const Pipeline before = writer_.pipeline()->pipeline;
  // The writer offers far more pauses than that, and a backlog would fill each with a batch.
  constexpr auto kWorkBetweenPauses = std::chrono::milliseconds(10);
  Wall::time_point pausedAt = Wall::now();
  const AuditId receipt = writer_.decide(request, [&] {
    if (Wall::now() - pausedAt < kWorkBetweenPauses) return;
    ingestWhatIsThere();
    pausedAt = Wall::now();
  });
  // The audit log's action, since it may only have become a request, or gone to a Flink job.
  writeLog(LogLevel::Info, "Decision {}: {} by {}.", receipt,
           nameOf(auditById(writer_.database(), receipt).action), request.by);
  if (sink_ != nullptr) sink_->follow(before.sink, writer_.pipeline()->pipeline.sink);
} catch (const Refusal&) {
  writeLog(LogLevel::Info, "Refused a decision: {} by {}.", nameOf(request.action), request.by);
  throw;
}

void RunLoop::logProgress() const {
  if (!isLogged(LogLevel::Info)) return;
  const Health health = writer_.engine().health();
  const std::optional<TopicReport>& topic = writer_.report().topic;
  writeLog(LogLevel::Info, "{} read, {} quarantined, {} unread; watermark lag {}; state {}.",
           countOf(health.activity.fates.read(), "record"),
           describeCount(health.activity.fates.quarantined),
           describeCount(topic ? topic->lagRecords() : 0),
           describeDuration(health.watermarkLag().value_or(Duration())),
           describeBytes(health.stateBytes));
}

// A commit with no records in it still shows that the engine lives, and lets alerts fire.
Duration RunLoop::longestSilence() const {
  if (writer_.report().topic || (sink_ != nullptr && sink_->isOn())) return std::chrono::seconds(1);
  return control_.paused ? std::chrono::seconds(60) : std::chrono::seconds(5);
}

void RunLoop::updateReport() {
  SourceProgress progress = source_.progress();
  RunReport& report = writer_.report();
  report.caughtUp = !delivery_ && progress.caughtUp;
  if (progress.done) report.progress = shareRead();
  report.registryProblem = std::move(progress.registryProblem);
  report.registryDownSince = report.registryProblem.empty()
                                 ? std::nullopt
                                 : std::optional(report.registryDownSince.value_or(wallClockNow()));
  report.job = std::move(progress.job);
  std::optional<double> left;
  if (progress.done && progress.stage == "Reading") left = 1 - shareRead();
  if (progress.topic) {
    tellOfConnection(*progress.topic);
    left = static_cast<double>(progress.topic->lagRecords());
    progress.topic->lost = std::move(report.topic->lost);
    report.topic = std::move(progress.topic);
  }
  report.drainsIn = drain_.estimate(report.caughtUp ? std::nullopt : left, Wall::now());
  if (sink_ != nullptr && sink_->isOn()) recordSinkProgress(*sink_, writer_, observer_);
}

void RunLoop::tellOfConnection(const TopicReport& now) const {
  const bool down = now.connection == Connection::Disconnected;
  const bool wasDown = writer_.report().topic->connection == Connection::Disconnected;
  if (down == wasDown || !observer_.connection) return;
  observer_.connection(down ? now.problem + " The clock waits meanwhile."
                            : fmt::format("Connected to {} again.", printable(now.brokers)));
}

// The source counts a batch as read once it has handed it over, which a slow replay would show.
double RunLoop::shareRead() const {
  if (!delivery_ || batch().records.empty()) return doneAfterBatch_;
  const double part = static_cast<double>(taken_) / static_cast<double>(batch().records.size());
  return std::lerp(doneBeforeBatch_, doneAfterBatch_, part);
}

void RunLoop::tellObserver() {
  for (const std::string& notice : source_.takeNotices()) {
    observer_.tell(notice);
  }
  if (!observer_.progress) return;
  SourceProgress progress = source_.progress();
  if (progress.done && delivery_) progress.done = shareRead();
  observer_.progress({progress.stage, progress.done,
                      writer_.engine().recordsRead() - recordsAtStart_, pacer_.playhead()});
}

}  // namespace tidemark

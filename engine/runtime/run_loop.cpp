#include "engine/runtime/run_loop.h"

#include <cmath>
#include <thread>

#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/format/decoder.h"
#include "engine/runtime/spool.h"
#include "engine/source/partition_merge.h"
#include "engine/store/audit_table.h"

namespace tidemark {
namespace {

constexpr Duration kCommitEvery(250);
constexpr Duration kChoresEvery(100);
constexpr Duration kPatience(100);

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
    const bool inHand = batch_ || fetch();
    if (!inHand && source_.ended()) {
      updateReport();
      tellObserver();
      return true;
    }
    // Waiting after part of a batch, too, keeps a paced replay from writing a block a record.
    if (inHand && !ingestDue()) std::this_thread::sleep_for(kPatience);
    doChores(inHand);
  }
  updateReport();
  return false;
}

bool RunLoop::fetch() {
  try {
    batch_ = source_.next(kPatience);
  } catch (const Error& error) {
    saveFailure(error);
    throw;
  }
  if (!batch_) return false;
  taken_ = 0;
  const double done = source_.progress().done.value_or(0);
  doneBeforeBatch_ = std::exchange(doneAfterBatch_, done);
  return true;
}

bool RunLoop::ingestDue() {
  if (taken_ < batch_->records.size() && !ingestDueRecords()) return false;
  if (taken_ < batch_->records.size()) return true;
  writer_.finish(*batch_);
  if (batch_->after) source_.noteApplied(*batch_->after);
  for (const TopicIncident& incident : batch_->incidents) {
    observer_.tell(incident.note);
  }
  for (const SourceUpdate& update : batch_->updates) {
    if (!update.abandoned.empty()) observer_.tell(update.abandoned);
  }
  source_.giveBack(std::move(batch_));
  return true;
}

bool RunLoop::ingestDueRecords() {
  const std::size_t due =
      pacer_.due(std::span(batch_->records).subspan(taken_), control_, Wall::now());
  if (due == 0) return false;
  decodeAgainIfStale();
  const bool allAreDue = taken_ + due == batch_->records.size();
  const std::size_t took = writer_.ingest(*batch_, taken_, due, [this](std::size_t count) {
    return batch_->before ? offsetsAfter(*batch_, count).toText()
                          : source_.positionAfter(*batch_, count);
  });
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
  if (batch_->pipelineVersion == current.version) return;
  source_.usePipeline(writer_.pipeline());
  Decoder decoder(current.pipeline, batch_->source->dialect);
  for (std::size_t at = taken_; at < batch_->records.size(); ++at) {
    Record record = decoder.decode(batch_->raw[at], batch_->text);
    record.arrival = batch_->records[at].arrival;
    batch_->records[at] = record;
  }
  batch_->pipelineVersion = current.version;
  batch_->compressed.clear();  // its filter of ids is stale too
}

void RunLoop::checkStateSize() {
  const Engine& engine = writer_.engine();
  if (engine.stateBytes() <= engine.pipeline().maxStateBytes) return;
  stopAtLimit(Error(
      "The open windows and their ids take {}, which is over store.max_state ({}). Everything read "
      "so far is saved in {}. Run again with a higher --set store.max_state=SIZE, or a shorter "
      "lateness.allowed.",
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

void RunLoop::doChores(bool busy) {
  const Wall::time_point now = Wall::now();
  const bool inputPaused = !busy && source_.progress().caughtUp;
  const bool news = writer_.hasUncommitted() || (inputPaused && !writer_.report().caughtUp);
  if ((news && inputPaused) || now - lastCommit_ >= (news ? kCommitEvery : longestSilence())) {
    updateReport();
    writer_.commit();
    lastCommit_ = Wall::now();
  }
  if (now - lastChores_ < kChoresEvery) return;
  lastChores_ = now;
  serveSpool(spool_, [this](const Request& request) {
    const Pipeline before = writer_.pipeline()->pipeline;
    writer_.decide(request);
    if (sink_ != nullptr) sink_->follow(before, writer_);
  });
  tellObserver();
}

// A commit with no records in it still shows that the engine lives, and lets alerts fire.
Duration RunLoop::longestSilence() const {
  if (writer_.report().topic || (sink_ != nullptr && sink_->isOn())) return std::chrono::seconds(1);
  return control_.paused ? std::chrono::seconds(60) : std::chrono::seconds(5);
}

void RunLoop::updateReport() {
  SourceProgress progress = source_.progress();
  RunReport& report = writer_.report();
  report.caughtUp = !batch_ && progress.caughtUp;
  if (progress.done) report.progress = shareRead();
  std::optional<double> left;
  if (progress.done && progress.stage == "Reading") left = 1 - shareRead();
  if (progress.topic) {
    tellOfConnection(*progress.topic);
    left = static_cast<double>(progress.topic->lagRecords());
    progress.topic->lost = std::move(report.topic->lost);
    report.topic = std::move(progress.topic);
  }
  report.drainsIn = drain_.estimate(report.caughtUp ? std::nullopt : left, Wall::now());
  if (sink_ != nullptr) {
    for (const std::string& skipped : sink_->reportTo(writer_)) observer_.tell(skipped);
  }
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
  if (!batch_ || batch_->records.empty()) return doneAfterBatch_;
  const double part = static_cast<double>(taken_) / static_cast<double>(batch_->records.size());
  return std::lerp(doneBeforeBatch_, doneAfterBatch_, part);
}

void RunLoop::tellObserver() {
  for (const std::string& notice : source_.takeNotices()) {
    observer_.tell(notice);
  }
  if (!observer_.progress) return;
  SourceProgress progress = source_.progress();
  if (progress.done && batch_) progress.done = shareRead();
  observer_.progress({progress.stage, progress.done,
                      writer_.engine().recordsRead() - recordsAtStart_, pacer_.playhead()});
}

}  // namespace tidemark

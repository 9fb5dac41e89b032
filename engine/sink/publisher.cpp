#include "engine/sink/publisher.h"

#include <algorithm>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/domain/window_grid.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_table.h"
#include "engine/store/results/metric_table.h"
#include "engine/store/results/revision_table.h"

namespace tidemark {

namespace {

constexpr Duration kLookForRowsEvery(25);
// This bounds how long an engine that was overtaken goes on publishing to a topic.
constexpr Duration kInspectEvery = std::chrono::seconds(1);
constexpr Duration kFirstRetryAfter(100);
constexpr Duration kLongestRetryAfter = std::chrono::seconds(2);
// A change of leader or a lost connection is mended sooner, and is no outage.
constexpr Duration kDownAfterFailing(1500);
constexpr Duration kDownAfterSilence = std::chrono::seconds(5);

}  // namespace

void Publisher::start(ReaderPool& store, SinkPosition position, bool takesOver) {
  store_ = &store;
  position_ = std::move(position);
  // It published before there were generations, and goes on in the one that those messages are in.
  if (output_->holdsResults() && position_.generations.empty() && position_.published > 0)
    position_.generations = {0};
  takesOver_ = takesOver && output_->holdsResults();
  sharePosition();
  thread_ = std::jthread([this](std::stop_token stop) {
    stop_ = std::move(stop);
    run();
  });
}

void Publisher::finish(bool inputEnded) {
  const MutexLock lock(mutex_);
  inputEnded_ = inputEnded;
  isFinishing_ = true;
  woken_.notify_all();
}

Publisher::State Publisher::state() const {
  const MutexLock lock(mutex_);
  return state_;
}

Publisher::State Publisher::takeState() {
  const MutexLock lock(mutex_);
  State taken = state_;
  state_.notes.clear();
  return taken;
}

std::int64_t Publisher::lastId(Database& db) const {
  return output_->holdsResults() ? newestRevisionId(db) : lastEntryId(db);
}

void Publisher::run() {
  const CancellationScope scope(stop_);
  std::optional<Steady::time_point> failingSince;
  Duration retryAfter = kFirstRetryAfter;
  while (!stop_.stop_requested() && !isTaken_) {
    const Steady::time_point began = lastProgress_ = Steady::now();
    try {
      const bool didWork = step();
      failingSince.reset();
      retryAfter = kFirstRetryAfter;
      sharePosition();
      noteWorking();
      if (!didWork) pause(kLookForRowsEvery);
    } catch (const Cancelled&) {
      return;
    } catch (const std::exception& error) {
      inspectAt_ = {};
      notes_.clear();  // they come again when the rows are written again
      if (!failingSince) failingSince = std::max(began, lastProgress_);
      if (Steady::now() - *failingSince >= kDownAfterFailing) noteProblem(error.what());
      pause(std::exchange(retryAfter, std::min(2 * retryAfter, kLongestRetryAfter)));
    }
  }
}

bool Publisher::step() {
  const bool isFinishing = isFinishing_;  // first, so that the snapshot has the last commit
  readSnapshot();
  if (Steady::now() >= inspectAt_ || snapshot_.metrics != position_.metrics) inspect();
  if (isTaken_ || !isAllowed_ || snapshot_.storedGeneration != position_.generation()) return false;
  if (position_.published < snapshot_.lastId) {
    output_->publish(*this, position_);
    return true;
  }
  if (snapshot_.commit == tidiedCommit_ && !isFinishing) return false;
  tidy(isFinishing && inputEnded_);
  tidiedCommit_ = snapshot_.commit;
  const MutexLock lock(mutex_);
  state_.position = position_;
  state_.isDrained = isFinishing;
  return false;
}

void Publisher::readSnapshot() {
  store_->read([this](Database& db) {
    const std::int64_t commit = commitCount(db);
    if (commit == snapshot_.commit) return;
    const RunReport report = storedReport(db);
    const Frontiers frontiers = storedHealth(db).frontiers;
    const WindowSettings window = currentPipeline(db).pipeline.window;
    Snapshot read{.commit = commit,
                  .lastId = lastId(db),
                  .metrics = metricNames(db),
                  .storedGeneration = report.sink ? ((*report.sink).*stored_).generation() : 0,
                  .cutoff = frontiers.cutoff,
                  .results = {kDistantFuture, kDistantFuture},
                  .completeBefore = report.topic && report.caughtUp
                                        ? kDistantFuture
                                        : frontiers.complete - WindowGrid(window).longestWindow()};
    if (const auto windows = outermostWindows(db)) {
      const auto& [first, last] = *windows;
      read.results = {first.from, window.slide ? last.from + Duration(1) : last.to};
    }
    snapshot_ = std::move(read);
  });
}

void Publisher::inspect() {
  using Finding = Inspection::Finding;
  Inspection found =
      output_->inspect(*this, position_, {snapshot_.metrics, !wasInspected_, takesOver_});
  wasInspected_ = true;
  inspectAt_ = Steady::now() + kInspectEvery;
  if (found.finding == Finding::Foreign && !takesOver_) {
    isTaken_ = true;
    const MutexLock lock(mutex_);
    state_.isOwn = false;
    state_.takenBecause = std::move(found.evidence);
    return;
  }
  const bool isNew = position_.place.empty() && position_.published == 0;
  const bool hadPublished = position_.published > 0;
  position_ = std::move(found.position);
  position_.metrics = snapshot_.metrics;
  if (std::exchange(takesOver_, false)) {
    position_.replaced = std::max(found.highest, position_.generation());
    position_.sweptFrom = kDistantFuture;
    position_.nextStray = kDistantPast;
    startGeneration(found.highest);
    notes_.push_back({Action::SinkTakenOver,
                      fmt::format("Took over the sink, {}, with generation {}. Every result is "
                                  "published again, and others of the same time are retracted.",
                                  output_->describe(), position_.generation())});
  } else if (isNew || found.finding == Finding::NeedsHistory) {
    startGeneration(found.highest);
    if (hadPublished) notes_.push_back({{}, found.evidence + " It gets the whole history."});
  }
  sharePosition();
  const MutexLock lock(mutex_);
  state_.isOwn = true;
}

void Publisher::startGeneration(Generation highest) {
  position_.published = 0;
  position_.skipped = 0;
  tidiedCommit_ = -1;
  if (!output_->holdsResults()) return;
  const Generation now = toMillis(wallClockNow()) / 1000;
  position_.generations.push_back(std::max({now, highest + 1, position_.generation() + 1}));
}

// A store that takes over may be empty at first, so strays are retracted as its results reach them.
void Publisher::tidy(bool inputEnded) {
  output_->settle(*this, position_, snapshot_.cutoff);
  const TimeRange results = snapshot_.results;
  if (results.from < position_.sweptFrom) position_.nextStray = position_.sweptFrom = results.from;
  const TimeRange starts{std::max(position_.nextStray, results.from),
                         inputEnded ? results.to : std::min(results.to, snapshot_.completeBefore)};
  if (starts.from < starts.to) output_->retractStrays(*this, position_, starts);
}

void Publisher::sharePosition() {
  const MutexLock lock(mutex_);
  for (SinkNote& note : std::exchange(notes_, {})) {
    position_.skipped += note.action == Action::OutputSkipped ? 1 : 0;
    state_.notes.push_back(std::move(note));
  }
  state_.position = position_;
}

void Publisher::noteProgress() {
  throwIfCancelled();
  lastProgress_ = Steady::now();
}

void Publisher::noteSilence(absl::FunctionRef<std::string()> explain) {
  throwIfCancelled();
  if (Steady::now() - lastProgress_ > kDownAfterSilence) noteProblem(explain());
}

void Publisher::noteSkipped(const std::string& what, const std::string& because) {
  notes_.push_back(
      {Action::OutputSkipped, fmt::format("{} was not published to {}. {} The store has it.", what,
                                          output_->describe(), asSentence(because))});
}

// Only after a whole step, as a server may answer every question and still refuse every write.
void Publisher::noteWorking() {
  const MutexLock lock(mutex_);
  state_.downSince.reset();
  state_.problem.clear();
}

void Publisher::noteProblem(std::string problem) {
  const MutexLock lock(mutex_);
  if (!state_.downSince) state_.downSince = wallClockNow();
  state_.problem = std::move(problem);
  state_.isDrained = isFinishing_;
}

void Publisher::pause(Duration duration) {
  MutexLock lock(mutex_);
  const bool wasFinishing = isFinishing_;
  woken_.wait_for(lock, stop_, duration, [&] { return isFinishing_ != wasFinishing; });
}

}  // namespace tidemark

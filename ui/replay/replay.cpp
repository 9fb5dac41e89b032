#include "ui/replay/replay.h"

#include <algorithm>

#include "engine/base/mutex.h"
#include "ui/core/cell.h"
#include "ui/core/scratch_folder.h"

namespace tidemark::ui {
namespace {

constexpr Duration kCollectEvery{50};
constexpr Duration kLongestHiddenSeek{1500};

// The Client keeps the folder, so that a query that is under way never loses its file.
OpenStore openIn(const std::filesystem::path& path, std::shared_ptr<ScratchFolder> folder) {
  struct Kept {
    std::shared_ptr<ScratchFolder> folder;
    std::shared_ptr<const Client> client;
  };
  OpenStore store = OpenStore::at(path);
  const auto kept = std::make_shared<Kept>(Kept{std::move(folder), store.client});
  store.client = {kept, kept->client.get()};
  return store;
}

bool hasReached(const RunProgress& progress, Time time) {
  return progress.playhead && progress.playhead->next && progress.playhead->reached >= time;
}

}  // namespace

// The engine's thread leaves its news here, and the window thread collects it at its own pace.
struct Replay::Shared {
  using Wall = std::chrono::steady_clock;

  struct News {
    std::optional<OpenStore> store;
    bool rereadable = false;
    std::optional<RunProgress> progress;
    std::vector<std::string> notices;
  };

  // Returns the clock at the end.
  std::optional<Time> play(RunOptions options) try {
    std::shared_ptr<ScratchFolder> folder;
    if (options.trial) {
      folder = std::make_shared<ScratchFolder>();
      options.store = folder->path() / "replay.db";
      options.scratchStore = true;
    }
    const auto ready = [&] {
      store = openIn(options.store, folder);
      readyAt = Wall::now();
      input = options.input.empty() ? store->status.pipeline.source.file : options.input;
      if (control.rushTo.load() == kDistantPast) handOver();
    };
    const auto notice = [this](const std::string& text) {
      const MutexLock lock(mutex);
      news.notices.push_back(text);
    };
    runPipeline(options, control,
                {.storeReady = ready,
                 .progress = [this](const RunProgress& progress) { report(progress); },
                 .notice = notice});
    if (!store) return std::nullopt;
    handOver();
    return store->client->status().health.clock;
  } catch (const Error& error) {
    failure = error.code();
    throw;
  }

  // A store that is on its way to a time is shown once it is there, so that no page flashes empty.
  void report(const RunProgress& progress) {
    if (store && !handedOver) {
      const bool there = hasReached(progress, control.rushTo) &&
                         store->client->status().health.activity.fates.read() >= progress.records;
      if (there || Wall::now() - readyAt > kLongestHiddenSeek) handOver();
    }
    const MutexLock lock(mutex);
    news.progress = progress;
  }

  void handOver() {
    if (std::exchange(handedOver, true)) return;
    store->status = store->client->status();
    std::error_code unknown;
    const bool rereadable = std::filesystem::is_regular_file(input, unknown);
    const MutexLock lock(mutex);
    news.store = store;
    news.rereadable = rereadable;
  }

  News take() {
    const MutexLock lock(mutex);
    return std::exchange(news, {});
  }

  RunControl control;
  std::atomic<ErrorCode> failure = ErrorCode::Failed;
  // Used only on the engine's thread.
  std::filesystem::path input;
  std::optional<OpenStore> store;
  Wall::time_point readyAt;
  bool handedOver = false;

  Mutex mutex;
  News news ABSL_GUARDED_BY(mutex);
};

Replay::Replay(ReplayPlan plan)
    : plan_(std::move(plan)),
      state_(plan_.paused ? State::Paused : State::Playing),
      target_(plan_.startAt) {
  plan_.options.trial = plan_.options.store.empty();
  connect(&collecting_, &QTimer::timeout, this, &Replay::collect);
  start();
}

Replay::~Replay() {
  shared_->control.stop = true;
}

void Replay::start() {
  if (shared_) shared_->control.stop = true;
  shared_ = std::make_shared<Shared>();
  steer();
  collecting_.start(kCollectEvery);
  run_.run([shared = shared_, plan = plan_] { return shared->play(plan.options); },
           [this](std::optional<Time> clock) {
             collect();
             if (progress_.playhead && clock) {
               progress_.playhead->reached = *clock;
               if (!plan_.span) plan_.span = {progress_.playhead->first, *clock};
             }
             finish(State::Ended);
           },
           [this](const QString& message) {
             collect();
             error_ = message;
             finish(State::Failed);
           });
}

// The limit is set before anything that lets the engine run towards it.
void Replay::steer() {
  const auto stop = std::ranges::upper_bound(plan_.stops, position().value_or(kDistantPast));
  RunControl& control = shared_->control;
  if (state_ == State::Paused) control.paused = true;
  control.holdAt = pausesAtStops_ && stop != plan_.stops.end() ? *stop : kDistantFuture;
  control.rushTo = target_.value_or(kDistantPast);
  control.speed = plan_.speed;
  control.paused = state_ == State::Paused;
}

void Replay::collect() {
  const Shared::News news = shared_->take();
  if (news.store) {
    live_ = plan_.options.input.empty() && !news.store->status.pipeline.source.topic.empty();
    rereadable_ = news.rereadable;
    Q_EMIT opened(*news.store);
  }
  for (const std::string& notice : news.notices) Q_EMIT noticed(qt(notice));
  if (!news.progress) return;
  const bool moved = news.progress->playhead || !seeking();
  if (moved) progress_ = *news.progress;
  if (target_ && hasReached(*news.progress, *target_)) target_.reset();
  if (state_ == State::Playing && hasReached(*news.progress, shared_->control.holdAt)) {
    state_ = State::Paused;
    steer();
  }
  Q_EMIT changed();
}

void Replay::finish(State state) {
  collecting_.stop();
  target_.reset();
  state_ = state;
  Q_EMIT changed();
}

bool Replay::failedWith(ErrorCode code) const {
  return shared_->failure == code;
}

void Replay::setPaused(bool paused) {
  if (!running() || paused == (state_ == State::Paused)) return;
  state_ = paused ? State::Paused : State::Playing;
  steer();
  Q_EMIT changed();
}

void Replay::setSpeed(double speed) {
  plan_.speed = speed;
  shared_->control.speed = speed;
  Q_EMIT changed();
}

void Replay::setPausesAtStops(bool pauses) {
  pausesAtStops_ = pauses;
  steer();
  Q_EMIT changed();
}

std::optional<Time> Replay::position() const {
  if (target_ || !progress_.playhead) return target_;
  return progress_.playhead->reached;
}

std::optional<TimeRange> Replay::span() const {
  if (plan_.span || !progress_.playhead) return plan_.span;
  const Playhead& playhead = *progress_.playhead;
  const Duration played = playhead.reached - playhead.first;
  const double done = progress_.done.value_or(0);
  if (done <= 0 || played <= Duration::zero()) return std::nullopt;
  const double length = std::min(static_cast<double>(played.count()) / done, 1e15);
  return TimeRange{playhead.first, playhead.first + Duration(static_cast<std::int64_t>(length))};
}

void Replay::goTo(Time time) {
  if (!progress_.playhead) return;
  time = std::max(time, progress_.playhead->first);
  const bool back = time < *position();
  if (back ? !canGoBack() : !running()) return;
  target_ = time;
  if (!running()) state_ = State::Paused;
  back ? start() : steer();
  Q_EMIT changed();
}

Time Replay::stepAhead(Duration stride) const {
  const Time now = position().value_or(Time());
  const auto stop = std::ranges::upper_bound(plan_.stops, now);
  if (stop != plan_.stops.end()) return *stop;
  // A step always reads a record, however long the input is silent.
  const std::optional<Time> next = progress_.playhead ? progress_.playhead->next : std::nullopt;
  return alignDown(std::max(now, next.value_or(now) - Duration(1)), stride) + stride;
}

Time Replay::stepBehind(Duration stride) const {
  const Time now = position().value_or(Time());
  if (plan_.stops.empty()) return alignDown(now - Duration(1), stride);
  const auto stop = std::ranges::lower_bound(plan_.stops, now);
  return stop == plan_.stops.begin() ? kDistantPast : *std::prev(stop);
}

}  // namespace tidemark::ui

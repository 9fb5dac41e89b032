#include "ui/models/replay.h"

#include <mutex>

#include "ui/models/cell.h"
#include "ui/models/scratch_folder.h"

namespace tidemark::ui {
namespace {

constexpr Duration kCollectEvery{100};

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

}  // namespace

// The engine's thread leaves its news here, and the window thread collects it at its own pace.
struct Replay::Shared {
  struct News {
    std::optional<OpenStore> store;
    std::optional<RunProgress> progress;
    std::vector<std::string> notices;
  };

  RunSummary play(RunOptions options) {
    std::shared_ptr<ScratchFolder> folder;
    if (options.store.empty()) {
      folder = std::make_shared<ScratchFolder>();
      options.store = folder->path() / "replay.db";
    }
    const RunObserver observer{.storeReady =
                                   [&] {
                                     OpenStore store = openIn(options.store, folder);
                                     const std::scoped_lock lock(mutex);
                                     news.store = std::move(store);
                                   },
                               .progress =
                                   [&](const RunProgress& progress) {
                                     const std::scoped_lock lock(mutex);
                                     news.progress = progress;
                                   },
                               .notice =
                                   [&](const std::string& notice) {
                                     const std::scoped_lock lock(mutex);
                                     news.notices.push_back(notice);
                                   }};
    return runPipeline(options, control, observer);
  }

  News take() {
    const std::scoped_lock lock(mutex);
    return std::exchange(news, {});
  }

  RunControl control;
  std::mutex mutex;
  News news;
};

Replay::Replay(RunOptions options, double speed)
    : shared_(std::make_shared<Shared>()), scratch_(options.store.empty()) {
  shared_->control.speed = speed;
  connect(&collecting_, &QTimer::timeout, this, &Replay::collect);
  collecting_.start(kCollectEvery);
  run_.run([shared = shared_, options = std::move(options)] { return shared->play(options); },
           [this](const RunSummary&) { finish(State::Ended); },
           [this](const QString& message) {
             error_ = message;
             finish(State::Failed);
           });
}

Replay::~Replay() {
  shared_->control.stop = true;
}

void Replay::collect() {
  const Shared::News news = shared_->take();
  if (news.store) Q_EMIT opened(*news.store);
  for (const std::string& notice : news.notices) Q_EMIT noticed(qt(notice));
  if (news.progress) {
    progress_ = *news.progress;
    Q_EMIT changed();
  }
}

void Replay::finish(State state) {
  collecting_.stop();
  collect();
  state_ = state;
  Q_EMIT changed();
}

void Replay::setPaused(bool paused) {
  if (!running()) return;
  shared_->control.paused = paused;
  state_ = paused ? State::Paused : State::Playing;
  Q_EMIT changed();
}

double Replay::speed() const {
  return shared_->control.speed;
}

void Replay::setSpeed(double speed) {
  shared_->control.speed = speed;
  Q_EMIT changed();
}

}  // namespace tidemark::ui

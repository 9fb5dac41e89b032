#include "ui/core/query.h"

#include <sys/resource.h>

#include <QFutureWatcher>
#include <QThreadPool>
#include <QtConcurrentRun>

#include "engine/base/cancellation.h"

namespace tidemark::ui {
namespace {

// More threads than a small machine has cores, so that a long job never holds up a short query.
constexpr int kQueryThreads = 8;

QThreadPool* queryPool() {
  QThreadPool* pool = QThreadPool::globalInstance();
  if (pool->maxThreadCount() < kQueryThreads) pool->setMaxThreadCount(kQueryThreads);
  return pool;
}

// A thread cannot get its priority back, so these are kept apart. A replay that was stopped may
// still be ending while the next begins.
QThreadPool* enginePool() {
  static QThreadPool pool;
  pool.setMaxThreadCount(kQueryThreads);
  return &pool;
}

std::optional<QString> failureOf(const std::function<void()>& work, Query::Priority priority,
                                 std::stop_token stop) {
  // The window's thread goes first. On Linux this concerns this thread, and those that it starts.
  constexpr int kNiceness = 8;
  if (priority == Query::Priority::Background) setpriority(PRIO_PROCESS, 0, kNiceness);
  const CancellationScope scope(std::move(stop));
  try {
    work();
    return std::nullopt;
  } catch (const std::exception& error) {
    return QString::fromUtf8(error.what());
  }
}

}  // namespace

void Query::cancel() {
  stop_.request_stop();
  running_.reset();
  waiting_.reset();
}

void Query::waitForAll() {
  enginePool()->waitForDone();
  queryPool()->waitForDone();
}

void Query::start(Task task) {
  if (busy()) {
    waiting_ = std::move(task);
    return;
  }
  auto watcher = std::make_unique<QFutureWatcher<std::optional<QString>>>();
  QObject::connect(watcher.get(), &QFutureWatcherBase::finished, watcher.get(),
                   [this, finished = watcher.get(), done = std::move(task.done),
                    failed = std::move(task.failed)] {
                     const std::optional<QString> failure = finished->result();
                     running_.release()->deleteLater();
                     if (waiting_) start(*std::exchange(waiting_, std::nullopt));
                     // Last, since the receiver may ask again or destroy this Query.
                     failure ? failed(*failure) : done();
                   });
  // The engine is stopped by its RunControl, and then still has to save.
  stop_ = priority_ == Priority::Engine ? std::stop_source(std::nostopstate) : std::stop_source();
  watcher->setFuture(QtConcurrent::run(priority_ == Priority::Engine ? enginePool() : queryPool(),
                                       failureOf, std::move(task.work), priority_,
                                       stop_.get_token()));
  running_ = std::move(watcher);
}

}  // namespace tidemark::ui

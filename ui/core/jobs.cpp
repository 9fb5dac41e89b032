#include "ui/core/jobs.h"

#include <atomic>

#include "engine/base/error.h"
#include "engine/base/mutex.h"
#include "ui/core/cell.h"

namespace tidemark::ui {

struct Job::Shared {
  std::atomic<bool> cancelled = false;
  std::atomic<double> done = 0;
  Mutex mutex;
  std::string stage ABSL_GUARDED_BY(mutex);
};

Job::Job(QString title, QObject* parent)
    : QObject(parent), title_(std::move(title)), shared_(std::make_shared<Shared>()) {}

Job::~Job() {
  cancel();
}

QString Job::stage() const {
  const MutexLock lock(shared_->mutex);
  return qt(shared_->stage);
}

double Job::done() const {
  return shared_->done;
}

bool Job::cancelled() const {
  return shared_->cancelled;
}

void Job::cancel() {
  shared_->cancelled = true;
}

void Job::abandon() {
  cancel();
  query_.cancel();
  deleteLater();
}

Progress Job::reporter() const {
  return [shared = shared_](std::string_view stage, double done) {
    if (shared->cancelled) throw Cancelled();
    shared->done = done;
    const MutexLock lock(shared->mutex);
    shared->stage = stage;
  };
}

Jobs& Jobs::of(Session& session) {
  auto* jobs = session.findChild<Jobs*>(QString(), Qt::FindDirectChildrenOnly);
  return jobs != nullptr ? *jobs : *new Jobs(&session);
}

}  // namespace tidemark::ui

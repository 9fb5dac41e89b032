#pragma once

#include <QPointer>
#include <memory>
#include <vector>

#include "ui/core/session.h"

namespace tidemark::ui {

// Long work on another thread, which says how far it is and can be cancelled. It deletes itself
// when it ends, so hold it in a QPointer.
class Job : public QObject {
  Q_OBJECT

 public:
  ~Job() override;

  [[nodiscard]] const QString& title() const { return title_; }
  [[nodiscard]] QString stage() const;
  [[nodiscard]] double done() const;
  [[nodiscard]] bool cancelled() const;

  // The job fails with "Cancelled", unless it is too far along to stop.
  void cancel();
  // Cancels it and drops its answer, for one that a newer job replaces.
  void abandon();

 private:
  friend class Jobs;
  struct Shared;

  Job(QString title, QObject* parent);
  [[nodiscard]] Progress reporter() const;

  QString title_;
  std::shared_ptr<Shared> shared_;
  Query query_;
};

// The jobs of a session. They go on whichever page is in sight, and end with the session.
class Jobs : public QObject {
  Q_OBJECT

 public:
  [[nodiscard]] static Jobs& of(Session& session);

  // As Query::run, but `work` takes a Progress. Nothing is called once `receiver` is gone.
  template <class Work, class Done>
  Job* start(const QString& title, QObject* receiver, Work work, Done done, Query::Failed failed) {
    auto* job = new Job(title, this);
    const QPointer<QObject> alive(receiver);
    job->query_.run([work = std::move(work), progress = job->reporter()] { return work(progress); },
                    [job, alive, done = std::move(done)](auto&& answer) {
                      job->deleteLater();
                      if (alive) done(std::forward<decltype(answer)>(answer));
                    },
                    [job, alive, failed = std::move(failed)](const QString& message) {
                      job->deleteLater();
                      if (alive) failed(message);
                    });
    Q_EMIT started(job);
    return job;
  }

 Q_SIGNALS:
  void started(tidemark::ui::Job* job);

 private:
  using QObject::QObject;
};

}  // namespace tidemark::ui

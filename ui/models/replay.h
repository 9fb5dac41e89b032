#pragma once

#include <QObject>
#include <QTimer>
#include <memory>

#include "engine/runtime/run.h"
#include "ui/models/session.h"

namespace tidemark::ui {

// The embedded engine, reading a recording on a thread of its own. Destroying a Replay stops the
// engine without waiting for it; Query::waitForAll() does that. Window thread only.
class Replay : public QObject {
  Q_OBJECT

 public:
  enum class State : std::uint8_t { Playing, Paused, Ended, Failed };

  // With no options.store it writes to a scratch store, which lasts as long as its Client.
  // `speed` is RunControl's.
  Replay(RunOptions options, double speed);
  ~Replay() override;

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool running() const { return state_ == State::Playing || state_ == State::Paused; }
  [[nodiscard]] bool usesScratchStore() const { return scratch_; }
  [[nodiscard]] const RunProgress& progress() const { return progress_; }
  [[nodiscard]] const QString& error() const { return error_; }

  void setPaused(bool paused);
  [[nodiscard]] double speed() const;
  void setSpeed(double speed);

 Q_SIGNALS:
  // Once, unless the run fails before it has a store.
  void opened(const tidemark::ui::OpenStore& store);
  // The state, the speed or the progress.
  void changed();
  void noticed(const QString& notice);

 private:
  struct Shared;

  void collect();
  void finish(State state);

  std::shared_ptr<Shared> shared_;
  bool scratch_;
  State state_ = State::Playing;
  RunProgress progress_;
  QString error_;
  QTimer collecting_;
  Query run_;
};

}  // namespace tidemark::ui

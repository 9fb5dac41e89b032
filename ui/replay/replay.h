#pragma once

#include <QObject>
#include <QTimer>
#include <memory>

#include "engine/runtime/run.h"
#include "ui/core/session.h"

namespace tidemark::ui {

struct ReplayPlan {
  // With no store it writes to a scratch store, which lasts as long as its Client, and never to
  // Kafka.
  RunOptions options;
  double speed = 0;  // RunControl's
  bool paused = false;
  std::optional<Time> startAt;
  std::optional<TimeRange> span;     // of the arrivals, if it is known
  std::vector<Time> stops;           // worth a pause, in order
  std::shared_ptr<const void> keep;  // what the input needs to go on existing
};

// The embedded engine, reading its input on a thread of its own. The engine cannot run backwards,
// so going back starts it again on a new scratch store, and hurries to that time. Destroying a
// Replay stops the engine without waiting for it; Query::waitForAll() does that. Window thread
// only.
class Replay : public QObject {
  Q_OBJECT

 public:
  enum class State : std::uint8_t { Playing, Paused, Ended, Failed };

  explicit Replay(ReplayPlan plan);
  ~Replay() override;

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool running() const { return state_ == State::Playing || state_ == State::Paused; }
  [[nodiscard]] bool usesScratchStore() const { return plan_.options.trial; }
  // Whether it reads a topic, which is followed and not played. Known once it has opened.
  [[nodiscard]] bool isLive() const { return live_; }
  [[nodiscard]] const RunProgress& progress() const { return progress_; }
  [[nodiscard]] const QString& error() const { return error_; }

  // Whether it failed because its topic was deleted and made again.
  [[nodiscard]] bool failedWith(ErrorCode code) const;

  void setPaused(bool paused);
  [[nodiscard]] double speed() const { return plan_.speed; }
  void setSpeed(double speed);
  [[nodiscard]] const std::vector<Time>& stops() const { return plan_.stops; }
  [[nodiscard]] bool pausesAtStops() const { return pausesAtStops_; }
  void setPausesAtStops(bool pauses);

  // Where it is on the clock or, while it is seeking, where it is going. None before any record.
  [[nodiscard]] std::optional<Time> position() const;
  [[nodiscard]] bool seeking() const { return target_.has_value(); }
  // From the first arrival to the last. Until spanIsKnown(), its end is estimated.
  [[nodiscard]] std::optional<TimeRange> span() const;
  [[nodiscard]] bool spanIsKnown() const { return plan_.span.has_value(); }

  // Only a scratch store can be thrown away, and only a file can be read again.
  [[nodiscard]] bool canGoBack() const { return usesScratchStore() && rereadable_; }
  // Going back drops the decisions that were made. It stays playing or paused, as it was.
  void goTo(Time time);
  // The nearest stop or, if there is none that way, multiple of `stride`.
  [[nodiscard]] Time stepAhead(Duration stride) const;
  [[nodiscard]] Time stepBehind(Duration stride) const;

 Q_SIGNALS:
  // Each time that it starts, unless the run fails before it has a store.
  void opened(const tidemark::ui::OpenStore& store);
  // Anything that the members above tell.
  void changed();
  void noticed(const QString& notice);

 private:
  struct Shared;

  void start();
  void steer();
  void collect();
  void finish(State state);

  ReplayPlan plan_;
  std::shared_ptr<Shared> shared_;
  State state_;
  bool pausesAtStops_ = true;
  bool live_ = false;
  bool rereadable_ = false;
  std::optional<Time> target_;
  RunProgress progress_;
  QString error_;
  QTimer collecting_;
  Query run_{Query::Priority::Engine};
};

}  // namespace tidemark::ui

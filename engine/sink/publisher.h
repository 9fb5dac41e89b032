#pragma once

#include <condition_variable>
#include <memory>
#include <thread>

#include "engine/base/mutex.h"
#include "engine/domain/decision.h"
#include "engine/domain/entry.h"
#include "engine/sink/output.h"

namespace tidemark {

// Something that the operator is told, and that is audited if it has an action.
struct SinkNote {
  std::optional<Action> action;
  std::string text;
};

// Keeps one output up with a store, on a thread of its own. The rules for generations, take-overs,
// retries and health are here, so they are the same for every kind of output.
class Publisher final : private Publishing {
 public:
  struct State {
    SinkPosition position;
    std::vector<SinkNote> notes;  // up to that position, since the last takeState()
    bool isOwn = false;           // an inspection has found that the store may write to it
    std::string takenBecause;     // one has found that it may not, and the publisher has ended
    std::optional<Time> downSince;
    std::string problem;
    bool isDrained = false;  // since finish(), it has published everything or has failed
  };

  // `stored` is where the store's report keeps this output's position.
  Publisher(std::unique_ptr<Output> output, SinkPosition SinkReport::* stored)
      : output_(std::move(output)), stored_(stored) {}

  // It inspects the output at once, and publishes only while it is allowed to. It writes under a
  // generation only once the store's report has that, so the caller must go on committing.
  void start(ReaderPool& store, SinkPosition position, bool takesOver);
  void allow(bool allowed) { isAllowed_ = allowed; }
  // No more rows will come. With `inputEnded`, the store has all the results that it will make.
  void finish(bool inputEnded);

  [[nodiscard]] State state() const;
  [[nodiscard]] State takeState();
  // Of a revision or an entry, whichever it publishes.
  [[nodiscard]] std::int64_t lastId(Database& db) const;

 private:
  using Steady = std::chrono::steady_clock;

  // What one commit of the store has.
  struct Snapshot {
    std::int64_t commit = -1;
    std::int64_t lastId = 0;
    std::vector<std::string> metrics;
    Generation storedGeneration = 0;
    Time cutoff;
    TimeRange results;    // the starts of windows from its first result to its last
    Time completeBefore;  // a window that starts earlier has had its first revisions
  };

  ReaderPool& store() override { return *store_; }
  void noteProgress() override;
  void noteSilence(absl::FunctionRef<std::string()> explain) override;
  void noteSkipped(const std::string& what, const std::string& because) override;

  void run();
  // False if there was nothing to do.
  bool step();
  void readSnapshot();
  void inspect();
  void startGeneration(Generation highest);
  void tidy(bool inputEnded);
  void sharePosition();
  void noteWorking();
  void noteProblem(std::string problem);
  void pause(Duration duration);

  const std::unique_ptr<Output> output_;
  SinkPosition SinkReport::* const stored_;
  ReaderPool* store_ = nullptr;
  std::atomic<bool> isAllowed_ = false;
  std::atomic<bool> inputEnded_ = false;
  std::atomic<bool> isFinishing_ = false;

  // Used only on its thread.
  std::stop_token stop_;
  SinkPosition position_;
  std::vector<SinkNote> notes_;
  Snapshot snapshot_;
  bool takesOver_ = false;
  bool wasInspected_ = false;
  bool isTaken_ = false;
  std::int64_t tidiedCommit_ = -1;
  Steady::time_point inspectAt_;
  Steady::time_point lastProgress_;

  mutable Mutex mutex_;
  std::condition_variable_any woken_;
  State state_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace tidemark

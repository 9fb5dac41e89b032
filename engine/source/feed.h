#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <thread>

#include "engine/base/mutex.h"
#include "engine/domain/batch.h"
#include "engine/format/schema/schema_resolver.h"
#include "engine/source/segment.h"
#include "engine/source/source.h"

namespace tidemark {

// The id of the next source that the store gets.
[[nodiscard]] SourceId newSourceId(const SourceContext& context);

// A Source that is filled from a thread of its own, through a short queue.
class Feed final : public Source {
 public:
  // The input ends when `produce` returns, or fails with what it throws.
  Feed(SourceContext context, std::function<void(Feed&)> produce);
  ~Feed() override;
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;

  std::optional<Delivery> next(Duration timeout) override;
  bool ended() const override;
  void done(Delivery delivery) override;
  void usePipeline(std::shared_ptr<const VersionedPipeline> pipeline) override;
  SourceProgress progress() const override;
  std::vector<std::string> takeNotices() override;

  // For the producer, on any of its threads.
  [[nodiscard]] const SourceContext& context() const { return context_; }
  [[nodiscard]] const StopFlag& stop() const { return stop_; }
  [[nodiscard]] std::shared_ptr<const VersionedPipeline> pipeline() const;
  // For one more source. Only the producer's own thread may call it.
  [[nodiscard]] SourceId takeSourceId() { return nextSource_++; }
  // With no records. It may have the memory and the bytes of one that was given back.
  [[nodiscard]] std::unique_ptr<Batch> newBatch();
  // Once a batch is decoded, and before it is delivered.
  void prepare(Batch& batch) const;
  // Before the batches of a file. Those of a stream have no position to go back to.
  void announce(SourceId id, const Segment& segment);
  // Waits for room. `done` is the share of the input read by then, if no segment tells it.
  // Records that come with no position get that of their segment.
  void deliver(Delivery delivery, std::optional<double> done = std::nullopt);
  void deliver(SourceUpdate update);
  // It is delivered before the next batch, if one comes.
  void deliverFirst(SourceUpdate update) { first_ = std::move(update); }
  void show(SourceProgress progress);
  void tell(std::string notice);
  // Makes the resolver wait for its registry, and say so here, on the producer's threads.
  void waitForRegistryOf(SchemaResolver& resolver);

 private:
  void run(const std::function<void(Feed&)>& produce);

  const SourceContext context_;
  StopFlag stop_ = false;
  SourceId nextSource_ = newSourceId(context_);
  std::optional<SourceUpdate> first_;

  mutable Mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const VersionedPipeline> pipeline_ ABSL_GUARDED_BY(mutex_);
  std::map<SourceId, Segment> segments_ ABSL_GUARDED_BY(mutex_);
  std::deque<std::pair<Delivery, std::optional<double>>> queue_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::unique_ptr<Batch>> spare_ ABSL_GUARDED_BY(mutex_);
  SourceProgress progress_ ABSL_GUARDED_BY(mutex_){.stage = "Reading"};
  std::string registryProblem_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::string> notices_ ABSL_GUARDED_BY(mutex_);
  bool finished_ ABSL_GUARDED_BY(mutex_) = false;
  std::exception_ptr failure_ ABSL_GUARDED_BY(mutex_);

  std::jthread producer_;
};

}  // namespace tidemark

#include "engine/source/feed.h"

#include <utility>

namespace tidemark {
namespace {

// Enough to keep the workers going while the engine commits.
// Workers go on filling the queue while the engine waits for the disk. Batches of small records
// take less memory, so it may hold more of those.
constexpr std::size_t kQueuedBatches = 24;
constexpr std::size_t kQueuedSmallBatches = 48;
constexpr std::size_t kSmallBatchBytes = std::size_t{512} << 10;
constexpr std::size_t kLargestSpare = std::size_t{2} << 20;

}  // namespace

SourceId newSourceId(const SourceContext& context) {
  return context.stored.empty() ? 1 : context.stored.back().info.id + 1;
}

Feed::Feed(SourceContext context, std::function<void(Feed&)> produce)
    : context_(std::move(context)),
      pipeline_(context_.pipeline),
      producer_(&Feed::run, this, std::move(produce)) {}

Feed::~Feed() {
  const MutexLock lock(mutex_);
  stop_ = true;
  changed_.notify_all();
}

std::optional<Delivery> Feed::next(Duration timeout) {
  MutexLock lock(mutex_);
  changed_.wait_for(lock, timeout, [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return !queue_.empty() || finished_;
  });
  if (queue_.empty()) {
    if (failure_) std::rethrow_exception(failure_);
    return std::nullopt;
  }
  auto [delivery, done] = std::move(queue_.front());
  queue_.pop_front();
  changed_.notify_all();
  if (delivery.positionAfter) progress_ = {"Reading", done};
  return std::move(delivery);
}

bool Feed::ended() const {
  const MutexLock lock(mutex_);
  return finished_ && queue_.empty() && !failure_;
}

void Feed::done(Delivery delivery) {
  std::unique_ptr<Batch>& batch = delivery.batch;
  if (batch->bytes.capacity() > kLargestSpare) return;
  const MutexLock lock(mutex_);
  if (spare_.size() < kQueuedBatches) spare_.push_back(std::move(batch));
}

std::unique_ptr<Batch> Feed::newBatch() {
  auto batch = std::make_unique<Batch>();
  MutexLock lock(mutex_);
  if (spare_.empty()) return batch;
  const std::unique_ptr<Batch> used = std::move(spare_.back());
  spare_.pop_back();
  lock.unlock();
  used->raw.clear();
  used->records.clear();
  batch->bytes = std::move(used->bytes);
  batch->raw = std::move(used->raw);
  batch->records = std::move(used->records);
  return batch;
}

void Feed::usePipeline(std::shared_ptr<const VersionedPipeline> pipeline) {
  const MutexLock lock(mutex_);
  pipeline_ = std::move(pipeline);
}

SourceProgress Feed::progress() const {
  const MutexLock lock(mutex_);
  SourceProgress progress = progress_;
  progress.caughtUp &= queue_.empty() && registryProblem_.empty();
  progress.registryProblem = registryProblem_;
  return progress;
}

std::vector<std::string> Feed::takeNotices() {
  const MutexLock lock(mutex_);
  return std::exchange(notices_, {});
}

std::shared_ptr<const VersionedPipeline> Feed::pipeline() const {
  const MutexLock lock(mutex_);
  return pipeline_;
}

void Feed::prepare(Batch& batch) const {
  if (context_.makesJournalBlocks && !batch.raw.empty())
    batch.block = JournalBlock::of(batch.raw, batch.records);
}

void Feed::announce(SourceId id, const Segment& segment) {
  const MutexLock lock(mutex_);
  segments_[id] = segment;
}

void Feed::deliver(SourceUpdate update) {
  deliver(Delivery{.batch = std::make_unique<Batch>(), .events = {std::move(update)}});
}

void Feed::deliver(Delivery delivery, std::optional<double> done) {
  if (first_) deliver(*std::exchange(first_, std::nullopt));
  const std::size_t room =
      delivery.batch->bytes.size() < kSmallBatchBytes ? kQueuedSmallBatches : kQueuedBatches;
  MutexLock lock(mutex_);
  changed_.wait(
      lock, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return queue_.size() < room || stop_; });
  throwIfStopped(stop_);
  const Batch& batch = *delivery.batch;
  if (!delivery.positionAfter && !batch.raw.empty()) {
    const auto found = segments_.find(batch.source->id);
    const std::optional<Segment> segment =
        found == segments_.end() ? std::nullopt : std::optional(found->second);
    delivery.positionAfter = [segment, &batch](std::size_t count) {
      return segment ? segment->positionAfter(batch, count) : "";
    };
    if (segment)
      done = static_cast<double>(batch.firstIndex + std::ssize(batch.raw)) /
             static_cast<double>(segment->records);
  }
  queue_.emplace_back(std::move(delivery), done);
  changed_.notify_all();
}

void Feed::show(SourceProgress progress) {
  const MutexLock lock(mutex_);
  progress_ = std::move(progress);
}

void Feed::tell(std::string notice) {
  const MutexLock lock(mutex_);
  notices_.push_back(std::move(notice));
}

void Feed::waitForRegistryOf(SchemaResolver& resolver) {
  resolver.waitOutOutages([this](const std::string& problem) {
    const MutexLock lock(mutex_);
    registryProblem_ = problem;
    notices_.push_back(describeRegistryWait(problem));
  });
}

void Feed::run(const std::function<void(Feed&)>& produce) {
  std::exception_ptr failure;
  try {
    produce(*this);
  } catch (...) {
    failure = std::current_exception();
  }
  const MutexLock lock(mutex_);
  failure_ = failure;
  finished_ = true;
  changed_.notify_all();
}

}  // namespace tidemark

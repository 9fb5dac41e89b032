#include "engine/source/feed.h"

#include <utility>

namespace tidemark {
namespace {

// Enough to keep the workers going while the engine commits.
constexpr std::size_t kQueuedBatches = 24;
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
  const std::scoped_lock lock(mutex_);
  stop_ = true;
  changed_.notify_all();
}

std::unique_ptr<Batch> Feed::next(Duration patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return !queue_.empty() || finished_; });
  if (queue_.empty()) {
    if (failure_) std::rethrow_exception(failure_);
    return nullptr;
  }
  std::unique_ptr<Batch> batch = std::move(queue_.front().first);
  const std::optional<double> done = queue_.front().second;
  queue_.pop_front();
  changed_.notify_all();
  if (!batch->updates.empty()) return batch;
  progress_ = {"Reading", done};
  if (const auto found = segments_.find(batch->source->id); found != segments_.end()) {
    progress_.done = static_cast<double>(batch->firstIndex + std::ssize(batch->raw)) /
                     static_cast<double>(found->second.records);
  }
  return batch;
}

bool Feed::ended() const {
  const std::scoped_lock lock(mutex_);
  return finished_ && queue_.empty() && !failure_;
}

std::string Feed::positionAfter(const Batch& batch, std::size_t count) const {
  const std::scoped_lock lock(mutex_);
  const auto found = segments_.find(batch.source->id);
  return found == segments_.end() ? "" : found->second.positionAfter(batch, count);
}

void Feed::giveBack(std::unique_ptr<Batch> batch) {
  if (batch->bytes.capacity() > kLargestSpare) return;
  const std::scoped_lock lock(mutex_);
  if (spare_.size() < kQueuedBatches) spare_.push_back(std::move(batch));
}

std::unique_ptr<Batch> Feed::newBatch() {
  auto batch = std::make_unique<Batch>();
  std::unique_lock lock(mutex_);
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
  const std::scoped_lock lock(mutex_);
  pipeline_ = std::move(pipeline);
}

SourceProgress Feed::progress() const {
  const std::scoped_lock lock(mutex_);
  SourceProgress progress = progress_;
  progress.caughtUp &= queue_.empty();
  return progress;
}

std::vector<std::string> Feed::takeNotices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notices_, {});
}

std::shared_ptr<const VersionedPipeline> Feed::pipeline() const {
  const std::scoped_lock lock(mutex_);
  return pipeline_;
}

void Feed::prepare(Batch& batch) const {
  if (context_.prepare) context_.prepare(batch);
}

void Feed::announce(SourceId id, const Segment& segment) {
  const std::scoped_lock lock(mutex_);
  segments_[id] = segment;
}

void Feed::deliver(SourceUpdate update) {
  auto batch = std::make_unique<Batch>();
  batch->source = std::make_shared<SourceInfo>(update.source.info);
  batch->updates.push_back(std::move(update));
  deliver(std::move(batch));
}

void Feed::deliver(std::unique_ptr<Batch> batch, std::optional<double> done) {
  if (first_) deliver(*std::exchange(first_, std::nullopt));
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return queue_.size() < kQueuedBatches || stop_; });
  throwIfStopped(stop_);
  queue_.emplace_back(std::move(batch), done);
  changed_.notify_all();
}

void Feed::show(SourceProgress progress) {
  const std::scoped_lock lock(mutex_);
  progress_ = std::move(progress);
}

void Feed::tell(std::string notice) {
  const std::scoped_lock lock(mutex_);
  notices_.push_back(std::move(notice));
}

void Feed::run(const std::function<void(Feed&)>& produce) {
  std::exception_ptr failure;
  try {
    produce(*this);
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  failure_ = failure;
  finished_ = true;
  changed_.notify_all();
}

}  // namespace tidemark

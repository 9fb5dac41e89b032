#include "engine/sink/publisher.h"

#include <algorithm>

#include "engine/clock/wall_clock.h"

namespace tidemark {
namespace {

constexpr Duration kLookForRowsEvery(50);
constexpr Duration kRetryAfter = std::chrono::seconds(2);
constexpr Duration kDownAfter = std::chrono::seconds(5);

}  // namespace

Publisher::Publisher(Cluster cluster, std::string topic)
    : cluster_(std::move(cluster)),
      topic_(std::move(topic)),
      producer_(std::in_place, cluster_, topic_) {}

void Publisher::start(std::int64_t published, Reader read) {
  const MutexLock lock(mutex_);
  state_.published = published;
  lastSuccess_ = std::chrono::steady_clock::now();
  thread_ = std::jthread(
      [this, reader = std::move(read)](const std::stop_token& stop) { run(reader, stop); });
}

Publisher::State Publisher::state() const {
  const MutexLock lock(mutex_);
  return state_;
}

Publisher::State Publisher::takeState() {
  const MutexLock lock(mutex_);
  State taken = state_;
  state_.skipped.clear();
  return taken;
}

void Publisher::run(const Reader& read, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      if (!producer_) producer_.emplace(cluster_, topic_, batchBytes_);
      if (messages_.empty()) {
        messages_ = read(state().published);
        deliveries_.assign(messages_.size(), SendOutcome::Unknown);
      }
      if (messages_.empty()) {
        checkIdleConnection();
        pause(kLookForRowsEvery, stop);
      } else {
        publish(stop);
      }
    } catch (const std::exception& error) {
      // A new producer sends again all that was not acknowledged.
      producer_.reset();
      counted_ = 0;
      if (adaptToTooLarge()) continue;
      noteProblem(error.what());
      pause(kRetryAfter, stop);
    }
  }
}

// A topic's limit applies to a batch, and librdkafka does not split one that is refused. So batches
// get smaller until they pass, and only a message that was refused by itself is given up.
bool Publisher::adaptToTooLarge() {
  const std::int64_t refused = std::ranges::count(deliveries_, SendOutcome::TooLarge);
  std::size_t sharedBytes = 0;
  for (std::size_t at = 0; at < deliveries_.size(); ++at) {
    if (deliveries_[at] != SendOutcome::TooLarge) continue;
    deliveries_[at] = SendOutcome::Unknown;
    if (refused == 1 || messages_[at].bytes() >= batchBytes_) {
      skipped_.insert(at);
    } else {
      sharedBytes += messages_[at].bytes();
    }
  }
  if (sharedBytes > 0)
    batchBytes_ = std::max<std::size_t>(std::min(batchBytes_, sharedBytes) / 2, 1);
  return refused > 0;
}

void Publisher::publish(const std::stop_token& stop) {
  for (std::size_t at = 0; at < messages_.size(); ++at) {
    if (deliveries_[at] == SendOutcome::Acknowledged || skipped_.contains(at)) continue;
    while (!producer_->send(messages_[at], &deliveries_[at])) {
      awaitAcknowledgements(stop);
      if (stop.stop_requested()) return;
    }
  }
  awaitAcknowledgements(stop);
  // Partitions answer in any order, so only a whole stretch counts.
  if (!producer_->flush(Duration::zero())) return;
  const MutexLock lock(mutex_);
  for (const std::size_t at : std::exchange(skipped_, {})) {
    state_.skipped.push_back(
        {state_.published + static_cast<std::int64_t>(at) + 1, messages_[at].bytes()});
  }
  state_.published += std::ssize(std::exchange(messages_, {}));
}

void Publisher::awaitAcknowledgements(const std::stop_token& stop) {
  const auto began = std::chrono::steady_clock::now();
  for (bool done = false; !done && !stop.stop_requested();) {
    done = producer_->flush(kLookForRowsEvery);
    if (std::exchange(counted_, producer_->acknowledged()) != producer_->acknowledged()) {
      noteSuccess();
    } else if (std::chrono::steady_clock::now() - std::max(began, lastSuccess_) > kDownAfter) {
      noteProblem(producer_->explainSilence());
    }
  }
}

// So that health knows of an outage before there is something to send.
void Publisher::checkIdleConnection() {
  if (std::chrono::steady_clock::now() - lastSuccess_ < kDownAfter) return;
  producer_->ping();
  noteSuccess();
}

void Publisher::noteSuccess() {
  lastSuccess_ = std::chrono::steady_clock::now();
  const MutexLock lock(mutex_);
  state_.downSince.reset();
  state_.problem.clear();
}

void Publisher::noteProblem(std::string problem) {
  const MutexLock lock(mutex_);
  if (!state_.downSince) state_.downSince = wallClockNow();
  state_.problem = std::move(problem);
}

void Publisher::pause(Duration duration, const std::stop_token& stop) {
  MutexLock lock(mutex_);
  never_.wait_for(lock, stop, duration, [] { return false; });
}

}  // namespace tidemark

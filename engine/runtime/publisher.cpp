#include "engine/runtime/publisher.h"

#include "engine/clock/wall_clock.h"
#include "engine/model/error.h"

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
  state_.published = published;
  lastSuccess_ = std::chrono::steady_clock::now();
  thread_ = std::jthread(
      [this, reader = std::move(read)](const std::stop_token& stop) { run(reader, stop); });
}

Publisher::State Publisher::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void Publisher::run(const Reader& read, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      if (!producer_) producer_.emplace(cluster_, topic_);
      const std::vector<Message> messages = read(state().published);
      if (messages.empty()) {
        checkIdleConnection();
        pause(kLookForRowsEvery, stop);
      } else {
        publish(messages, stop);
      }
    } catch (const std::exception& error) {
      // A new producer sends again all that was not acknowledged.
      noteProblem(error.what());
      producer_.reset();
      counted_ = 0;
      pause(kRetryAfter, stop);
    }
  }
}

void Publisher::publish(const std::vector<Message>& messages, const std::stop_token& stop) {
  for (const Message& message : messages) {
    while (!producer_->send(message)) {
      awaitAcknowledgements(stop);
      if (stop.stop_requested()) return;
    }
  }
  const std::int64_t sent = std::ssize(messages);
  awaitAcknowledgements(stop);
  // Partitions answer in any order, so only a whole stretch counts.
  if (!producer_->flush(Duration::zero())) return;
  const std::scoped_lock lock(mutex_);
  state_.published += sent;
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
  const std::scoped_lock lock(mutex_);
  state_.downSince.reset();
  state_.problem.clear();
}

void Publisher::noteProblem(std::string problem) {
  const std::scoped_lock lock(mutex_);
  if (!state_.downSince) state_.downSince = wallClockNow();
  state_.problem = std::move(problem);
}

void Publisher::pause(Duration duration, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  never_.wait_for(lock, stop, duration, [] { return false; });
}

}  // namespace tidemark

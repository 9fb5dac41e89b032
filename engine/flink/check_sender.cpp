#include "engine/flink/check_sender.h"

#include "engine/base/error.h"
#include "engine/flink/message_text.h"

namespace tidemark {

CheckSender::CheckSender(Cluster cluster, std::string topic, JobOutbox outbox)
    : cluster_(std::move(cluster)),
      topic_(std::move(topic)),
      outbox_(std::move(outbox)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::string CheckSender::problem() const {
  const MutexLock lock(mutex_);
  return problem_;
}

void CheckSender::setProblem(std::string problem) {
  const MutexLock lock(mutex_);
  problem_ = std::move(problem);
}

void CheckSender::run(const std::stop_token& stop) {
  constexpr Duration kLookEvery(300);
  while (!stop.stop_requested()) {
    try {
      sendWhatIsNew(stop);
      setProblem({});
    } catch (const Error& error) {
      setProblem(error.what());
      producer_.reset();
    }
    MutexLock lock(mutex_);
    stopped_.wait_for(lock, stop, kLookEvery, [] { return false; });
  }
}

void CheckSender::sendWhatIsNew(const std::stop_token& stop) {
  while (true) {
    if (inHand_.empty()) inHand_ = outbox_.takeChecks();
    std::vector<std::string> pipelines = outbox_.pipelines();
    if (inHand_.empty() && pipelines == pipelinesSent_) return;
    if (!producer_) producer_.emplace(cluster_, topic_);
    for (const IdCheck& check : inHand_) send(JobMessageText::format(check), stop);
    // Last, so that a job which is being submitted need read only the end of the topic.
    send(JobMessageText::formatPipelines(pipelines), stop);
    flush(stop);
    inHand_.clear();
    pipelinesSent_ = std::move(pipelines);
  }
}

// To one partition, so that of two entries with one id the job takes the first for the new one.
void CheckSender::send(std::string text, const std::stop_token& stop) {
  const Message message{.value = std::move(text), .partition = 0};
  while (!producer_->send(message)) flush(stop);
}

void CheckSender::flush(const std::stop_token& stop) {
  constexpr int kQuietAttempts = 25;
  for (int attempt = 0; !producer_->flush(Duration(200)); ++attempt) {
    if (stop.stop_requested()) throw Cancelled();
    if (attempt == kQuietAttempts) setProblem(producer_->explainSilence());
  }
}

}  // namespace tidemark

#include "engine/server/answer_stream.h"

#include "engine/base/cancellation.h"
#include "engine/remote/calls.h"

namespace tidemark {
namespace {

constexpr std::size_t kWorthSending = std::size_t{64} << 10;
constexpr std::size_t kMostUnsent = 4 * kWorthSending;
constexpr std::chrono::milliseconds kLongestPause{200};

unsigned httpStatusOf(ErrorCode code) {
  switch (code) {
    case ErrorCode::Usage: return 400;
    case ErrorCode::NotSignedIn: return 401;
    case ErrorCode::Forbidden: return 403;
    case ErrorCode::NotFound: return 404;
    case ErrorCode::Refused: return 409;
    case ErrorCode::Busy: return 429;
    case ErrorCode::Internal: return 500;
    default: return 503;
  }
}

}  // namespace

HttpReply replyOfFailure(ErrorCode code, const std::string& message) {
  return {httpStatusOf(code), "application/json",
          wireLine("error", Failure{std::string(nameOf(code)), message})};
}

HttpReply AnswerStream::reply(const HttpCall& call, bool hasRows, Work work,
                              std::function<void(ErrorCode, const std::string&)> failed) {
  const auto stream = std::make_shared<AnswerStream>();
  stream->tellsProgress_ = call.accept.find(kLinesType) != std::string::npos;
  stream->thread_ = std::jthread([&self = *stream, work = std::move(work),
                                  failed = std::move(failed)](const std::stop_token& stop) {
    const CancellationScope scope(self.stop_ = stop);
    try {
      self.finish(work(self), 200);
    } catch (const std::exception& error) {
      const auto* ours = dynamic_cast<const Error*>(&error);
      const ErrorCode code = ours != nullptr ? ours->code() : ErrorCode::Internal;
      failed(code, error.what());
      const HttpReply failure = replyOfFailure(code, error.what());
      self.finish(failure.body, failure.status);
    }
  });
  HttpReply reply{.body = stream->take(call.isAbandoned)};
  const std::scoped_lock lock(stream->mutex_);
  const bool isWhole = stream->status_ && stream->lines_.empty();
  // Once a line has gone out, a failure can only be the last line.
  if (isWhole && !stream->hadRows_) reply.status = *stream->status_;
  reply.type = reply.status == 200 && (hasRows || !isWhole) ? kLinesType : "application/json";
  if (!isWhole) reply.more = [stream, gone = call.isAbandoned] { return stream->take(gone); };
  return reply;
}

void AnswerStream::addRow(const std::string& line) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait(lock, stop_, [this] { return lines_.size() < kMostUnsent; }))
    throw Cancelled();
  lines_ += line;
  hadRows_ = true;
  if (lines_.size() >= kWorthSending) changed_.notify_all();
}

void AnswerStream::report(std::string_view stage, double done) {
  if (stop_.stop_requested()) throw Cancelled();
  const std::scoped_lock lock(mutex_);
  progress_ = {std::string(stage), done};
}

void AnswerStream::finish(const std::string& line, unsigned status) {
  const std::scoped_lock lock(mutex_);
  lines_ += line;
  status_ = status;
  changed_.notify_all();
}

std::string AnswerStream::take(const std::function<bool()>& isAbandoned) {
  std::unique_lock lock(mutex_);
  do {
    const bool isReady = changed_.wait_for(
        lock, kLongestPause, [this] { return status_ || lines_.size() >= kWorthSending; });
    if (!isReady && isAbandoned()) return {};
    if (!status_ && tellsProgress_) lines_ += wireLine("progress", progress_);
  } while (lines_.empty() && !status_);
  changed_.notify_all();
  return std::exchange(lines_, {});
}

}  // namespace tidemark

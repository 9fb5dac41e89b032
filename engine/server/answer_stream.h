#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "engine/remote/wire_types.h"
#include "engine/server/http_server.h"

namespace tidemark {

[[nodiscard]] HttpReply replyOfFailure(ErrorCode code, const std::string& message);

// Runs one call on a thread of its own, and passes its lines on to the connection's thread, which
// is so free to notice that the client has gone. Destroying it cancels the call.
class AnswerStream {
 public:
  // Returns the result's line.
  using Work = std::function<std::string(AnswerStream&)>;

  // `failed` is told on the call's thread what that threw.
  [[nodiscard]] static HttpReply reply(const HttpCall& call, bool hasRows, Work work,
                                       std::function<void(ErrorCode, const std::string&)> failed);

  // These two are for the work, and throw Cancelled. A row waits while the client is behind.
  void addRow(const std::string& line);
  void report(std::string_view stage, double done);

 private:
  void finish(const std::string& line, unsigned status);
  // Waits for some lines. Empty once all are taken, or if the client has gone.
  [[nodiscard]] std::string take(const std::function<bool()>& isAbandoned);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string lines_;
  ProgressNote progress_;
  bool tellsProgress_ = false;
  bool hadRows_ = false;
  std::optional<unsigned> status_;  // once the work has ended
  std::stop_token stop_;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace tidemark

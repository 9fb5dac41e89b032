#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "app/cli/command.h"
#include "engine/runtime/run.h"

// Standard error, which is for people, and the signals that they send.

namespace tidemark {

// A paragraph. It is left for the terminal to wrap, so that a command in it can be pasted.
void say(std::string_view text);

// "tidemark results", with --store if it is not the default, ready to be pasted into a shell.
[[nodiscard]] std::string commandLine(const Invocation& invocation, std::string_view words);

// From now on SIGINT, SIGTERM and SIGHUP set `flag`, which must be static, and do not end the
// process.
void flagInterrupts(std::atomic<bool>& flag);

// One line that is redrawn in place, and only on a terminal.
class ProgressBar {
 public:
  ProgressBar() = default;
  ~ProgressBar() { clear(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(std::string_view stage, std::optional<double> done, std::string_view note = {});
  void clear();

 private:
  std::chrono::steady_clock::time_point drawnAt_ = std::chrono::steady_clock::now();
  bool visible_ = false;
};

// Shows progress on the bar, which must outlive it, and says notices.
[[nodiscard]] RunObserver observerOn(ProgressBar& bar);

// For a long job: it shows a bar for as long as a copy of it lives, and Ctrl-C cancels the job.
[[nodiscard]] Progress cancellableProgress();

}  // namespace tidemark

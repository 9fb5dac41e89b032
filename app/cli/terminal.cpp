#include "app/cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <functional>
#include <iostream>
#include <memory>

#include "engine/base/error.h"
#include "engine/base/log.h"
#include "engine/base/text.h"

namespace tidemark {
namespace {

std::atomic<std::atomic<bool>*> interruptFlag = nullptr;

// None if standard error is not a terminal.
std::optional<std::size_t> terminalWidth() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col == 0 ? 80 : size.ws_col;
}

void handleInterrupts(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
  // Under nohup a hangup is ignored, and must stay so.
  if (std::signal(SIGHUP, handler) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

// While it lives, an interrupt cancels the job. Afterwards one ends a long listing as usual.
class CancellableJob {
 public:
  CancellableJob() { flagInterrupts(cancelled); }
  ~CancellableJob() { handleInterrupts(SIG_DFL); }
  CancellableJob(const CancellableJob&) = delete;
  CancellableJob& operator=(const CancellableJob&) = delete;

  void report(std::string_view stage, double done) {
    if (cancelled) throw Cancelled();
    bar_.show(stage, done, "Ctrl-C cancels");
  }

 private:
  static inline std::atomic<bool> cancelled = false;
  ProgressBar bar_;
};

}  // namespace

void say(std::string_view text) {
  std::cout.flush();
  std::cerr << text << '\n';
}

std::string commandLine(const Invocation& invocation, std::string_view words) {
  std::string line = fmt::format("tidemark {}", words);
  if (invocation.store != Invocation().store) line += " --store " + asShellWord(invocation.store);
  return line;
}

void flagInterrupts(std::atomic<bool>& flag) {
  interruptFlag = &flag;
  handleInterrupts([](int) { interruptFlag.load()->store(true); });
}

void ProgressBar::show(std::string_view stage, std::optional<double> done, std::string_view note) {
  constexpr int kCells = 24;
  const auto now = std::chrono::steady_clock::now();
  if (now - drawnAt_ < std::chrono::milliseconds(100)) return;
  drawnAt_ = now;
  const std::optional<std::size_t> width = terminalWidth();
  if (!width) return;
  std::string line(stage);
  if (done) {
    const double share = std::clamp(*done, 0.0, 1.0);
    line += "  ";
    for (int cell = 1; cell <= kCells; ++cell) line += cell <= share * kCells ? "█" : "░";
    line += fmt::format(" {:3}%", static_cast<int>(share * 100));
  }
  // A line that wrapped could not be drawn over.
  std::cerr << fmt::format("\r{}\x1b[K", printable(fmt::format("{}  {}", line, note), *width - 1));
  visible_ = true;
}

void ProgressBar::clear() {
  if (visible_) std::cerr << "\r\x1b[K";
  visible_ = false;
}

RunObserver observerOn(ProgressBar& bar) {
  const auto tell = [&bar](const std::string& notice) {
    bar.clear();
    isLogged(LogLevel::Info) ? writeLogLine(LogLevel::Info, notice) : say(notice);
  };
  return {.progress =
              [&bar](const RunProgress& now) {
                bar.show(now.stage, now.done,
                         now.records > 0 ? countOf(now.records, "record") : "");
              },
          .notice = tell,
          .connection = tell};
}

Progress cancellableProgress() {
  return std::bind_front(&CancellableJob::report, std::make_shared<CancellableJob>());
}

}  // namespace tidemark

#include "engine/base/worker_pool.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/base/mutex.h"

namespace tidemark {
namespace {

constexpr int kMostWorkers = 8;

// The engine's thread sets the pace, so it goes first, and workers catch up while it waits for the
// disk. On Linux this concerns the calling thread alone.
void giveWayToEngine() {
  static thread_local bool gaveWay = false;
  if (!std::exchange(gaveWay, true)) std::ignore = nice(5);
}

class WorkerPool {
 public:
  explicit WorkerPool(const WorkerSteps& steps) : steps_(steps) {}

  void run(std::size_t worker) {
    giveWayToEngine();
    while (true) {
      std::uint64_t turn = 0;
      std::exception_ptr failure;
      try {
        if (!take(worker, turn)) return;
        steps_.work(worker);
      } catch (...) {
        failure = std::current_exception();
      }
      finish(worker, turn, failure);
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool take(std::size_t worker, std::uint64_t& turn) {
    const MutexLock lock(taking_);
    if (exhausted_ || failed_) return false;
    turn = taken_++;
    exhausted_ = true;  // and stays so if the step throws
    exhausted_ = !steps_.take(worker);
    return !exhausted_;
  }

  void finish(std::size_t worker, std::uint64_t turn, const std::exception_ptr& failure) {
    MutexLock lock(finishing_);
    turnChanged_.wait(
        lock, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(finishing_) { return finished_ == turn; });
    if (!failure_) failure_ = failure;
    try {
      if (!failure_) steps_.finish(worker);
    } catch (...) {
      failure_ = std::current_exception();
    }
    failed_ = failure_ != nullptr;
    ++finished_;
    turnChanged_.notify_all();
  }

  const WorkerSteps& steps_;
  std::atomic<bool> failed_ = false;

  Mutex taking_;
  std::uint64_t taken_ ABSL_GUARDED_BY(taking_) = 0;
  bool exhausted_ ABSL_GUARDED_BY(taking_) = false;

  Mutex finishing_;
  std::condition_variable turnChanged_;
  std::uint64_t finished_ ABSL_GUARDED_BY(finishing_) = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::size_t workerCount() {
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) return kMostWorkers;
  return std::clamp(CPU_COUNT(&cores), 1, kMostWorkers);
}

void runWorkers(std::size_t workers, const WorkerSteps& steps) {
  WorkerPool pool(steps);
  std::vector<std::jthread> threads;
  threads.reserve(workers);
  for (std::size_t worker = 1; worker < workers; ++worker) {
    try {
      threads.emplace_back([&pool, worker] { pool.run(worker); });
    } catch (const std::system_error&) {
      break;  // Fewer threads give the same results.
    }
  }
  pool.run(0);
  threads.clear();
  pool.rethrow();
}

}  // namespace tidemark

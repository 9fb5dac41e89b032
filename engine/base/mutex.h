#pragma once

#include <absl/base/thread_annotations.h>

#include <mutex>

namespace tidemark {

// std::mutex and std::unique_lock, with the annotations that let Clang check ABSL_GUARDED_BY.
// Abseil's own mutex has them, but ThreadSanitizer cannot see into the system's build of it.
class ABSL_LOCKABLE Mutex : public std::mutex {};

class ABSL_SCOPED_LOCKABLE MutexLock : public std::unique_lock<std::mutex> {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : unique_lock(mutex) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() = default;
  MutexLock(const MutexLock&) = delete;
  MutexLock& operator=(const MutexLock&) = delete;
};

}  // namespace tidemark

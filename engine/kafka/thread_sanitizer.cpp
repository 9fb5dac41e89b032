// librdkafka uses C11 threads. ThreadSanitizer sees only POSIX ones, and crashes in a thread that
// it has not seen start. So under it, the first are put in terms of the second, as glibc does.

#ifdef __SANITIZE_THREAD__

#include <pthread.h>
#include <threads.h>

#include <cerrno>
#include <cstdint>
#include <memory>

namespace {

int threadResult(int error) {
  if (error == ETIMEDOUT) return thrd_timedout;
  return error == 0 ? thrd_success : thrd_error;
}

pthread_mutex_t* posix(mtx_t* mutex) {
  return reinterpret_cast<pthread_mutex_t*>(mutex);
}

pthread_cond_t* posix(cnd_t* condition) {
  return reinterpret_cast<pthread_cond_t*>(condition);
}

struct ThreadStart {
  thrd_start_t run;
  void* argument;
};

void* startThread(void* owned) {
  const std::unique_ptr<ThreadStart> start(static_cast<ThreadStart*>(owned));
  return reinterpret_cast<void*>(std::intptr_t{start->run(start->argument)});
}

}  // namespace

// The library is not instrumented, so its atomic reference counts cannot be seen, and freeing what
// they guard looks like a race.
extern "C" const char* __tsan_default_suppressions() {
  return "called_from_lib:librdkafka.so\n";
}

int thrd_create(thrd_t* thread, thrd_start_t run, void* argument) {
  return threadResult(pthread_create(thread, nullptr, startThread, new ThreadStart{run, argument}));
}

int thrd_join(thrd_t thread, int* result) {
  void* returned = nullptr;
  const int error = pthread_join(thread, &returned);
  if (result != nullptr) *result = static_cast<int>(reinterpret_cast<std::intptr_t>(returned));
  return threadResult(error);
}

int mtx_lock(mtx_t* mutex) {
  return threadResult(pthread_mutex_lock(posix(mutex)));
}

int mtx_unlock(mtx_t* mutex) {
  return threadResult(pthread_mutex_unlock(posix(mutex)));
}

int cnd_wait(cnd_t* condition, mtx_t* mutex) {
  return threadResult(pthread_cond_wait(posix(condition), posix(mutex)));
}

int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* until) {
  return threadResult(pthread_cond_timedwait(posix(condition), posix(mutex), until));
}

#endif

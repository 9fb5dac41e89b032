#include "engine/store/sqlite/lasting_locks.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>
#include <map>

#include "engine/base/mutex.h"

namespace tidemark {
namespace {

// SQLite counts on all of a process's descriptors of a file sharing their locks: it may lock
// through one and unlock through another. So each file has one descriptor that holds them for all.
class LockHolders {
 public:
  // Or -1, with errno set.
  int holderFor(int descriptor) {
    const MutexLock lock(mutex_);
    if (const auto known = files_.find(descriptor); known != files_.end()) {
      return known->second.holder;
    }
    struct stat status{};
    if (fstat(descriptor, &status) != 0) return -1;
    File file{status.st_dev, status.st_ino};
    const auto twin = twinOf(file);
    file.holder = twin != files_.end() ? twin->second.holder
                                       : fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (file.holder >= 0) files_.emplace(descriptor, file);
    return file.holder;
  }

  void forget(int descriptor) {
    const MutexLock lock(mutex_);
    const auto gone = files_.extract(descriptor);
    if (!gone || twinOf(gone.mapped()) != files_.end()) return;
    // Closing is not enough while a child that is being started shares the description.
    struct flock everything = {.l_type = F_UNLCK, .l_whence = SEEK_SET};
    fcntl(gone.mapped().holder, F_OFD_SETLK, &everything);
    close(gone.mapped().holder);
  }

 private:
  struct File {
    dev_t device;
    ino_t inode;
    int holder = -1;
  };
  using Files = std::map<int, File>;  // by SQLite's descriptor

  Files::iterator twinOf(const File& file) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return std::ranges::find_if(files_, [&](const Files::value_type& other) {
      return other.second.device == file.device && other.second.inode == file.inode;
    });
  }

  Mutex mutex_;
  Files files_ ABSL_GUARDED_BY(mutex_);
};

LockHolders& lockHolders() {
  static auto* const holders = new LockHolders;  // a connection may close during exit
  return *holders;
}

int lockThroughHolder(int descriptor, int command, void* argument) {
  const int holder = lockHolders().holderFor(descriptor);
  if (holder < 0) return -1;
  static_cast<struct flock64*>(argument)->l_pid = 0;
  return fcntl64(holder, command, argument);
}

int controlFile(int descriptor, int command, ...) {  // NOLINT(cert-dcl50-cpp): it stands for fcntl
  va_list rest;
  va_start(rest, command);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  switch (command) {
    case F_GETLK64: return lockThroughHolder(descriptor, F_OFD_GETLK, argument);
    case F_SETLK64: return lockThroughHolder(descriptor, F_OFD_SETLK, argument);
    case F_SETLKW64: return lockThroughHolder(descriptor, F_OFD_SETLKW, argument);
    default: return fcntl64(descriptor, command, argument);
  }
}

int closeFile(int descriptor) {
  lockHolders().forget(descriptor);
  return close(descriptor);
}

}  // namespace

void makeLocksLast() {
  sqlite3_vfs* system = sqlite3_vfs_find("unix");
  if (system == nullptr || system->xGetSystemCall(system, "fcntl") == nullptr) return;
  if (system->xSetSystemCall(system, "close", reinterpret_cast<sqlite3_syscall_ptr>(closeFile)) ==
      SQLITE_OK) {
    system->xSetSystemCall(system, "fcntl", reinterpret_cast<sqlite3_syscall_ptr>(controlFile));
  }
}

}  // namespace tidemark

#include "engine/store/sqlite/file_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

#include "engine/base/error.h"
#include "engine/store/sqlite/file_access.h"

namespace tidemark {
namespace {

struct flock byteAt(int number) {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = number, .l_len = 1};
}

int openToLock(const std::filesystem::path& path, int flags) {
  const int opened = open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC | flags, 0600);
  if (opened >= 0) return opened;
  throw Error("Cannot write {}: {}.", path.string(), std::generic_category().message(errno));
}

bool isTakenOn(const std::filesystem::path& path, int number) {
  const int opened = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (opened < 0) return false;
  struct flock range = byteAt(number);
  const bool taken = fcntl(opened, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  close(opened);
  return taken;
}

}  // namespace

FileLock::FileLock(const LockFile& file) : path_(file.path) {
  if (const std::string refusal = describeReadOnly(file.store); !refusal.empty()) {
    throw Error("{}", refusal);
  }
  file_ = openToLock(file.path, O_NOFOLLOW);
  try {
    // SQLite's own locks lie a gigabyte into the file. An empty file is no store yet.
    if (file.withStore) store_ = openToLock(file.store, 0);
  } catch (const Error&) {
    close(file_);
    throw;
  }
  shareLikeStore(file_, file.store);
}

FileLock::~FileLock() {
  if (store_ >= 0) close(store_);
  close(file_);
}

bool FileLock::tryTake(int number) const {
  const auto take = [&](int descriptor) {
    struct flock range = byteAt(number);
    if (fcntl(descriptor, F_OFD_SETLK, &range) == 0) return true;
    if (errno == EAGAIN || errno == EACCES) return false;
    throw Error("Cannot lock {}: {}. A store must be on a local disk.", path_.string(),
                std::generic_category().message(errno));
  };
  if (!take(file_)) return false;
  if (store_ < 0 || take(store_)) return true;
  struct flock range = byteAt(number);
  range.l_type = F_UNLCK;
  fcntl(file_, F_OFD_SETLK, &range);
  return false;
}

bool FileLock::isTaken(const LockFile& file, int number) {
  return isTakenOn(file.path, number) || (file.withStore && isTakenOn(file.store, number));
}

LockFile lockFileOf(const std::filesystem::path& store) {
  return {store, besideStore(store, "-lock"), true};
}

}  // namespace tidemark

#include "engine/store/file_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

#include "engine/model/error.h"
#include "engine/store/file_access.h"

namespace tidemark {
namespace {

struct flock byteAt(int number) {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = number, .l_len = 1};
}

int openLockFile(const LockFile& file) {
  if (const std::string refusal = describeReadOnly(file.store); !refusal.empty()) {
    throw Error("{}", refusal);
  }
  const int opened = open(file.path.c_str(), O_CREAT | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (opened < 0) {
    throw Error("Cannot write {}: {}.", file.path.string(), std::generic_category().message(errno));
  }
  shareLikeStore(opened, file.store);
  return opened;
}

}  // namespace

FileLock::FileLock(const LockFile& file) : path_(file.path), file_(openLockFile(file)) {}

FileLock::~FileLock() {
  close(file_);
}

bool FileLock::tryTake(int number) const {
  struct flock range = byteAt(number);
  if (fcntl(file_, F_OFD_SETLK, &range) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  throw Error("Cannot lock {}: {}. A store must be on a local disk.", path_.string(),
              std::generic_category().message(errno));
}

bool FileLock::isTaken(const LockFile& file, int number) {
  const int opened = open(file.path.c_str(), O_RDONLY | O_CLOEXEC);
  if (opened < 0) return false;
  struct flock range = byteAt(number);
  const bool taken = fcntl(opened, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  close(opened);
  return taken;
}

LockFile lockFileOf(const std::filesystem::path& store) {
  return {store, besideStore(store, "-lock")};
}

}  // namespace tidemark

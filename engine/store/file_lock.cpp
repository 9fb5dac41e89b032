#include "engine/store/file_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

#include "engine/model/error.h"

namespace tidemark {
namespace {

struct flock byteAt(int number) {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = number, .l_len = 1};
}

}  // namespace

FileLock::FileLock(const std::filesystem::path& path)
    : path_(path), file_(open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)) {
  if (file_ < 0) {
    throw Error("Cannot write {}: {}.", path.string(), std::generic_category().message(errno));
  }
}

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

bool FileLock::isTaken(const std::filesystem::path& path, int number) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  struct flock range = byteAt(number);
  const bool taken = fcntl(file, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  close(file);
  return taken;
}

std::filesystem::path besideStore(const std::filesystem::path& store, const char* suffix) {
  std::error_code error;
  const std::filesystem::path real = weakly_canonical(absolute(store), error);
  return (error ? store : real).string() + suffix;
}

std::filesystem::path lockFileOf(const std::filesystem::path& store) {
  return besideStore(store, "-lock");
}

}  // namespace tidemark

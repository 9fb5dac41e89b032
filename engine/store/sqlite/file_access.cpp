#include "engine/store/sqlite/file_access.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "engine/base/error.h"

namespace tidemark {
namespace {

bool mayWrite(const std::filesystem::path& path) {
  return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0 || errno == ENOENT;
}

}  // namespace

void createPrivateFile(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file >= 0) {
    close(file);
  } else if (errno != EEXIST) {
    throw Error("Cannot make {}: {}.", path.string(), std::generic_category().message(errno));
  }
}

bool mayWriteStore(const std::filesystem::path& store) {
  return mayWrite(store) && mayWrite(besideStore(store, "").parent_path());
}

std::string describeReadOnly(const std::filesystem::path& store) {
  std::error_code error;
  if (mayWriteStore(store) || !exists(store, error)) return {};
  return fmt::format(
      "The store {} is read-only for you, as you may not write {}. Ask its owner to share it with "
      "your group, or work on a backup.",
      store.string(), mayWrite(store) ? "its folder" : "the file");
}

void shareLikeStore(int descriptor, const std::filesystem::path& store) {
  struct stat model{};
  struct stat own{};
  if (stat(store.c_str(), &model) != 0 || fstat(descriptor, &own) != 0) return;
  // A second name could be that of any file, which root must not give away.
  if (!S_ISDIR(own.st_mode) && own.st_nlink != 1) return;
  mode_t mode = (model.st_mode & 0666) | S_IRUSR | S_IWUSR;
  if (S_ISDIR(own.st_mode)) {  // the spool, which is only for those who may decide
    mode = S_IRWXU | ((mode & S_IWGRP) != 0 ? S_IRWXG | S_ISGID : 0) |
           ((mode & S_IWOTH) != 0 ? S_IRWXO : 0);
  }
  // What root leaves behind must not lock the store's owner out.
  const uid_t owner = geteuid() == 0 ? model.st_uid : own.st_uid;
  if (fchown(descriptor, owner, model.st_gid) != 0 && own.st_gid != model.st_gid) mode &= ~S_IRWXG;
  fchmod(descriptor, mode);
}

std::filesystem::path besideStore(const std::filesystem::path& store, const char* suffix) {
  std::error_code error;
  const std::filesystem::path real = weakly_canonical(absolute(store), error);
  return (error ? store : real).string() + suffix;
}

}  // namespace tidemark

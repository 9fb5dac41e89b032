#include "engine/store/sqlite/draft_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "engine/base/error.h"
#include "engine/store/sqlite/file_access.h"

namespace tidemark {

std::filesystem::path DraftFile::pathFor(const std::filesystem::path& target) {
  return besideStore(target, "-draft");
}

DraftFile::DraftFile(const std::filesystem::path& target)
    : target_(besideStore(target, "")), path_(pathFor(target)) {
  // A draft that a kill has left is removed, and not reused: others may have it open.
  for (bool isNew = false; !isNew;) {
    if (file_ >= 0) close(file_);
    file_ = open(path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    isNew = file_ >= 0;
    if (!isNew && errno != EEXIST) fail();
    if (!isNew) file_ = open(path_.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (file_ < 0 && errno != ENOENT) fail();
    if (file_ < 0) continue;
    if (flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(file_);
      throw Error("Another command is writing {}. Wait for it, or name another file.",
                  target.string());
    }
    struct stat held{};
    struct stat named{};
    const bool isCurrent =
        fstat(file_, &held) == 0 && stat(path_.c_str(), &named) == 0 && held.st_ino == named.st_ino;
    if (isCurrent && !isNew && unlink(path_.c_str()) != 0) {
      close(file_);
      fail();
    }
    isNew &= isCurrent;
  }
}

DraftFile::~DraftFile() {
  if (!moved_) unlink(path_.c_str());
  close(file_);
}

void DraftFile::moveIntoPlace() {
  if (fsync(file_) != 0 || rename(path_.c_str(), target_.c_str()) != 0) fail();
  moved_ = true;
  const int folder = open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

void DraftFile::fail() const {
  throw Error("Cannot write {}: {}.", target_.string(), std::generic_category().message(errno));
}

}  // namespace tidemark

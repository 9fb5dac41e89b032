#include "engine/store/sqlite/early_writeback.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstddef>

namespace tidemark {
namespace {

ssize_t writeAndHint(int file, const void* bytes, std::size_t size, off64_t offset) {
  constexpr std::size_t kBytesPerHint = std::size_t{2} << 20;
  static thread_local std::size_t sinceHint = 0;
  // Scratch files are never synced, and have no name.
  if (sinceHint += size; sinceHint >= kBytesPerHint) {
    sinceHint = 0;
    struct stat status{};
    if (fstat(file, &status) == 0 && status.st_nlink > 0) {
      sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
    }
  }
  return pwrite64(file, bytes, size, offset);
}

}  // namespace

// Not as a VFS layer, which is not told the descriptor.
void writeBackEarly() {
  sqlite3_vfs* system = sqlite3_vfs_find("unix");
  if (system == nullptr || system->xGetSystemCall(system, "pwrite64") == nullptr) return;
  system->xSetSystemCall(system, "pwrite64", reinterpret_cast<sqlite3_syscall_ptr>(writeAndHint));
}

}  // namespace tidemark

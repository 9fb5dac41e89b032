#include "engine/store/sqlite/gathered_log.h"

#include <sqlite3.h>

#include <string_view>

namespace tidemark {

namespace {

constexpr std::size_t kMostGathered = 120 << 10;  // SQLite's own layer takes under 128 KiB at once
// See https://sqlite.org/fileformat.html#wal_file_format.
constexpr int kLogFrameHeaderBytes = 24;
constexpr int kSizeAfterCommitAt = 4;

}  // namespace

GatheredLog::GatheredLog(int flags) : isLog_((flags & SQLITE_OPEN_WAL) != 0) {}

int GatheredLog::write(const char* bytes, int size, std::int64_t offset) {
  if (!isLog_) return LayerFile::write(bytes, size, offset);
  if (size == kLogFrameHeaderBytes) {
    inCommitFrame_ = std::string_view(bytes + kSizeAfterCommitAt, 4).find_first_not_of('\0') !=
                     std::string_view::npos;
  }
  if (offset != start_ + std::ssize(gathered_) || gathered_.size() + size > kMostGathered) {
    if (const int result = writeGathered(); result != SQLITE_OK) return result;
    start_ = offset;
  }
  gathered_.append(bytes, size);
  return inCommitFrame_ ? writeGathered() : SQLITE_OK;
}

int GatheredLog::writeGathered() {
  if (gathered_.empty()) return SQLITE_OK;
  const int result = LayerFile::write(gathered_.data(), static_cast<int>(gathered_.size()), start_);
  gathered_.clear();
  return result;
}

int GatheredLog::read(char* into, int size, std::int64_t offset) {
  const bool isGathered = offset < start_ + std::ssize(gathered_) && start_ < offset + size;
  const int result = isGathered ? writeGathered() : SQLITE_OK;
  return result != SQLITE_OK ? result : LayerFile::read(into, size, offset);
}

int GatheredLog::truncate(std::int64_t size) {
  const int result = writeGathered();
  return result != SQLITE_OK ? result : LayerFile::truncate(size);
}

int GatheredLog::sync(int flags) {
  const int result = writeGathered();
  return result != SQLITE_OK ? result : LayerFile::sync(flags);
}

}  // namespace tidemark

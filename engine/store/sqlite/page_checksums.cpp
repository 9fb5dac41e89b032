#include "engine/store/sqlite/page_checksums.h"

#include <sqlite3.h>

#include <array>
#include <cstring>
#include <string_view>
#include <utility>

#include "engine/base/hash.h"
#include "engine/store/sqlite/gathered_log.h"

// The offsets are those of https://sqlite.org/fileformat.html.

namespace tidemark {
namespace {

constexpr std::string_view kFileMagic("SQLite format 3\0", 16);
constexpr int kFileHeaderBytes = 100;
constexpr int kReserveAt = 20;
constexpr int kFreeListAt = 32;
constexpr int kFrameHeaderBytes = 24;
constexpr int kPageSizeAt = 16;

using PageBytes = std::array<char, kPageBytesOfFormat1>;

thread_local std::int64_t brokenPage = 0;
thread_local TolerantReading* tolerance = nullptr;

// Most of the file's header is left out: copying tools rewrite its counters, and a newer format
// has to be recognised as that.
std::uint64_t checksumOfPage(const char* page, int size) {
  const std::string_view content(page, size - kChecksumBytes);
  if (!content.starts_with(kFileMagic)) return hash64(content);
  return hash64(content.substr(kFileHeaderBytes), hash64(content.substr(kFreeListAt, 8)));
}

bool hasRightChecksum(const char* page, int size) {
  const std::uint64_t checksum = checksumOfPage(page, size);
  return std::memcmp(page + size - kChecksumBytes, &checksum, sizeof checksum) == 0;
}

// SQLite has already added the page to the log's running sum (s0 += x0 + s1; s1 += x1 + s0), and
// would discard the commit in recovery if that changed. The checksum's second half cancels its
// first.
void putChecksum(char* page, int size) {
  const std::uint64_t checksum = checksumOfPage(page, size);
  char* const end = page + size - kChecksumBytes;
  std::array<std::uint32_t, 4> before{};
  std::memcpy(before.data(), end, kChecksumBytes);
  std::array<std::uint32_t, 4> trailer{};
  std::memcpy(trailer.data(), &checksum, sizeof checksum);
  const std::uint32_t first = trailer[0] - before[0];
  const std::uint32_t second = trailer[1] - before[1];
  trailer[2] = before[2] - (2 * first + second);
  trailer[3] = before[3] - (first + second);
  std::memcpy(end, trailer.data(), kChecksumBytes);
}

class ChecksummedFile : public GatheredLog {
 public:
  ChecksummedFile(const char* name, int flags) : GatheredLog(flags) {
    if ((flags & SQLITE_OPEN_MAIN_DB) != 0) database_ = this;
    if ((flags & SQLITE_OPEN_WAL) != 0) {
      database_ = static_cast<ChecksummedFile*>(&layerOf(sqlite3_database_file_object(name)));
    }
  }

  int read(char* into, int size, std::int64_t offset) override {
    // Later versions of SQLite read the parts of a blob straight from the file.
    const bool partOfPage =
        pageBytes_ > 0 && offset >= pageBytes_ && offset % pageBytes_ + size < pageBytes_;
    if (checksummed_ && partOfPage) {
      PageBytes page;
      const int result = read(page.data(), pageBytes_, offset - offset % pageBytes_);
      std::memcpy(into, page.data() + offset % pageBytes_, size);
      return result;
    }
    const int result = GatheredLog::read(into, size, offset);
    if (result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ) return result;
    noteHeader(into, size, offset);
    if (!isChecksummedPage(size) || hasRightChecksum(into, size)) return result;
    if (tolerance == nullptr) {
      brokenPage = pageNumberAt(offset, size);
      return SQLITE_IOERR_DATA;
    }
    tolerance->brokenPages.insert(pageNumberAt(offset, size));
    return result;
  }

  int write(const char* bytes, int size, std::int64_t offset) override {
    noteHeader(bytes, size, offset);
    if (!isChecksummedPage(size)) return GatheredLog::write(bytes, size, offset);
    PageBytes page;
    std::memcpy(page.data(), bytes, size);
    putChecksum(page.data(), size);
    return GatheredLog::write(page.data(), size, offset);
  }

  int control(int operation, void* argument) override {
    if (operation == SQLITE_FCNTL_CKPT_START) checkpointing_ = true;
    if (operation == SQLITE_FCNTL_CKPT_DONE) checkpointing_ = false;
    return GatheredLog::control(operation, argument);
  }

 private:
  // Someone else's database has data where the checksum would go.
  void noteHeader(const char* bytes, int size, std::int64_t offset) {
    if (database_ != this || offset != 0 || size < kFileHeaderBytes) return;
    if (std::string_view(bytes, size).starts_with(kFileMagic)) {
      checksummed_ = bytes[kReserveAt] == kChecksumBytes;
      pageBytes_ = static_cast<unsigned char>(bytes[kPageSizeAt]) << 8;
    }
  }

  [[nodiscard]] bool isChecksummedPage(int size) const {
    if (database_ == nullptr || !database_->checksummed_ || database_->checkpointing_) return false;
    const bool isKnownSize = size == kPageBytes || size == kPageBytesOfFormat1;
    return isKnownSize && (database_->pageBytes_ == 0 || size == database_->pageBytes_);
  }

  std::int64_t pageNumberAt(std::int64_t offset, int size) {
    if (database_ == this) return offset / size + 1;
    std::array<char, 4> bigEndian{};
    GatheredLog::read(bigEndian.data(), bigEndian.size(), offset - kFrameHeaderBytes);
    std::int64_t number = 0;
    for (const char byte : bigEndian) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
  }

  ChecksummedFile* database_ = nullptr;  // itself, or the one whose log it is; null for other files
  bool checksummed_ = true;     // a new file's header may be the last thing that is written
  int pageBytes_ = 0;           // until that header is known
  bool checkpointing_ = false;  // which only moves pages, with the checksums that they have
};

}  // namespace

const char* checksumVfs() {
  static VfsLayer layer("tidemark", nullptr, [](const char* name, int flags) {
    return std::unique_ptr<LayerFile>(std::make_unique<ChecksummedFile>(name, flags));
  });
  return "tidemark";
}

std::int64_t takeBrokenPage() {
  return std::exchange(brokenPage, 0);
}

TolerantReading::TolerantReading() {
  tolerance = this;
}

TolerantReading::~TolerantReading() {
  tolerance = nullptr;
}

}  // namespace tidemark

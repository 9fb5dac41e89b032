#pragma once

#include <cstdint>
#include <set>

// SQLite believes whatever its file holds, so a changed byte could print as a wrong total. This
// layer between SQLite and the disk adds a checksum to each page, in bytes that SQLite leaves
// alone, and fails the read of a page that does not match. Other programs can read such a file.
// A page that they write has a stale checksum, and counts as damaged.

namespace tidemark {

// A commit rewrites a dozen pages however little it holds, so they are small.
inline constexpr int kPageBytes = 4096;
inline constexpr int kPageBytesOfFormat1 = 32768;  // which a store keeps through its migration
inline constexpr int kChecksumBytes = 16;

// The name to open a store with. The layer lies on whichever VFS is SQLite's default at the time.
[[nodiscard]] const char* checksumVfs();

// The page whose checksum has just failed a read on this thread, or 0. SQLite's error code does not
// always tell.
[[nodiscard]] std::int64_t takeBrokenPage();

// While it lives, this thread reads pages whose checksum is broken too, and notes their numbers.
class TolerantReading {
 public:
  TolerantReading();
  ~TolerantReading();
  TolerantReading(const TolerantReading&) = delete;
  TolerantReading& operator=(const TolerantReading&) = delete;

  std::set<std::int64_t> brokenPages;
};

}  // namespace tidemark

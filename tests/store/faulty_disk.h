#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace tidemark::test {

enum class DiskFault : std::uint8_t {
  OneError,   // that change fails, and the later ones work
  Full,       // no write or sync works from then on
  PowerLoss,  // nothing does
};

// SQLite's disk for as long as this lives. It counts each write, truncation, sync and deletion as a
// change, fails the chosen one, and knows what was not synced. One at a time, on one thread.
class FaultyDisk {
 public:
  explicit FaultyDisk(DiskFault fault = DiskFault::OneError, int atChange = -1);
  ~FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;

  [[nodiscard]] int changes() const { return changes_; }
  void ignoreSyncs() { honest_ = false; }
  // With every connection closed: each unsynced sector reached the disk with this chance.
  void dropUnsynced(double chanceKept, std::mt19937& random);

 private:
  class File;
  enum class Change : std::uint8_t { Write, Sync, Shrink };

  struct Unsynced {
    std::int64_t offset = 0;
    std::string bytes;  // none: it was cut off at the offset
  };
  struct Image {
    std::string durable;
    std::vector<Unsynced> unsynced;

    void apply(const Unsynced& change);
  };

  // SQLite's result code for the next change.
  int admit(Change change);

  DiskFault fault_;
  int faultAt_;
  int changes_ = 0;
  bool honest_ = true;
  std::map<std::string, Image> images_;  // by path
};

}  // namespace tidemark::test

#pragma once

#include <filesystem>

namespace tidemark {

// A file that belongs to a store, and is open to the same people.
struct LockFile {
  std::filesystem::path store;
  std::filesystem::path path;
  // Whether each lock is taken on the store too, so that deleting one of the two lets nobody in.
  bool withStore = false;
};

// Numbered locks on a file. The system lets go of them when this is destroyed or its process dies.
// Two of these exclude each other inside one process too.
class FileLock {
 public:
  // Makes the file if it is not there. Throws if this user may not write the store.
  explicit FileLock(const LockFile& file);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  [[nodiscard]] bool tryTake(int number) const;
  // Looks without taking it, so that asking never makes another's tryTake fail.
  [[nodiscard]] static bool isTaken(const LockFile& file, int number);

 private:
  std::filesystem::path path_;
  int file_ = -1;
  int store_ = -1;
};

// A run holds both of a store's locks. A decision on a stopped store holds only the writer's, and a
// run that starts meanwhile waits for it.
inline constexpr int kWriterLock = 0;
inline constexpr int kEngineLock = 1;

[[nodiscard]] LockFile lockFileOf(const std::filesystem::path& store);

}  // namespace tidemark

#pragma once

#include <cstdint>
#include <filesystem>

namespace tidemark {

// Numbered locks on a file. The system lets go of them when this is destroyed or its process dies.
// Two of these exclude each other inside one process too.
class FileLock {
 public:
  // Makes the file if it is not there.
  explicit FileLock(const std::filesystem::path& path);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  [[nodiscard]] bool tryTake(int number) const;
  // Looks without taking it, so that asking never makes another's tryTake fail.
  [[nodiscard]] static bool isTaken(const std::filesystem::path& path, int number);

 private:
  std::filesystem::path path_;
  int file_;
};

// A run holds both of a store's locks. A decision on a stopped store holds only the writer's, and a
// run that starts meanwhile waits for it.
inline constexpr int kWriterLock = 0;
inline constexpr int kEngineLock = 1;

// The store's path with a suffix. Links are followed, so every name of a store gives the same one.
[[nodiscard]] std::filesystem::path besideStore(const std::filesystem::path& store,
                                                const char* suffix);
[[nodiscard]] std::filesystem::path lockFileOf(const std::filesystem::path& store);

}  // namespace tidemark

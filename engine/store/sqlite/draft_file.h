#pragma once

#include <filesystem>

namespace tidemark {

// The one way to replace a file: a draft beside it gets its name only once it is whole and on the
// disk. A failure, or a kill, leaves the older file as it was.
class DraftFile {
 public:
  // The draft is empty, and only its owner can use it. Throws Error if it cannot be made, or if
  // another process is writing one for the same file.
  explicit DraftFile(const std::filesystem::path& target);
  ~DraftFile();
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  [[nodiscard]] static std::filesystem::path pathFor(const std::filesystem::path& target);
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void moveIntoPlace();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path target_;
  std::filesystem::path path_;
  int file_ = -1;  // holds the lock
  bool moved_ = false;
};

}  // namespace tidemark

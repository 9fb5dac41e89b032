#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace tidemark {

// An open file or pipe. A file is taken to end where it did when it was opened.
class InputFile {
 public:
  // `path` is "-" for standard input. Throws Error if it cannot be opened.
  explicit InputFile(const std::string& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }
  // A stream can be read only once, and has no size.
  [[nodiscard]] bool isStream() const { return !size_; }
  [[nodiscard]] std::int64_t size() const { return size_.value_or(0); }

  // How many bytes were read, 0 at the end, or nothing if a stream was silent for a moment.
  // A stream ignores `offset`.
  [[nodiscard]] std::optional<std::size_t> read(std::span<char> into, std::int64_t offset) const;

  [[noreturn]] void failAsChanged() const;

 private:
  std::string name_;
  int descriptor_;
  std::optional<std::int64_t> size_;
};

// What the last failed system call of this thread said.
[[nodiscard]] std::string lastSystemError();

}  // namespace tidemark

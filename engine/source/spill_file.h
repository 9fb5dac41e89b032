#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace tidemark {

// Compressed blocks in a file that has no name, so that nothing is left behind after a crash.
// One thread at a time may use it.
class SpillFile {
 public:
  explicit SpillFile(std::string directory);
  ~SpillFile();
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;

  [[nodiscard]] std::int64_t size() const { return size_; }
  void append(std::string_view block);
  // Reads the block at `offset`, and returns the offset of the next.
  std::int64_t read(std::int64_t offset, std::string& block);

 private:
  void readExactly(void* into, std::size_t count, std::int64_t offset) const;
  [[noreturn]] void fail(const std::string& cause) const;

  std::string directory_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> compressor_;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> decompressor_;
  int descriptor_ = -1;
  std::int64_t size_ = 0;
  std::string packed_;
};

}  // namespace tidemark

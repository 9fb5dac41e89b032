#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace tidemark {

// Uncompresses gzip members, zstd frames or the blocks of an Avro file, one after another.
class Decompressor {
 public:
  static constexpr std::size_t kMagicBytes = 4;
  // Null if the data that begins with `head` is not compressed.
  [[nodiscard]] static std::unique_ptr<Decompressor> recognise(std::string_view head);
  // For deflate data without a header, and for zstd frames.
  [[nodiscard]] static std::unique_ptr<Decompressor> ofDeflate();
  [[nodiscard]] static std::unique_ptr<Decompressor> ofZstd();

  Decompressor() = default;
  virtual ~Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  // Removes what it uses from `packed`, and returns how many bytes it wrote.
  virtual std::size_t unpack(std::string_view& packed, std::span<char> into) = 0;

  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual bool mayEndHere() const = 0;
  // Why it cannot go on, or nothing.
  [[nodiscard]] virtual std::string_view failure() const = 0;
  // Whether that is because the data, which may be sound, takes too much memory.
  [[nodiscard]] virtual bool windowIsTooLarge() const { return false; }
};

}  // namespace tidemark

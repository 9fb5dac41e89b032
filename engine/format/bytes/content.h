#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/format/bytes/decompressor.h"
#include "engine/format/bytes/input_file.h"
#include "engine/format/bytes/transcoder.h"

namespace tidemark {

// The bytes of a file from its start, uncompressed and transcoded.
class Content {
 public:
  explicit Content(std::shared_ptr<const InputFile> file);
  Content(const Content&) = delete;
  Content& operator=(const Content&) = delete;

  // How many bytes were read, which may be none although more will come.
  // Throws Error, after the last good byte and at each call from then on, if it is damaged.
  [[nodiscard]] std::size_t read(std::span<char> into);
  [[nodiscard]] bool ended() const { return ended_ && textGiven_ == text_.size(); }

  // Goes to `offset` at once, if the file is known to be plain and has that many bytes.
  bool seek(std::int64_t offset);
  [[nodiscard]] double fractionRead() const;

 private:
  std::size_t readFile(std::span<char> into);
  void readAhead();
  bool recognise();
  std::size_t readUnpacked(std::span<char> into);
  std::size_t readPlain(std::span<char> into);
  std::size_t readCompressed(std::span<char> into);

  std::shared_ptr<const InputFile> file_;
  std::int64_t fileOffset_ = 0;
  bool fileEnded_ = false;
  std::string ahead_;
  std::string_view unused_;  // of ahead_
  bool recognised_ = false;
  std::unique_ptr<Decompressor> decompressor_;
  bool starved_ = false;  // it has given all that it can without more
  bool ended_ = false;
  Transcoder transcoder_;
  std::string text_;  // that it made
  std::size_t textGiven_ = 0;
};

}  // namespace tidemark

#include "engine/format/bytes/content.h"

#include <algorithm>

#include "engine/base/error.h"

namespace tidemark {
namespace {

constexpr std::size_t kReadAheadBytes = std::size_t{64} << 10;

}  // namespace

Content::Content(std::shared_ptr<const InputFile> file)
    : file_(std::move(file)), ahead_(kReadAheadBytes, '\0') {}

std::size_t Content::read(std::span<char> into) {
  if (textGiven_ == text_.size()) {
    const std::size_t count = readUnpacked(into);
    if (transcoder_.changesNothing()) return count;
    text_.clear();
    textGiven_ = 0;
    transcoder_.convert({into.data(), count}, ended_, text_);
  }
  const std::size_t count = text_.copy(into.data(), into.size(), textGiven_);
  textGiven_ += count;
  return count;
}

bool Content::seek(std::int64_t offset) {
  const bool plain = transcoder_.changesNothing() && !decompressor_;
  if (!plain || file_->isStream() || offset > file_->size()) return false;
  fileOffset_ = offset;
  unused_ = {};
  textGiven_ = text_.size();
  return true;
}

double Content::fractionRead() const {
  return static_cast<double>(fileOffset_) / std::max(static_cast<double>(file_->size()), 1.0);
}

std::size_t Content::readFile(std::span<char> into) {
  if (fileEnded_) return 0;
  const std::optional<std::size_t> count = file_->read(into, fileOffset_);
  if (!count) return 0;
  fileEnded_ = *count == 0;
  fileOffset_ += static_cast<std::int64_t>(*count);
  return *count;
}

// Whatever is unused lies at the start of ahead_: it is nothing, or the first bytes of the file.
void Content::readAhead() {
  const std::size_t count = readFile(std::span(ahead_).subspan(unused_.size()));
  unused_ = std::string_view(ahead_).substr(0, unused_.size() + count);
}

bool Content::recognise() {
  readAhead();
  if (unused_.size() < Decompressor::kMagicBytes && !fileEnded_) return false;
  decompressor_ = Decompressor::recognise(unused_);
  recognised_ = true;
  return true;
}

std::size_t Content::readUnpacked(std::span<char> into) {
  if (!recognised_ && !recognise()) return 0;
  return decompressor_ ? readCompressed(into) : readPlain(into);
}

std::size_t Content::readPlain(std::span<char> into) {
  if (unused_.empty()) {
    const std::size_t count = readFile(into);
    ended_ = fileEnded_;
    return count;
  }
  const std::size_t count = unused_.copy(into.data(), into.size());
  unused_.remove_prefix(count);
  return count;
}

std::size_t Content::readCompressed(std::span<char> into) {
  if (!decompressor_->failure().empty()) {
    if (decompressor_->windowIsTooLarge()) {
      throw Error(
          "{} is compressed with a window of over 128 MiB. Uncompress it with: zstd -d --long=31",
          file_->name());
    }
    if (decompressor_->name() == "Avro")
      throw Error("{} cannot be read as an Avro file: {}.", file_->name(),
                  decompressor_->failure());
    throw Error("{} is damaged: its {} data cannot be uncompressed ({}). Get a new copy of it.",
                file_->name(), decompressor_->name(), decompressor_->failure());
  }
  // zstd takes many calls that get nowhere for a failure, and a silent stream would make them.
  const std::size_t count = starved_ && unused_.empty() ? 0 : decompressor_->unpack(unused_, into);
  starved_ = count == 0;
  if (count > 0 || !unused_.empty() || !decompressor_->failure().empty()) return count;
  if (!fileEnded_) {
    readAhead();
  } else if (decompressor_->mayEndHere()) {
    ended_ = true;
  } else {
    throw Error("{} is cut off: its {} data stops before the end. Get a whole copy of it.",
                file_->name(), decompressor_->name());
  }
  return 0;
}

}  // namespace tidemark

#include "engine/input/content.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>

#include "engine/model/error.h"

namespace tidemark {
namespace {

constexpr std::string_view kGzipMagic = "\x1F\x8B";
constexpr std::size_t kReadAheadBytes = std::size_t{64} << 10;

}  // namespace

class Content::Inflater {
 public:
  Inflater() {
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
  }
  ~Inflater() { inflateEnd(&stream_); }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;

  [[nodiscard]] bool betweenMembers() const { return status_ == Z_STREAM_END; }
  [[nodiscard]] bool failed() const {
    return status_ != Z_OK && status_ != Z_STREAM_END && status_ != Z_BUF_ERROR;
  }

  std::size_t inflateSome(std::string_view& packed, std::span<char> into) {
    if (betweenMembers()) {
      // Tapes and some tools pad with zeros.
      packed.remove_prefix(std::min(packed.find_first_not_of('\0'), packed.size()));
      if (packed.empty()) return 0;
      inflateReset(&stream_);
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream_.avail_in = static_cast<uInt>(packed.size());
    stream_.next_out = reinterpret_cast<Bytef*>(into.data());
    stream_.avail_out = static_cast<uInt>(into.size());
    status_ = inflate(&stream_, Z_NO_FLUSH);
    packed.remove_prefix(packed.size() - stream_.avail_in);
    return into.size() - stream_.avail_out;
  }

 private:
  z_stream stream_{};
  int status_ = Z_OK;
};

Content::Content(std::shared_ptr<const InputFile> file)
    : file_(std::move(file)), ahead_(kReadAheadBytes, '\0') {}

Content::~Content() = default;

std::size_t Content::read(std::span<char> into) {
  if (!recognised_ && !recognise()) return 0;
  return inflater_ ? readGzip(into) : readPlain(into);
}

bool Content::seek(std::int64_t offset) {
  if (!recognised_ || inflater_ || file_->isStream() || offset > file_->size()) return false;
  fileOffset_ = offset;
  unused_ = {};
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

// Whatever is unused lies at the start of ahead_: it is nothing, or the first byte of the file.
void Content::readAhead() {
  const std::size_t count = readFile(std::span(ahead_).subspan(unused_.size()));
  unused_ = std::string_view(ahead_).substr(0, unused_.size() + count);
}

bool Content::recognise() {
  readAhead();
  if (unused_.size() < kGzipMagic.size() && !fileEnded_) return false;
  if (unused_.starts_with(kGzipMagic)) inflater_ = std::make_unique<Inflater>();
  recognised_ = true;
  return true;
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

std::size_t Content::readGzip(std::span<char> into) {
  if (inflater_->failed()) {
    throw Error("{} is damaged: its gzip data cannot be uncompressed. Get a new copy of it.",
                file_->name());
  }
  const std::size_t count = inflater_->inflateSome(unused_, into);
  if (count > 0 || !unused_.empty() || inflater_->failed()) return count;
  if (!fileEnded_) {
    readAhead();
  } else if (inflater_->betweenMembers()) {
    ended_ = true;
  } else {
    throw Error("{} is cut off: its gzip data stops before the end. Get a whole copy of it.",
                file_->name());
  }
  return 0;
}

}  // namespace tidemark

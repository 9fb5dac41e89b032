#include "engine/format/bytes/transcoder.h"

#include <unicode/unistr.h>

#include <algorithm>

#include "engine/base/text.h"

namespace tidemark {
namespace {

// Python's csv module on Windows ends lines in CR CR LF, so an LF may come a few bytes later.
constexpr std::size_t kMostCrsBeforeLf = 4;

}  // namespace

void Transcoder::convert(std::string_view bytes, bool last, std::string& out) {
  undecoded_.append(bytes);
  if (encoding_ == Encoding::Unknown) {
    if (undecoded_.size() < 4 && !last) return;
    recogniseEncoding();
  }
  if (encoding_ != Encoding::Bytes) decodeUtf16(last);
  if (encoding_ == Encoding::Bytes || last) {
    text_.append(undecoded_);
    undecoded_.clear();
  }
  if (lineEnd_ == LineEnd::Unknown) recogniseLineEnd(last);
  moveText(out);
}

void Transcoder::recogniseEncoding() {
  std::string zeros;
  for (const char byte : undecoded_.substr(0, 4)) zeros += byte == '\0' ? '0' : '-';
  encoding_ = Encoding::Bytes;
  if ((undecoded_.starts_with("\xFF\xFE") && zeros != "--00") || zeros == "-0-0") {
    encoding_ = Encoding::Utf16Little;
  } else if (undecoded_.starts_with("\xFE\xFF") || zeros == "0-0-") {
    encoding_ = Encoding::Utf16Big;
  }
}

void Transcoder::decodeUtf16(bool last) {
  const bool big = encoding_ == Encoding::Utf16Big;
  std::size_t whole = undecoded_.size() / 2 * 2;
  // The first half of a surrogate pair waits for its second.
  if (!last && whole > 0 && (undecoded_[whole - (big ? 2 : 1)] & 0xFC) == 0xD8) whole -= 2;
  icu::UnicodeString(undecoded_.data(), static_cast<std::int32_t>(whole),
                     big ? "UTF-16BE" : "UTF-16LE")
      .toUTF8String(text_);
  undecoded_.erase(0, whole);
}

void Transcoder::recogniseLineEnd(bool last) {
  const std::size_t first = std::min(text_.find('\r'), text_.find('\n'));
  // A dump has binary schema ids after a NUL, and a CR among those ends no line.
  if (text_.find('\0') < first) lineEnd_ = LineEnd::Lf;
  if (first == std::string::npos || lineEnd_ != LineEnd::Unknown) return;
  const std::size_t after = std::min(text_.find_first_not_of('\r', first), text_.size());
  if (after - first > kMostCrsBeforeLf) {
    lineEnd_ = LineEnd::Cr;
  } else if (after < text_.size()) {
    lineEnd_ = text_[after] == '\n' ? LineEnd::Lf : LineEnd::Cr;
  } else if (last) {
    lineEnd_ = LineEnd::Lf;  // what is appended later may begin with one
  }
}

void Transcoder::moveText(std::string& out) {
  const std::size_t count =
      lineEnd_ == LineEnd::Unknown ? text_.find_last_not_of('\r') + 1 : text_.size();
  if (lineEnd_ == LineEnd::Cr) {
    for (const char byte : text_) {
      if (byte != '\n' || !afterCr_) out += byte == '\r' ? '\n' : byte;
      afterCr_ = byte == '\r';
    }
  } else {
    out.append(text_, 0, count);
  }
  text_.erase(0, count);
}

std::string fromWindows1252(std::string_view bytes) {
  std::string text;
  return icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), "windows-1252")
      .toUTF8String(text);
}

std::string asUtf8(std::string text) {
  return isUtf8(text) ? std::move(text) : fromWindows1252(text);
}

}  // namespace tidemark

#include "engine/format/bytes/transcoder.h"

#include <algorithm>

#include "engine/base/text.h"

namespace tidemark {
namespace {

// Python's csv module on Windows ends lines in CR CR LF, so an LF may come a few bytes later.
constexpr std::size_t kMostCrsBeforeLf = 4;

}  // namespace

void appendUtf8(std::string& out, char32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int following = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  out += static_cast<char>((0xFF80U >> following) | (code >> (6 * following)));
  for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
    out += static_cast<char>(0x80 | ((code >> shift) & 0x3F));
  }
}

std::optional<char32_t> joinSurrogates(char32_t first, char32_t second) {
  if ((first & 0xFC00) != 0xD800 || (second & 0xFC00) != 0xDC00) return std::nullopt;
  return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}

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
  const std::size_t high = encoding_ == Encoding::Utf16Big ? 0 : 1;
  const auto unitAt = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(undecoded_[at + high]) << 8 |
           static_cast<unsigned char>(undecoded_[at + 1 - high]);
  };
  std::size_t at = 0;
  for (; at + 2 <= undecoded_.size(); at += 2) {
    char32_t code = unitAt(at);
    const bool hasNext = at + 4 <= undecoded_.size();
    if (!hasNext && !last && (code & 0xFC00) == 0xD800) break;
    if (const auto pair = joinSurrogates(code, hasNext ? unitAt(at + 2) : 0)) {
      code = *pair;
      at += 2;
    }
    appendUtf8(text_, code);
  }
  undecoded_.erase(0, at);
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
  // 0x80 to 0x9F. The rest is Latin-1, which is the start of Unicode.
  constexpr std::u32string_view kDiffering =
      U"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
  static_assert(kDiffering.size() == 32);
  std::string text;
  for (const char byte : bytes) {
    const char32_t code = static_cast<unsigned char>(byte);
    appendUtf8(text, code >= 0x80 && code < 0xA0 ? kDiffering[code - 0x80] : code);
  }
  return text;
}

std::string asUtf8(std::string text) {
  return isUtf8(text) ? std::move(text) : fromWindows1252(text);
}

}  // namespace tidemark

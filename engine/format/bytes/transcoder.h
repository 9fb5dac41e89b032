#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tidemark {

// Turns UTF-16 into UTF-8, and lines that end in CR into lines that end in LF. The first four bytes
// and the first line end decide. The result does not depend on how the bytes are cut up.
class Transcoder {
 public:
  // Appends to `out`. Some bytes may be held back unless these are the `last`.
  void convert(std::string_view bytes, bool last, std::string& out);

  // Whether it is known by now that every byte stays as it is.
  [[nodiscard]] bool changesNothing() const {
    return encoding_ == Encoding::Bytes && lineEnd_ == LineEnd::Lf;
  }

 private:
  enum class Encoding : std::uint8_t { Unknown, Bytes, Utf16Little, Utf16Big };
  enum class LineEnd : std::uint8_t { Unknown, Lf, Cr };

  void recogniseEncoding();
  void decodeUtf16(bool last);
  void recogniseLineEnd(bool last);
  void moveText(std::string& out);

  Encoding encoding_ = Encoding::Unknown;
  LineEnd lineEnd_ = LineEnd::Unknown;
  std::string undecoded_;
  std::string text_;  // decoded, with its line ends as they were
  bool afterCr_ = false;
};

[[nodiscard]] std::string fromWindows1252(std::string_view bytes);
// As it is if it is UTF-8, or else from Windows-1252.
[[nodiscard]] std::string asUtf8(std::string text);

}  // namespace tidemark

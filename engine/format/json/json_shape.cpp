#include "engine/format/json/json_shape.h"

#include <algorithm>
#include <bit>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "engine/base/text.h"
#include "engine/format/json/json_text.h"

namespace tidemark {
namespace {

constexpr std::size_t kMostShapes = 6;
constexpr std::size_t kLongestShaped = std::size_t{16} << 10;
constexpr int kMissesBeforeRest = 64;
constexpr int kRecordsOfRest = 4096;
// The padding after a record allows reading this many at any of its bytes.
constexpr std::size_t kBytesAtOnce = 16;

// Each of these two gives a bit for each of those bytes.
#ifdef __SSE2__
__m128i bytesAt(const char* at) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
}

unsigned equalBytes(const char* a, const char* b) {
  return _mm_movemask_epi8(_mm_cmpeq_epi8(bytesAt(a), bytesAt(b)));
}

// A quote, a backslash, a control character, or beyond ASCII.
unsigned specialBytes(const char* at) {
  const __m128i bytes = bytesAt(at);
  const __m128i marks = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
  return _mm_movemask_epi8(_mm_or_si128(marks, _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '))));
}
#else
unsigned equalBytes(const char* a, const char* b) {
  unsigned bits = 0;
  for (std::size_t at = 0; at < kBytesAtOnce; ++at) bits |= unsigned{a[at] == b[at]} << at;
  return bits;
}

unsigned specialBytes(const char* bytes) {
  unsigned bits = 0;
  for (std::size_t at = 0; at < kBytesAtOnce; ++at) {
    const auto byte = static_cast<signed char>(bytes[at]);
    bits |= unsigned{byte == '"' || byte == '\\' || byte < ' '} << at;
  }
  return bits;
}
#endif

inline bool sameBytes(const char* a, const char* b, std::size_t count) {
  for (; count > kBytesAtOnce; count -= kBytesAtOnce, a += kBytesAtOnce, b += kBytesAtOnce) {
    if (equalBytes(a, b) != (1U << kBytesAtOnce) - 1) return false;
  }
  return std::cmp_greater_equal(std::countr_one(equalBytes(a, b)), count);
}

// Each returns the end of the value, or null if it is not a plain one.
const char* readPlainString(const char* start, const char* end, FieldValue& value) {
  bool ascii = true;
  for (const char* block = start; block < end; block += kBytesAtOnce) {
    for (unsigned special = specialBytes(block); special != 0; special &= special - 1) {
      const char* at = block + std::countr_zero(special);
      if (at < end && *at == '"') {
        value.set(FieldValue::Kind::Text, {start, at});
        return ascii || isUtf8(value.text) ? at + 1 : nullptr;
      }
      if (static_cast<signed char>(*at) >= 0) return nullptr;
      ascii = false;
    }
  }
  return nullptr;
}

const char* readBareValue(const char* start, const char* end, FieldValue& value) {
  const std::string_view rest(start, end);
  std::size_t length = jsonNumberLength(rest);
  if (length == 0 && rest.starts_with("null")) {
    value.set(FieldValue::Kind::Null);
    return start + 4;
  }
  if (length == 0 && rest.starts_with("true")) length = 4;
  if (length == 0 && rest.starts_with("false")) length = 5;
  value.set(FieldValue::Kind::Literal, {start, length});
  return length == 0 ? nullptr : start + length;
}

}  // namespace

bool JsonShapes::read(std::string_view record, std::span<FieldValue> values) {
  if (rest_ > 0) {
    --rest_;
    return false;
  }
  for (auto shape = shapes_.begin(); shape != shapes_.end(); ++shape) {
    const bool fits = fit(*shape, record, values);
    values[kNoField].set(FieldValue::Kind::Absent);
    if (fits) {
      if (shape != shapes_.begin()) std::iter_swap(shape, shape - 1);
      misses_ -= misses_ > 0 ? 1 : 0;
      return true;
    }
    for (FieldValue& value : values) value.set(FieldValue::Kind::Absent);
  }
  if (++misses_ == kMissesBeforeRest) {
    misses_ = 0;
    rest_ = kRecordsOfRest;
  }
  return false;
}

void JsonShapes::learn(std::string_view record, std::span<const Scalar> scalars) {
  if (record.size() > kLongestShaped) return;
  Shape shape;
  const char* from = record.data();
  for (const auto& [token, slot] : scalars) {
    shape.pieces.push_back({static_cast<std::size_t>(token.data() - from), slot});
    shape.gaps.append(from, token.data());
    from = token.data() + token.size();
  }
  shape.gaps.append(from, record.data() + record.size()).append(kBytesAtOnce, '\0');
  // A known shape misses a record that has an escape in a value.
  if (std::ranges::find(shapes_, shape.gaps, &Shape::gaps) != shapes_.end()) return;
  if (shapes_.size() == kMostShapes) shapes_.pop_back();
  shapes_.push_back(std::move(shape));
}

bool JsonShapes::fit(const Shape& shape, std::string_view record, std::span<FieldValue> values) {
  const char* gap = shape.gaps.data();
  const char* at = record.data();
  const char* end = at + record.size();
  for (const Piece& piece : shape.pieces) {
    if (static_cast<std::size_t>(end - at) <= piece.gap || !sameBytes(at, gap, piece.gap))
      return false;
    gap += piece.gap;
    at += piece.gap;
    FieldValue& value = values[piece.slot];
    at = *at == '"' ? readPlainString(at + 1, end, value) : readBareValue(at, end, value);
    if (at == nullptr) return false;
  }
  const char* gapsEnd = shape.gaps.data() + shape.gaps.size() - kBytesAtOnce;
  return end - at == gapsEnd - gap && sameBytes(at, gap, end - at);
}

}  // namespace tidemark

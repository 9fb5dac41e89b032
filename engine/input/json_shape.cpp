#include "engine/input/json_shape.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/input/json_text.h"
#include "engine/model/text.h"

namespace tidemark {
namespace {

constexpr std::size_t kMostShapes = 6;
constexpr std::size_t kLongestShaped = std::size_t{16} << 10;
constexpr int kMissesBeforeRest = 64;
constexpr int kRecordsOfRest = 4096;
constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;
constexpr std::uint64_t kEachHighBit = kEachByte * 0x80;

static_assert(std::endian::native == std::endian::little);

// The padding after a record allows this at any of its bytes.
std::uint64_t eightBytesAt(const char* at) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

// Exact for the first such byte, which is all that is asked.
std::uint64_t bytesBelow(std::uint64_t bytes, std::uint64_t limit) {
  return (bytes - kEachByte * limit) & ~bytes & kEachHighBit;
}

bool sameBytes(const char* a, const char* b, std::size_t count) {
  for (; count > 8; count -= 8, a += 8, b += 8) {
    if (eightBytesAt(a) != eightBytesAt(b)) return false;
  }
  return count == 0 || (eightBytesAt(a) ^ eightBytesAt(b)) << (64 - 8 * count) == 0;
}

// Each returns the end of the value, or null if it is not a plain one.
const char* readPlainString(const char* start, const char* end, FieldValue& value) {
  std::uint64_t seen = 0;
  for (const char* at = start; at < end; at += 8) {
    const std::uint64_t bytes = eightBytesAt(at);
    seen |= bytes;
    const std::uint64_t stops = bytesBelow(bytes ^ (kEachByte * '"'), 1) |
                                bytesBelow(bytes ^ (kEachByte * '\\'), 1) | bytesBelow(bytes, ' ');
    if (stops == 0) continue;
    at += std::countr_zero(stops) / 8;
    if (at >= end || *at != '"') return nullptr;
    value.set(FieldValue::Kind::Text, {start, at});
    return (seen & kEachHighBit) == 0 || isUtf8(value.text) ? at + 1 : nullptr;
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
  shape.gaps.append(from, record.data() + record.size()).append(sizeof kEachByte, '\0');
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
  const char* gapsEnd = shape.gaps.data() + shape.gaps.size() - sizeof kEachByte;
  return end - at == gapsEnd - gap && sameBytes(at, gap, end - at);
}

}  // namespace tidemark

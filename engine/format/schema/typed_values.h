#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>

#include "engine/format/field_reader.h"

namespace tidemark {

// What a schema says that a number or some bytes stand for.
struct Meaning {
  enum class Kind : std::uint8_t {
    None,
    Date,
    TimeOfDay,
    Instant,
    LocalTime,
    Decimal,
    VariableDecimal,
    Uuid
  };

  Kind kind = Kind::None;
  std::int64_t perSecond = 1;  // of a time
  std::int64_t scale = 0;      // of a decimal

  // Of an Avro logical type, or of a name that Kafka Connect or Debezium gives a type.
  [[nodiscard]] static Meaning named(std::string_view name);
};

// Spells values as a JSON record would have them. Each lasts until the next call. The usual times
// and decimals are left unspelled, since most would only be parsed again.
class ValueSpeller {
 public:
  [[nodiscard]] FieldValue integer(std::int64_t value, const Meaning& meaning = {});
  [[nodiscard]] FieldValue unsignedInteger(std::uint64_t value);
  // The shortest decimal that reads back as the same float.
  [[nodiscard]] FieldValue real(float value);
  [[nodiscard]] FieldValue real(double value);
  [[nodiscard]] FieldValue bytes(std::string_view value, const Meaning& meaning = {});
  // Throws MalformedRecord unless it is UTF-8.
  [[nodiscard]] static FieldValue text(std::string_view value) {
    // Most text is short and ASCII, which this tells sooner than the library is called.
    std::uint64_t bits = 0;
    std::size_t at = 0;
    for (std::uint64_t word = 0; at + sizeof word <= value.size(); at += sizeof word, bits |= word)
      std::memcpy(&word, value.data() + at, sizeof word);
    for (; at < value.size(); ++at) bits |= static_cast<std::uint8_t>(value[at]);
    if ((bits & 0x8080'8080'8080'8080) != 0) requireUtf8(value);
    return {value, FieldValue::Kind::Text};
  }
  [[nodiscard]] static FieldValue flag(bool value) {
    return {value ? "true" : "false", FieldValue::Kind::Literal};
  }

  [[nodiscard]] FieldValue time(std::int64_t seconds, std::int64_t nanos) {
    constexpr std::int64_t kYear2200 = 7'258'118'400;
    if (seconds <= 0 || seconds >= kYear2200 || nanos < 0 || nanos >= kNanos ||
        nanos % kMicros != 0)
      return spellTime(seconds, nanos);
    return {.kind = FieldValue::Kind::Instant, .number = (seconds * kMillis) + (nanos / kMicros)};
  }
  [[nodiscard]] FieldValue money(std::int64_t units, std::int64_t nanos) {
    constexpr std::int64_t kCent = kNanos / 100;
    if (units <= -kNanos || units >= kNanos || nanos % kCent != 0) return spellMoney(units, nanos);
    return scaled((units * 100) + (nanos / kCent), 2);
  }
  // From big-endian two's complement.
  [[nodiscard]] FieldValue decimal(std::string_view unscaled, std::int64_t scale);

  // With its text, if it lacks that.
  [[nodiscard]] FieldValue spelled(const FieldValue& value);

  static constexpr std::int64_t kMillis = 1000;
  static constexpr std::int64_t kMicros = 1'000'000;
  static constexpr std::int64_t kNanos = 1'000'000'000;

 private:
  static void requireUtf8(std::string_view value);
  [[nodiscard]] FieldValue scaled(std::int64_t value, std::int64_t scale) {
    if (scale <= 0 || scale > 9) return spellScaled(value, scale);
    return {.kind = FieldValue::Kind::Scaled,
            .scale = static_cast<std::uint8_t>(scale),
            .number = value};
  }
  [[nodiscard]] FieldValue spellTime(std::int64_t seconds, std::int64_t nanos,
                                     bool isLocal = false);
  [[nodiscard]] FieldValue spellMoney(std::int64_t units, std::int64_t nanos);
  [[nodiscard]] FieldValue spellScaled(std::int64_t value, std::int64_t scale);
  [[nodiscard]] FieldValue withPoint(std::int64_t scale);
  [[nodiscard]] FieldValue outOfRange(std::int64_t value);

  std::string text_;
  std::int64_t day_ = INT64_MIN;  // since the epoch; nearly every time is on that of the one before
  std::array<char, 32> time_{};   // begins with that day
  std::array<char, 48> number_{};
};

}  // namespace tidemark

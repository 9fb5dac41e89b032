#include "engine/format/schema/typed_values.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/base/text.h"
#include "engine/base/time.h"
#include "engine/format/schema/value_sink.h"

namespace tidemark {

namespace {

constexpr std::int64_t kSecondsOfDay = 86'400;
// From the year 1 to the end of 9999.
constexpr std::int64_t kFirstSecond = -62'135'596'800;
constexpr std::int64_t kLastSecond = 253'402'300'799;

// The quotient rounded down, and the rest, which is not negative.
std::pair<std::int64_t, std::int64_t> divideDown(std::int64_t value, std::int64_t by) {
  const std::int64_t rest = value % by;
  return rest < 0 ? std::pair((value / by) - 1, rest + by) : std::pair(value / by, rest);
}

void spellDigits(char* end, std::int64_t value, int digits) {
  for (auto rest = static_cast<std::uint32_t>(value); digits > 0; --digits, rest /= 10)
    *--end = static_cast<char>('0' + (rest % 10));
}

template <class Number>
FieldValue spellNumber(std::span<char> room, Number value) {
  const std::string_view text(room.data(),
                              std::to_chars(room.data(), room.data() + room.size(), value).ptr);
  if constexpr (std::is_floating_point_v<Number>) {
    if (!std::isfinite(value)) return {text, FieldValue::Kind::Text};
  }
  return {text, FieldValue::Kind::Literal};
}

}  // namespace

Meaning Meaning::named(std::string_view name) {
  using enum Kind;
  constexpr std::int64_t kMillis = ValueSpeller::kMillis;
  constexpr std::int64_t kMicros = ValueSpeller::kMicros;
  constexpr std::int64_t kNanos = ValueSpeller::kNanos;
  // Debezium's timestamps are a database's date and time, which have no zone.
  static constexpr auto kMeanings = std::to_array<std::pair<std::string_view, Meaning>>({
      {"decimal", {Decimal}},
      {"uuid", {Uuid}},
      {"date", {Date}},
      {"time-millis", {TimeOfDay, kMillis}},
      {"time-micros", {TimeOfDay, kMicros}},
      {"timestamp-millis", {Instant, kMillis}},
      {"timestamp-micros", {Instant, kMicros}},
      {"timestamp-nanos", {Instant, kNanos}},
      {"local-timestamp-millis", {LocalTime, kMillis}},
      {"local-timestamp-micros", {LocalTime, kMicros}},
      {"local-timestamp-nanos", {LocalTime, kNanos}},
      {"org.apache.kafka.connect.data.Decimal", {Decimal}},
      {"org.apache.kafka.connect.data.Date", {Date}},
      {"org.apache.kafka.connect.data.Time", {TimeOfDay, kMillis}},
      {"org.apache.kafka.connect.data.Timestamp", {Instant, kMillis}},
      {"io.debezium.data.VariableScaleDecimal", {VariableDecimal}},
      {"io.debezium.time.Date", {Date}},
      {"io.debezium.time.Time", {TimeOfDay, kMillis}},
      {"io.debezium.time.MicroTime", {TimeOfDay, kMicros}},
      {"io.debezium.time.NanoTime", {TimeOfDay, kNanos}},
      {"io.debezium.time.Timestamp", {LocalTime, kMillis}},
      {"io.debezium.time.MicroTimestamp", {LocalTime, kMicros}},
      {"io.debezium.time.NanoTimestamp", {LocalTime, kNanos}},
  });
  const auto* found = std::ranges::find(kMeanings, name, [](const auto& one) { return one.first; });
  return found == kMeanings.end() ? Meaning() : found->second;
}

FieldValue ValueSpeller::integer(std::int64_t value, const Meaning& meaning) {
  using enum Meaning::Kind;
  constexpr std::size_t kDateLength = 10;
  if (meaning.kind == Date) {
    if (value < kFirstSecond / kSecondsOfDay || value > kLastSecond / kSecondsOfDay)
      return outOfRange(value);
    return {spellTime(value * kSecondsOfDay, 0).text.substr(0, kDateLength),
            FieldValue::Kind::Text};
  }
  if (meaning.kind != TimeOfDay && meaning.kind != Instant && meaning.kind != LocalTime)
    return spellNumber(number_, value);
  const auto [seconds, parts] = divideDown(value, meaning.perSecond);
  if (meaning.kind == TimeOfDay && (seconds < 0 || seconds >= kSecondsOfDay))
    return outOfRange(value);
  const std::int64_t nanos = parts * (kNanos / meaning.perSecond);
  if (meaning.kind == Instant) return time(seconds, nanos);
  FieldValue local = spellTime(seconds, nanos, true);
  if (meaning.kind == TimeOfDay) local.text.remove_prefix(kDateLength + 1);
  return local;
}

FieldValue ValueSpeller::spelled(const FieldValue& value) {
  if (value.kind == FieldValue::Kind::Instant)
    return spellTime(value.number / kMillis, value.number % kMillis * kMicros);
  return value.kind == FieldValue::Kind::Scaled ? spellScaled(value.number, value.scale) : value;
}

FieldValue ValueSpeller::unsignedInteger(std::uint64_t value) {
  return spellNumber(number_, value);
}

FieldValue ValueSpeller::real(float value) {
  return spellNumber(number_, value);
}

FieldValue ValueSpeller::real(double value) {
  return spellNumber(number_, value);
}

FieldValue ValueSpeller::bytes(std::string_view value, const Meaning& meaning) {
  constexpr std::size_t kUuidBytes = 16;
  if (meaning.kind == Meaning::Kind::Decimal) return decimal(value, meaning.scale);
  const absl::string_view all(value.data(), value.size());
  if (meaning.kind == Meaning::Kind::Uuid && value.size() == kUuidBytes) {
    text_ = absl::BytesToHexString(all);
    for (const std::size_t dash : {20, 16, 12, 8}) text_.insert(dash, 1, '-');
  } else {
    absl::Base64Escape(all, &text_);
  }
  return {text_, FieldValue::Kind::Text};
}

void ValueSpeller::requireUtf8(std::string_view value) {
  if (!isUtf8(value)) throw MalformedRecord("the record has text that is not UTF-8");
}

FieldValue ValueSpeller::spellTime(std::int64_t seconds, std::int64_t nanos, bool isLocal) {
  if (seconds < kFirstSecond || seconds > kLastSecond) return outOfRange(seconds);
  if (nanos < 0 || nanos >= kNanos) return outOfRange(nanos);
  const auto [day, second] = divideDown(seconds, kSecondsOfDay);
  char* const start = time_.data();
  if (std::exchange(day_, day) != day)
    (formatIso(Time(std::chrono::days(day))).substr(0, 10) + "T00:00:00.")
        .copy(start, time_.size());
  spellDigits(start + 13, second / 3600, 2);
  spellDigits(start + 16, second / 60 % 60, 2);
  spellDigits(start + 19, second % 60, 2);
  const bool isMillis = nanos % kMicros == 0;
  std::size_t length = isMillis ? 23 : 29;
  isMillis ? spellDigits(start + length, nanos / kMicros, 3)
           : spellDigits(start + length, nanos, 9);
  if (!isMillis && nanos % kMillis == 0) length = 26;
  if (!isLocal) start[length++] = 'Z';
  return {{start, length}, FieldValue::Kind::Text};
}

// As text that is neither a time nor a number, so it cannot be misread as one.
FieldValue ValueSpeller::outOfRange(std::int64_t value) {
  text_ = fmt::format("out of range ({})", value);
  return {text_, FieldValue::Kind::Text};
}

FieldValue ValueSpeller::spellMoney(std::int64_t units, std::int64_t nanos) {
  std::int64_t scale = 9;
  std::int64_t unit = kNanos;
  for (; scale > 2 && nanos % 10 == 0; --scale, nanos /= 10) unit /= 10;
  if (units > -kNanos && units < kNanos) return scaled((units * unit) + nanos, scale);
  text_ = mpz_class((mpz_class(units) * unit) + nanos).get_str();
  return withPoint(scale);
}

FieldValue ValueSpeller::decimal(std::string_view unscaled, std::int64_t scale) {
  constexpr std::int64_t kMostDigits = 300;
  constexpr std::size_t kMostBytes = 128;
  if (scale < -kMostDigits || scale > kMostDigits) return outOfRange(scale);
  if (unscaled.empty() || unscaled.size() > kMostBytes)
    return {"not a decimal", FieldValue::Kind::Text};
  const bool isNegative = (unscaled[0] & 0x80) != 0;
  if (unscaled.size() <= sizeof(std::uint64_t)) {
    std::uint64_t bits = isNegative ? UINT64_MAX : 0;
    for (const char byte : unscaled) bits = (bits << 8) | static_cast<std::uint8_t>(byte);
    return scaled(static_cast<std::int64_t>(bits), scale);
  }
  mpz_class value;
  mpz_import(value.get_mpz_t(), unscaled.size(), 1, 1, 1, 0, unscaled.data());
  if (isNegative) value -= mpz_class(1) << (8 * unscaled.size());
  text_ = value.get_str();
  return withPoint(scale);
}

FieldValue ValueSpeller::spellScaled(std::int64_t value, std::int64_t scale) {
  text_ = spellNumber(number_, value).text;
  return withPoint(scale);
}

// Of the integer in text_.
FieldValue ValueSpeller::withPoint(std::int64_t scale) {
  const std::size_t sign = text_.starts_with('-') ? 1 : 0;
  if (scale < 0 && text_ != "0") text_.append(-scale, '0');
  if (scale > 0) {
    const auto places = static_cast<std::size_t>(scale);
    if (text_.size() - sign <= places) text_.insert(sign, places + 1 + sign - text_.size(), '0');
    text_.insert(text_.size() - places, 1, '.');
  }
  return {text_, FieldValue::Kind::Literal};
}

}  // namespace tidemark

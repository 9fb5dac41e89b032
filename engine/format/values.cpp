#include "engine/format/values.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/format/amount_text.h"

namespace tidemark {
namespace {

// Stands for %Z, which Abseil would pass over.
constexpr const char* kZoneMark = "\x01";

std::optional<EpochUnit> epochUnitNamed(std::string_view name) {
  if (name == "s") return EpochUnit::Seconds;
  if (name == "ms") return EpochUnit::Millis;
  if (name == "us") return EpochUnit::Micros;
  if (name == "ns") return EpochUnit::Nanos;
  return std::nullopt;
}

bool hasOffset(const std::string& format) {
  return std::ranges::any_of(std::array{"%z", "%:z", "%Ez", "%s"},
                             [&](auto part) { return absl::StrContains(format, part); });
}

// People bring patterns from Python and `date`. Abseil's own %Y would take 26 for the year 26,
// and its %z takes no colon. Beside an offset, a zone's name adds nothing.
std::string libraryPattern(const std::string& format) {
  return absl::StrReplaceAll(format, {{"%%", "%%"},
                                      {"%Y", "%E4Y"},
                                      {"%F", "%E4Y-%m-%d"},
                                      {"%T.%f", "%H:%M:%E*S"},
                                      {"%S.%f", "%E*S"},
                                      {"%f", "%E*f"},
                                      {"%z", "%Ez"},
                                      {"%:z", "%Ez"},
                                      {"%Z", hasOffset(format) ? "%Z" : kZoneMark},
                                      {"%-", "%"}});
}

// The zone is the word of `text` that makes it fit `pattern` when the mark is put in its place.
std::optional<Time> readWithZone(const std::string& pattern, std::string_view text,
                                 TimeReading& reading) {
  constexpr std::size_t kLongestTime = 200;
  if (text.size() > kLongestTime) return std::nullopt;
  const std::string wordEnds = ' ' + pattern.substr(pattern.find(kZoneMark) + 1, 1);
  for (std::size_t at = text.size(); at-- > 0;) {
    const bool inWord = at > 0 && absl::ascii_isalpha(text[at - 1]);
    if (inWord || absl::ascii_isdigit(text[at])) continue;
    const std::string_view zone = text.substr(at, text.find_first_of(wordEnds, at) - at);
    const std::optional<Time> local =
        TimeZone().parse(pattern, std::string(text).replace(at, zone.size(), kZoneMark));
    if (local) return inWrittenZone(*local, zone, reading);
  }
  return std::nullopt;
}

DateOrder orderOf(std::string_view pattern) {
  if (pattern.size() < 5) return DateOrder::Unknown;
  if (pattern.starts_with("%d") && pattern.substr(3, 2) == "%m") return DateOrder::DayFirst;
  if (pattern.starts_with("%m") && pattern.substr(3, 2) == "%d") return DateOrder::MonthFirst;
  return DateOrder::Unknown;
}

// Spreadsheets keep too few digits to mean parts of a second.
std::optional<Time> fromDays(std::string_view text, int daysTo1970, const TimeZone& zone) {
  constexpr Int128 kBillion = 1'000'000'000;
  constexpr Int128 kMostDays = 3'000'000;
  const std::optional<Int128> days =
      parseBillionths(absl::StrReplaceAll(std::string(text), {{",", "."}}), Rounding::HalfToEven);
  if (!days || *days < 0 || *days > kMostDays * kBillion) return std::nullopt;
  const Int128 seconds = (*days * 86'400 + kBillion / 2) / kBillion - Int128{daysTo1970} * 86'400;
  return ifReadable(zone.fromLocal(fromMillis(static_cast<std::int64_t>(seconds * 1000))));
}

DecimalMark markOf(const FieldSettings& fields, DecimalMark found) {
  if (fields.decimal.empty()) return found;
  return fields.decimal == "," ? DecimalMark::Comma : DecimalMark::Point;
}

}  // namespace

std::optional<Decimal> amountWith(DecimalMark mark, std::string_view text) {
  const std::optional<std::string> plain = plainAmount(text, mark);
  return plain ? Decimal::parseAmount(*plain) : std::nullopt;
}

bool isRoundedNumber(std::string_view id) {
  if (id.size() < 5 || id[id.size() - 3] != '+' || absl::ascii_tolower(id[id.size() - 4]) != 'e')
    return false;
  const std::string_view mantissa = id.substr(0, id.size() - 4);
  int exponent = 0;
  const bool isNumber = absl::SimpleAtoi(std::string(id.substr(id.size() - 2)), &exponent) &&
                        mantissa.find_first_not_of("0123456789.,") == std::string_view::npos;
  return isNumber && std::ranges::count_if(mantissa, absl::ascii_isdigit) <= exponent;
}

ValueFormat::ValueFormat(const FieldSettings& fields, const Conventions& found, ReadingRules rules)
    : rules_(rules),
      zone_(fields.timeZone),
      timeFormat_(fields.timeFormat),
      pattern_(libraryPattern(fields.timeFormat)),
      patternHasOffset_(hasOffset(fields.timeFormat)),
      unit_(epochUnitNamed(fields.timeFormat)),
      orderOfPattern_(orderOf(pattern_)),
      order_(orderOfPattern_ == DateOrder::Unknown ? found.dateOrder : orderOfPattern_),
      recognisesDecimals_(fields.decimal.empty()),
      mark_(markOf(fields, found.decimalMark)) {}

std::optional<Number> ValueFormat::number(std::string_view text) const {
  text = trimmed(text);
  if (mark_ != DecimalMark::Comma) {
    if (const std::optional<Number> plain = Number::parse(text)) return plain;
  }
  if (mark_ == DecimalMark::Unknown && !amount(text)) return std::nullopt;
  const std::optional<std::string> plain =
      plainAmount(text, mark_ == DecimalMark::Comma ? mark_ : DecimalMark::Point);
  return plain ? Number::parse(*plain) : std::nullopt;
}

std::optional<Decimal> ValueFormat::amount(std::string_view text) const {
  text = trimmed(text);
  if (mark_ == DecimalMark::Comma) return amountWith(mark_, text);
  if (const std::optional<Decimal> plain = Decimal::parseAmount(text)) return plain;
  const std::optional<Decimal> amount = amountWith(DecimalMark::Point, text);
  if (!amount || mark_ == DecimalMark::Point) return amount;
  return amountWith(DecimalMark::Comma, text).value_or(*amount) == amount ? amount : std::nullopt;
}

std::string_view ValueFormat::timeFault(std::string_view text) const {
  if (!timeFormat_.empty()) return "does not follow fields.time_format";
  text = trimmed(text);
  if (!parseWrittenTime(text, zone_, DateOrder::DayFirst) &&
      !parseWrittenTime(text, zone_, DateOrder::MonthFirst)) {
    return "is not a time";
  }
  return order_ == DateOrder::Unknown ? "needs fields.time_format, to tell day from month"
                                      : "has day and month in another order than the rest";
}

std::string_view ValueFormat::amountFault(std::string_view text) const {
  text = trimmed(text);
  if (Decimal::parse(text) && !Decimal::parseAmount(text)) return "is too large";
  if (!amountWith(DecimalMark::Point, text) && !amountWith(DecimalMark::Comma, text)) {
    return "is not a number";
  }
  if (mark_ == DecimalMark::Unknown) return "needs fields.decimal, to tell its decimal mark";
  return recognisesDecimals_ ? "has another decimal mark than the rest"
                             : "does not follow fields.decimal";
}

bool ValueFormat::readsTimesLike(const ValueFormat& other) const {
  return timeFormat_ == other.timeFormat_ && zone_.name() == other.zone_.name();
}

Time ValueFormat::readOtherTime(std::string_view text, bool anyFormat) const {
  text = trimmed(text);
  if (text.empty()) return kUnread;
  TimeReading reading{zone_, order_, rules_};
  const std::optional<Time> time = readAnyTime(text, anyFormat, reading);
  if (time) repeat_ = std::chrono::floor<Recurrence>(reading.repeatsAfter);
  return time.value_or(kUnread);
}

std::optional<Time> ValueFormat::readAnyTime(std::string_view text, bool anyFormat,
                                             TimeReading& reading) const {
  if (!timeFormat_.empty()) {
    const std::optional<Time> time = readAsFormatted(text, reading);
    // A pattern such as %d/%m/%Y %H:%M is there to settle the order. Spreadsheets leave out
    // seconds and midnights as they please.
    if (time || (!anyFormat && orderOfPattern_ == DateOrder::Unknown)) return time;
  }
  if (const std::optional<Time> time = parseWrittenTime(text, reading)) return time;
  if (!timeFormat_.empty() && !anyFormat) return std::nullopt;
  return parseEpoch(text, EpochUnit::BySize);
}

std::optional<Time> ValueFormat::readAsFormatted(std::string_view text,
                                                 TimeReading& reading) const {
  constexpr int kSpreadsheetDaysTo1970 = 25'569;  // from 30 December 1899
  if (unit_) return parseEpoch(text, *unit_);
  if (absl::StrContains(pattern_, kZoneMark)) return readWithZone(pattern_, text, reading);
  const bool inDays = timeFormat_ == "days" || timeFormat_ == "excel";
  const std::optional<Time> time =
      inDays ? fromDays(text, timeFormat_ == "days" ? 0 : kSpreadsheetDaysTo1970, zone_)
             : zone_.parse(pattern_, text);
  if (time && !patternHasOffset_ && rules_ >= ReadingRules::Format2)
    reading.repeatsAfter = zone_.repeatsAfter(*time);
  return time;
}

}  // namespace tidemark

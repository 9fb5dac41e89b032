#include "engine/input/values.h"

#include <algorithm>

#include "engine/model/text.h"

namespace tidemark {
namespace {

std::optional<EpochUnit> epochUnitNamed(std::string_view name) {
  if (name == "s") return EpochUnit::Seconds;
  if (name == "ms") return EpochUnit::Millis;
  if (name == "us") return EpochUnit::Micros;
  if (name == "ns") return EpochUnit::Nanos;
  return std::nullopt;
}

// 1.234,50 as 1234.50. The other mark must group digits in threes, or 1.5 would be read as 15.
std::optional<std::string> withPlainPoint(std::string_view text, char point) {
  const char grouping = point == ',' ? '.' : ',';
  const std::size_t whole = std::min(text.find(point), text.size());
  const std::size_t firstDigit = text.find_first_not_of("+-");
  const bool grouped = text.find(grouping) != std::string_view::npos;
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool groupEnds = grouped && at >= firstDigit && at < whole && (whole - at) % 4 == 0;
    if (groupEnds != (text[at] == grouping)) return std::nullopt;
    if (groupEnds && (at == firstDigit || text[firstDigit] == '0')) return std::nullopt;
    if (!groupEnds) plain += text[at] == point ? '.' : text[at];
  }
  return plain;
}

}  // namespace

ValueFormat::ValueFormat(const FieldSettings& fields)
    : zone_(fields.timeZone),
      timeFormat_(fields.timeFormat),
      unit_(epochUnitNamed(fields.timeFormat)),
      decimal_(fields.decimal) {}

std::optional<Decimal> ValueFormat::amount(std::string_view text) const {
  text = trimmed(text);
  if (decimal_.empty()) return Decimal::parseAmount(text);
  const std::optional<std::string> plain = withPlainPoint(text, decimal_[0]);
  return plain ? Decimal::parseAmount(*plain) : std::nullopt;
}

bool ValueFormat::readsTimesLike(const ValueFormat& other) const {
  return timeFormat_ == other.timeFormat_ && zone_.name() == other.zone_.name();
}

Time ValueFormat::readTime(std::string_view text, bool anyFormat) const {
  text = trimmed(text);
  if (text.empty()) return kUnread;
  if (!timeFormat_.empty()) {
    const std::optional<Time> time =
        unit_ ? parseEpoch(text, *unit_) : zone_.parse(timeFormat_, text);
    if (time || !anyFormat) return time.value_or(kUnread);
  }
  if (const std::optional<Time> time = parseIso(text, zone_)) return *time;
  return parseEpoch(text, EpochUnit::BySize).value_or(kUnread);
}

}  // namespace tidemark

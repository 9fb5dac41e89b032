#include "engine/model/time.h"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <array>
#include <charconv>

#include "engine/model/decimal.h"

namespace tidemark {
namespace {

using namespace std::chrono_literals;

// The years 1 to 9999, which ISO 8601 can write.
constexpr TimeRange kReadableTimes{fromMillis(-62'135'596'800'000),
                                   fromMillis(253'402'300'800'000)};
constexpr Duration kLongestDuration = std::chrono::days(365'000);
constexpr absl::CivilSecond kCivilEpoch(1970, 1, 1, 0, 0, 0);

struct DurationUnit {
  std::string_view name;
  Duration length;
};
constexpr std::array<DurationUnit, 5> kDurationUnits{
    {{"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};

std::optional<Time> ifReadable(Time time) {
  return kReadableTimes.contains(time) ? std::optional(time) : std::nullopt;
}

class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool atEnd() const { return rest_.empty(); }
  [[nodiscard]] bool atDigit() const { return !atEnd() && rest_[0] >= '0' && rest_[0] <= '9'; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  bool take(char wanted) {
    if (atEnd() || rest_[0] != wanted) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool takeNumber(int fewestDigits, int mostDigits, int& value) {
    int digits = 0;
    for (value = 0; digits < mostDigits && atDigit(); ++digits) {
      value = value * 10 + (rest_[0] - '0');
      rest_.remove_prefix(1);
    }
    return digits >= fewestDigits;
  }

 private:
  std::string_view rest_;
};

std::optional<Time> scanDate(TimeScanner& in) {
  int year = 0;
  int month = 0;
  int day = 0;
  if (!in.takeNumber(4, 4, year) || !in.take('-') || !in.takeNumber(1, 2, month) || !in.take('-') ||
      !in.takeNumber(1, 2, day)) {
    return std::nullopt;
  }
  const auto date = std::chrono::year(year) / month / day;
  return date.ok() ? std::optional<Time>(std::chrono::sys_days(date)) : std::nullopt;
}

std::optional<Duration> scanTimeOfDay(TimeScanner& in) {
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!in.takeNumber(1, 2, hour) || !in.take(':') || !in.takeNumber(2, 2, minute)) return {};
  Duration fraction{};
  if (in.take(':')) {
    if (!in.takeNumber(2, 2, second)) return {};
    if (in.take('.') || in.take(',')) {
      if (!in.atDigit()) return {};
      int digit = 0;
      for (int worth = 100; in.takeNumber(1, 1, digit); worth /= 10) {
        fraction += Duration(digit * worth);
      }
    }
  }
  if (hour > 23 || minute > 59 || second > 60) return {};
  return hour * 1h + minute * 1min + second * 1s + fraction;
}

// The rest of a time, after its digits: an offset, and perhaps Java's [Europe/Paris].
std::optional<Duration> scanOffset(TimeScanner& in) {
  Duration offset{};
  in.take(' ');
  if (in.rest() == "UTC" || in.rest() == "GMT") return offset;
  if (!in.take('Z') && !in.take('z')) {
    const bool behind = in.take('-');
    int hours = 0;
    int minutes = 0;
    if ((!behind && !in.take('+')) || !in.takeNumber(2, 2, hours)) return {};
    if ((in.take(':') || in.atDigit()) && !in.takeNumber(2, 2, minutes)) return {};
    if (hours > 23 || minutes > 59) return {};
    offset = (hours * 1h + minutes * 1min) * (behind ? -1 : 1);
  }
  const bool ended = in.atEnd() || (in.rest().starts_with('[') && in.rest().ends_with(']'));
  return ended ? std::optional(offset) : std::nullopt;
}

}  // namespace

struct TimeZone::Rules {
  absl::TimeZone zone;
};

std::optional<TimeZone> TimeZone::named(const std::string& name) {
  TimeZone found;
  if (name == "UTC") return found;
  absl::TimeZone zone;
  // "localtime" and paths would make results depend on the machine.
  if (name == "localtime" || name.starts_with('/') || name.starts_with("file:")) return {};
  if (name.empty() || !absl::LoadTimeZone(name, &zone)) return {};
  found.rules_ = std::make_shared<Rules>(Rules{zone});
  return found;
}

std::string TimeZone::name() const {
  return rules_ ? rules_->zone.name() : "UTC";
}

Time TimeZone::toLocal(Time time) const {
  if (!rules_) return time;
  const absl::CivilSecond civil = rules_->zone.At(absl::FromUnixMillis(toMillis(time))).cs;
  return Time((civil - kCivilEpoch) * 1s) + (time - alignDown(time, 1s));
}

Time TimeZone::fromLocal(Time local) const {
  if (!rules_) return local;
  const Time whole = alignDown(local, 1s);
  const absl::Time found = rules_->zone.At(kCivilEpoch + toMillis(whole) / 1000).pre;
  return fromMillis(absl::ToUnixMillis(found)) + (local - whole);
}

std::string TimeZone::format(const char* pattern, Time time) const {
  return absl::FormatTime(pattern, absl::FromUnixMillis(toMillis(time)),
                          rules_ ? rules_->zone : absl::UTCTimeZone());
}

std::optional<Time> TimeZone::parse(const std::string& pattern, std::string_view text) const {
  absl::Time time;
  if (!absl::ParseTime(pattern, std::string(text), rules_ ? rules_->zone : absl::UTCTimeZone(),
                       &time, nullptr)) {
    return std::nullopt;
  }
  return ifReadable(fromMillis(absl::ToUnixMillis(time)));
}

std::string formatIso(Time time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     clock.subseconds().count());
}

std::optional<Time> parseIso(std::string_view text, const TimeZone& zone) {
  TimeScanner in(text);
  const std::optional<Time> date = scanDate(in);
  if (!date) return std::nullopt;
  if (in.atEnd()) return ifReadable(zone.fromLocal(*date));
  if (!in.take('T') && !in.take(' ') && !in.take('t')) return std::nullopt;
  const std::optional<Duration> timeOfDay = scanTimeOfDay(in);
  if (!timeOfDay) return std::nullopt;
  if (in.atEnd()) return ifReadable(zone.fromLocal(*date + *timeOfDay));
  const std::optional<Duration> offset = scanOffset(in);
  return offset ? ifReadable(*date + *timeOfDay - *offset) : std::nullopt;
}

std::optional<Time> parseEpoch(std::string_view text, EpochUnit unit) {
  constexpr Int128 kBillion = 1'000'000'000;
  const std::optional<Int128> billionths = parseBillionths(text, Rounding::Down);
  if (!billionths) return std::nullopt;
  if (unit == EpochUnit::BySize) {
    const Int128 size = *billionths < 0 ? -*billionths : *billionths;
    unit = EpochUnit::Nanos;
    if (size < kBillion * 100'000'000'000'000'000) unit = EpochUnit::Micros;
    if (size < kBillion * 100'000'000'000'000) unit = EpochUnit::Millis;
    if (size < kBillion * 100'000'000'000) unit = EpochUnit::Seconds;
  }
  Int128 perMilli = kBillion;
  if (unit == EpochUnit::Seconds) perMilli /= 1000;
  if (unit == EpochUnit::Micros) perMilli *= 1000;
  if (unit == EpochUnit::Nanos) perMilli *= 1'000'000;
  const Int128 millis = (*billionths - (*billionths < 0 ? perMilli - 1 : 0)) / perMilli;
  if (millis < toMillis(kDistantPast) || millis > toMillis(kDistantFuture)) return std::nullopt;
  return ifReadable(fromMillis(static_cast<std::int64_t>(millis)));
}

std::optional<Duration> parseDuration(std::string_view text) {
  if (text == "0") return Duration::zero();
  if (text.empty()) return std::nullopt;
  Duration total{};
  while (!text.empty()) {
    std::uint64_t count = 0;
    const auto [after, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(after - text.data());
    const std::string_view name = text.substr(0, text.find_first_of("0123456789"));
    text.remove_prefix(name.size());
    Duration length{};
    for (const DurationUnit& unit : kDurationUnits) {
      if (unit.name == name) length = unit.length;
    }
    if (length == Duration::zero()) return std::nullopt;
    if (count > static_cast<std::uint64_t>((kLongestDuration - total) / length)) return {};
    total += length * static_cast<std::int64_t>(count);
  }
  return total;
}

std::string formatDuration(Duration duration) {
  if (duration == Duration::zero()) return "0s";
  std::string text;
  for (const DurationUnit& unit : kDurationUnits) {
    if (unit.length == 24h && duration < 48h) continue;  // 24h reads better than 1d
    if (duration >= unit.length) text += fmt::format("{}{}", duration / unit.length, unit.name);
    duration %= unit.length;
  }
  return text;
}

}  // namespace tidemark

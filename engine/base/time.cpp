#include "engine/base/time.h"

#include <absl/strings/ascii.h>
#include <absl/time/time.h>
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <clocale>

#include "engine/base/decimal.h"
#include "engine/base/time_text.h"

namespace tidemark {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestDuration = std::chrono::days(365'000);
constexpr absl::CivilSecond kCivilEpoch(1970, 1, 1, 0, 0, 0);

struct DurationUnit {
  std::string_view name;
  Duration length;
};
constexpr std::array<DurationUnit, 5> kDurationUnits{
    {{"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};

// Abseil leaves %b and %p to the C library, which follows the locale that Qt sets.
class PlainLocale {
 public:
  PlainLocale() : before_(::uselocale(plain())) {}
  ~PlainLocale() { ::uselocale(before_); }
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;

 private:
  static locale_t plain() {
    static locale_t made = ::newlocale(LC_ALL_MASK, "C", nullptr);
    return made;
  }

  locale_t before_;
};

}  // namespace

struct TimeZone::Rules {
  std::string name;
  std::optional<absl::TimeZone> loaded;

  [[nodiscard]] absl::TimeZone zone() const {
    if (loaded) return *loaded;
    throw MissingZone(
        "This machine does not have the time zone {}, which the pipeline names. Install the "
        "package "
        "tzdata, or tzdata-legacy for an old name such as US/Eastern.",
        name);
  }
};

std::optional<TimeZone> TimeZone::named(const std::string& name) {
  TimeZone found;
  if (name == "UTC") return found;
  absl::TimeZone zone;
  // The machine's own zone, by any of its names, and paths would make results depend on it.
  const bool isPath = name.starts_with('/') || name.find('.') != std::string::npos;
  if (isPath || name == "localtime" || name.starts_with("file:") || name.starts_with("libc:")) {
    return {};
  }
  const bool isOffset = name.starts_with('+') || name.starts_with('-');
  if (name.empty() || !absl::LoadTimeZone(isOffset ? "Fixed/UTC" + name + ":00" : name, &zone))
    return {};
  found.rules_ = std::make_shared<Rules>(Rules{name, zone});
  return found;
}

TimeZone TimeZone::missing(std::string name) {
  TimeZone zone;
  zone.rules_ = std::make_shared<Rules>(Rules{std::move(name)});
  return zone;
}

bool TimeZone::isMissing() const {
  return rules_ && !rules_->loaded;
}

std::string TimeZone::name() const {
  return rules_ ? rules_->name : "UTC";
}

Time TimeZone::toLocal(Time time) const {
  if (!rules_) return time;
  const absl::CivilSecond civil = rules_->zone().At(absl::FromUnixMillis(toMillis(time))).cs;
  return Time((civil - kCivilEpoch) * 1s) + (time - alignDown(time, 1s));
}

Time TimeZone::fromLocal(Time local) const {
  if (!rules_) return local;
  const Time whole = alignDown(local, 1s);
  const absl::Time found = rules_->zone().At(kCivilEpoch + toMillis(whole) / 1000).pre;
  return fromMillis(absl::ToUnixMillis(found)) + (local - whole);
}

Duration TimeZone::repeatsAfter(Time time) const {
  if (!rules_) return {};
  const absl::TimeZone zone = rules_->zone();
  const absl::Time second = absl::FromUnixMillis(toMillis(alignDown(time, 1s)));
  return absl::ToChronoMilliseconds(zone.At(zone.At(second).cs).post - second);
}

std::optional<Duration> TimeZone::offsetCalled(std::string_view abbreviation, Time time) const {
  if (!rules_) return std::nullopt;
  for (const int days : {0, -1, 1, -91, 91, -182, 182}) {
    const auto then = rules_->zone().At(absl::FromUnixMillis(toMillis(time + days * 24h)));
    if (then.zone_abbr == abbreviation) return then.offset * 1s;
  }
  return std::nullopt;
}

std::string TimeZone::format(const char* pattern, Time time) const {
  return absl::FormatTime(pattern, absl::FromUnixMillis(toMillis(time)),
                          rules_ ? rules_->zone() : absl::UTCTimeZone());
}

std::optional<Time> TimeZone::parse(const std::string& pattern, std::string_view text) const {
  const PlainLocale locale;
  absl::Time time;
  if (!absl::ParseTime(pattern, std::string(text), rules_ ? rules_->zone() : absl::UTCTimeZone(),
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
  if (text.size() < 5 || text[4] != '-' || !absl::ascii_isdigit(text[2])) return std::nullopt;
  return parseWrittenTime(text, zone, DateOrder::Unknown);
}

std::optional<Time> parseEpoch(std::string_view text, EpochUnit unit) {
  // Whole milliseconds are the most common, and need no 128-bit division.
  if (std::int64_t millis = 0; unit == EpochUnit::BySize && text.size() == 13) {
    const char* end = text.data() + text.size();
    const bool whole = std::from_chars(text.data(), end, millis).ptr == end;
    if (whole && millis >= 100'000'000'000) return fromMillis(millis);
  }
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

#include "engine/base/time_text.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "engine/base/text.h"

namespace tidemark {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::string_view, 12> kMonthNames{
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdayNames{
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

// Only those with one meaning: IST, BST and CST have several.
constexpr std::array<std::pair<std::string_view, int>, 25> kZoneHours{
    {{"Z", 0},    {"z", 0},     {"UTC", 0},   {"GMT", 0},  {"UT", 0},   {"EST", -5}, {"EDT", -4},
     {"CDT", -5}, {"MST", -7},  {"MDT", -6},  {"PST", -8}, {"PDT", -7}, {"WET", 0},  {"WEST", 1},
     {"CET", 1},  {"CEST", 2},  {"EET", 2},   {"EEST", 3}, {"JST", 9},  {"KST", 9},  {"HKT", 8},
     {"SGT", 8},  {"AEST", 10}, {"AEDT", 11}, {"NZST", 12}}};

// These are read from format 2 on.
constexpr std::array<std::pair<std::string_view, int>, 10> kMoreZoneMinutes{{{"NZDT", 780},
                                                                             {"ACST", 570},
                                                                             {"ACDT", 630},
                                                                             {"AWST", 480},
                                                                             {"MSK", 180},
                                                                             {"SAST", 120},
                                                                             {"WIB", 420},
                                                                             {"AKST", -540},
                                                                             {"AKDT", -480},
                                                                             {"HST", -600}}};

class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool atEnd() const { return rest_.empty(); }
  [[nodiscard]] bool atDigit() const { return !atEnd() && rest_[0] >= '0' && rest_[0] <= '9'; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  bool take(std::string_view wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(wanted.size());
    return true;
  }

  // Which of `choices` came next, or 0.
  char takeOneOf(std::string_view choices) {
    if (atEnd() || choices.find(rest_[0]) == std::string_view::npos) return 0;
    const char found = rest_[0];
    rest_.remove_prefix(1);
    return found;
  }

  // Newer versions of Java, macOS and browsers put a no-break space before AM and PM.
  bool takeSpaces() {
    const std::size_t before = rest_.size();
    while (take(" ") || take("\u00A0") || take("\u202F")) {
    }
    return rest_.size() < before;
  }

  // Returns how many digits there were.
  int takeNumber(int mostDigits, int& value) {
    int digits = 0;
    for (value = 0; digits < mostDigits && atDigit(); ++digits) {
      value = value * 10 + (rest_[0] - '0');
      rest_.remove_prefix(1);
    }
    return digits;
  }

  [[nodiscard]] std::string_view nextWord() const {
    return {rest_.begin(), std::ranges::find_if_not(rest_, absl::ascii_isalpha)};
  }

  // The place, from 1, of the name that comes next, whole or cut to three letters or more; or 0.
  template <std::size_t Count>
  int takeName(const std::array<std::string_view, Count>& names) {
    const std::string_view word = nextWord();
    if (word.size() < 3) return 0;
    for (std::size_t at = 0; at < Count; ++at) {
      if (!std::ranges::equal(word, names[at].substr(0, word.size()), {}, absl::ascii_tolower)) {
        continue;
      }
      take(word);
      take(".");
      return static_cast<int>(at) + 1;
    }
    return 0;
  }

 private:
  std::string_view rest_;
};

struct WrittenDate {
  int year = -1;  // until it is read: `date` prints it after the time
  int month = 0;
  int day = 0;
  bool likeMail = false;  // RFC 2822, where CST is American
};

bool scanYear(TimeScanner& in, WrittenDate& date) {
  const int digits = in.takeNumber(5, date.year);
  if (digits == 2) date.year += date.year < 69 ? 2000 : 1900;  // as POSIX has it
  return digits == 2 || digits == 4;
}

void skipOrdinal(TimeScanner& in) {
  const std::string_view word = in.nextWord();
  if (word == "st" || word == "nd" || word == "rd" || word == "th") in.take(word);
}

// March 14, 2026, or the Mar 14 of Mar 14 10:00:00 2026.
bool scanAfterMonthName(TimeScanner& in, WrittenDate& date) {
  if (!in.takeSpaces()) in.takeOneOf("-/");
  if (in.takeNumber(2, date.day) == 0 || in.atDigit()) return false;
  skipOrdinal(in);
  if (in.rest().substr(0, 4).find(':') != std::string_view::npos) return true;
  in.takeOneOf(",-/");
  in.takeSpaces();
  return scanYear(in, date);
}

// The rest of 14 Mar 2026, 14.03.2026 or 3/14/26.
bool scanAfterFirstNumber(TimeScanner& in, int first, DateOrder order, WrittenDate& date) {
  skipOrdinal(in);
  const char mark = in.takeOneOf("-/.");
  in.takeSpaces();
  if (const int month = in.takeName(kMonthNames); month != 0) {
    date = {.month = month, .day = first, .likeMail = true};
    in.takeOneOf(",-/");
    in.takeSpaces();
    return scanYear(in, date);
  }
  int second = 0;
  if (mark == 0 || in.takeNumber(2, second) == 0 || !in.take({&mark, 1})) return false;
  in.takeSpaces();
  // 26-03-14 may as well begin with its year.
  if (TimeScanner ahead = in; mark == '-' && ahead.takeNumber(4, date.year) < 4) return false;
  if (order == DateOrder::Unknown && mark != '.' && first != second) return false;
  date.day = order == DateOrder::MonthFirst ? second : first;
  date.month = order == DateOrder::MonthFirst ? first : second;
  return scanYear(in, date);
}

bool scanDate(TimeScanner& in, DateOrder order, WrittenDate& date) {
  if (in.takeName(kWeekdayNames) != 0) {
    in.take(",");
    in.takeSpaces();
  }
  date.month = in.takeName(kMonthNames);
  if (date.month != 0) return scanAfterMonthName(in, date);
  int first = 0;
  const int digits = in.takeNumber(8, first);
  if (digits == 1 || digits == 2) return scanAfterFirstNumber(in, first, order, date);
  if (digits == 8) {
    date = {first / 10'000, first / 100 % 100, first % 100};
    return !in.atEnd() && in.rest()[0] != '.' && !in.atDigit();  // or it is an epoch number
  }
  date.year = first;
  const char mark = in.takeOneOf("-/.");
  if (digits != 4 || mark == 0) return false;
  date.month = in.takeName(kMonthNames);
  return (date.month != 0 || in.takeNumber(2, date.month) > 0) && in.take({&mark, 1}) &&
         in.takeNumber(2, date.day) > 0;
}

bool scanHalfOfDay(TimeScanner& in, int& hour) {
  TimeScanner ahead = in;
  ahead.takeSpaces();
  const char half = absl::ascii_tolower(ahead.takeOneOf("AaPp"));
  ahead.take(".");
  if (half == 0 || ahead.takeOneOf("Mm") == 0 || !ahead.nextWord().empty()) return true;
  ahead.take(".");
  in = ahead;
  if (hour > 12 || (hour == 0 && half == 'p')) return false;
  hour = hour % 12 + (half == 'p' ? 12 : 0);
  return true;
}

// What ISO 8601 allows besides: T10, T10.25 for a quarter past, and 24:00 for the end of the day.
std::optional<Duration> scanRareTimeOfDay(TimeScanner& in, bool afterT) {
  TimeScanner ahead = in;
  int hour = 0;
  if (ahead.takeNumber(2, hour) != 2) return {};
  Duration time = hour * 1h;
  if (hour == 24) {
    while (ahead.takeOneOf(":.0") != 0) {
    }
  } else if (hour > 24 || !afterT) {
    return {};
  } else if (ahead.takeOneOf(".,") != 0) {
    int fraction = 0;
    Duration::rep scale = 1;
    for (int digits = ahead.takeNumber(9, fraction); digits > 0; --digits) scale *= 10;
    if (scale == 1) return {};
    time += Duration(1h) * fraction / scale;
  }
  if (ahead.atDigit() || ahead.takeOneOf(":.") != 0) return {};
  in = ahead;
  return time;
}

// 10:00, 1:00:00.5 PM, Oracle's 10.00.00, or ISO 8601's 100000.
std::optional<Duration> scanTimeOfDay(TimeScanner& in) {
  int hour = 0;
  int minute = 0;
  int second = 0;
  const int digits = in.takeNumber(2, hour);
  const char mark = in.takeOneOf(":.");
  if (digits == 0 || in.takeNumber(2, minute) != 2) return {};
  Duration fraction{};
  if (mark == 0 ? in.atDigit() : in.take({&mark, 1})) {
    if (in.takeNumber(2, second) != 2) return {};
    if (in.takeOneOf(".,") != 0) {
      if (!in.atDigit()) return {};
      int digit = 0;
      for (int worth = 100; in.takeNumber(1, digit) == 1; worth /= 10) {
        fraction += Duration(digit * worth);
      }
    }
  }
  if (in.atDigit() || !scanHalfOfDay(in, hour) || hour > 23 || minute > 59 || second > 60)
    return {};
  return hour * 1h + minute * 1min + second * 1s + fraction;
}

// +01:00, -0530, +1. A name may follow, which adds nothing: [Europe/Paris], CET, (Pacific Time).
std::optional<Duration> scanOffset(TimeScanner& in) {
  const char sign = in.take("\u2212") ? '-' : in.takeOneOf("+-");
  int hours = 0;
  int minutes = 0;
  if (sign == 0 || in.takeNumber(2, hours) == 0) return {};
  if ((in.take(":") || in.atDigit()) && in.takeNumber(2, minutes) != 2) return {};
  if (hours > 23 || minutes > 59) return {};
  return (hours * 1h + minutes * 1min) * (sign == '-' ? -1 : 1);
}

bool isOnlyAZoneName(TimeScanner in, ReadingRules rules) {
  const bool spaced = in.takeSpaces();
  // Go prints the name of a zone that has none as +03.
  if (TimeScanner ahead = in; rules >= ReadingRules::Format2 && spaced && scanOffset(ahead))
    return ahead.atEnd();
  const std::string_view rest = in.rest();
  const bool letters = spaced && rest.size() >= 3 && std::ranges::all_of(rest, absl::ascii_isupper);
  return rest.empty() || letters || (rest.starts_with('[') && rest.ends_with(']')) ||
         (rest.starts_with('(') && rest.ends_with(')'));
}

Time fromLocalIn(const TimeZone& zone, Time local, TimeReading& reading) {
  const Time time = zone.fromLocal(local);
  if (reading.rules >= ReadingRules::Format2) reading.repeatsAfter = zone.repeatsAfter(time);
  return time;
}

std::optional<Duration> offsetOfAbbreviation(std::string_view word, Time local,
                                             const TimeReading& reading) {
  if (reading.rules >= ReadingRules::Format2 && word.size() > 2 && word != "UTC" && word != "GMT") {
    if (const std::optional<Duration> own = reading.zone.offsetCalled(word, local)) return own;
    for (const auto& [name, minutes] : kMoreZoneMinutes) {
      if (name == word) return minutes * 1min;
    }
  }
  for (const auto& [name, hours] : kZoneHours) {
    if (name == word) return hours * 1h;
  }
  return std::nullopt;
}

// [2026,3,14,10,0], as Java's Jackson writes a local time. Seconds and nanoseconds may follow.
std::optional<Time> scanListedTime(TimeScanner in, TimeReading& reading) {
  std::array<int, 7> parts{};
  std::size_t count = 0;
  for (bool more = in.take("["); more && count < parts.size(); more = in.take(",")) {
    in = TimeScanner(trimmed(in.rest()));
    if (in.takeNumber(9, parts.at(count++)) == 0) return {};
    in = TimeScanner(trimmed(in.rest()));
  }
  const auto [year, month, day, hour, minute, second, nanos] = parts;
  if (in.rest() != "]" || year < 1000 || year > 9999 || month > 12 || day > 31) return {};
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok() || hour > 23 || minute > 59 || second > 60) return {};
  const Time local = std::chrono::sys_days(date) + hour * 1h + minute * 1min + second * 1s +
                     Duration(nanos / 1'000'000);
  return ifReadable(fromLocalIn(reading.zone, local, reading));
}

std::optional<Time> inNamedZone(Time local, std::string_view name, TimeReading& reading) {
  constexpr std::size_t kLongestName = 40;
  if (name.starts_with('[') && name.ends_with(']')) name = name.substr(1, name.size() - 2);
  const bool hasHours = reading.rules >= ReadingRules::Format2 && name.starts_with("Etc/GMT");
  const auto fits = [&](char c) {
    return absl::ascii_isalpha(c) || c == '/' || c == '_' || c == '-' ||
           (hasHours && (c == '+' || absl::ascii_isdigit(c)));
  };
  if (name != "UTC" && (name.size() > kLongestName || name.find('/') == std::string_view::npos ||
                        !std::ranges::all_of(name, fits))) {
    return std::nullopt;
  }
  const std::optional<TimeZone> zone = TimeZone::named(std::string(name));
  return zone ? std::optional(fromLocalIn(*zone, local, reading)) : std::nullopt;
}

// Eight bytes of text, checked at once against a pattern that has 0 for each digit.
class EightOfPattern {
 public:
  EightOfPattern(const char* text, const char* pattern, std::uint64_t marks) : marks_(marks) {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t expected = 0;
    std::memcpy(&digits_, text, sizeof digits_);
    std::memcpy(&expected, pattern, sizeof expected);
    digits_ ^= expected;
  }

  [[nodiscard]] bool fits() const {
    const std::uint64_t overNine =
        (digits_ | (digits_ + 0x7676'7676'7676'7676)) & 0x8080'8080'8080'8080;
    return (overNine | (digits_ & marks_)) == 0;
  }
  [[nodiscard]] int one(int at) const { return static_cast<int>(digits_ >> (8 * at) & 0xFF); }
  [[nodiscard]] int two(int at) const { return one(at) * 10 + one(at + 1); }

 private:
  std::uint64_t digits_ = 0;
  std::uint64_t marks_;  // the bytes that are no digits
};

// Of the 16 bytes 2026-03-02T10:00.
Time readUsualMinute(const char* text) {
  const EightOfPattern start(text, "0000-00-", 0xFF00'00FF'0000'0000);
  const EightOfPattern middle(text + 8, "00T00:00", 0x0000'FF00'00FF'0000);
  if (!start.fits() || !middle.fits()) return kDistantPast;
  const int year = start.two(0) * 100 + start.two(2);
  const auto date = std::chrono::year(year) / start.two(5) / middle.two(0);
  const int hour = middle.two(3);
  const int minute = middle.two(6);
  if (year == 0 || !date.ok() || hour > 23 || minute > 59) return kDistantPast;
  return std::chrono::sys_days(date) + hour * 1h + minute * 1min;
}

std::optional<Time> scanWrittenTime(TimeScanner in, TimeReading& reading) {
  WrittenDate date;
  if (!scanDate(in, reading.order, date)) return std::nullopt;
  std::optional<Duration> timeOfDay = Duration::zero();
  if (!in.atEnd()) {
    const char mark = in.takeOneOf("Tt,:_");
    if (!in.takeSpaces() && mark == 0) return std::nullopt;
    in.take("at ");
    timeOfDay = reading.rules >= ReadingRules::Format2
                    ? scanRareTimeOfDay(in, mark == 'T' || mark == 't')
                    : std::nullopt;
    if (!timeOfDay) timeOfDay = scanTimeOfDay(in);
    in.takeSpaces();
  }
  std::string_view rest = in.rest();
  if (date.year < 0) {
    if (rest.size() < 4 || (rest.size() > 4 && rest[rest.size() - 5] != ' ') ||
        TimeScanner(rest.substr(rest.size() - 4)).takeNumber(4, date.year) != 4) {
      return std::nullopt;
    }
    rest.remove_suffix(std::min<std::size_t>(rest.size(), 5));
  }
  const auto day = std::chrono::year(date.year) / date.month / date.day;
  if (!timeOfDay || !day.ok()) return std::nullopt;
  const Time local = std::chrono::sys_days(day) + *timeOfDay;
  if (rest.empty()) return ifReadable(fromLocalIn(reading.zone, local, reading));
  // Go adds the reading of its monotonic clock.
  if (reading.rules >= ReadingRules::Format2) rest = rest.substr(0, rest.find(" m="));
  const std::optional<Time> time = inWrittenZone(local, rest, reading);
  return !time && date.likeMail && rest == "CST" ? ifReadable(local + 6h) : time;
}

}  // namespace

Time UsualTimeReader::read(std::string_view text) {
  const bool hasMillis = text.size() == 24;
  if (!hasMillis && text.size() != 20) return kDistantPast;
  if (std::memcmp(text.data(), minuteText_.data(), minuteText_.size()) != 0) {
    text.copy(minuteText_.data(), minuteText_.size());
    minute_ = readUsualMinute(text.data());
  }
  const EightOfPattern end =
      hasMillis ? EightOfPattern(text.data() + 16, ":00.000Z", 0xFF00'0000'FF00'00FF)
                : EightOfPattern(text.data() + 12, "0:00:00Z", 0xFF00'00FF'0000'FF00);
  const int second = hasMillis ? end.two(1) : end.two(5);
  if (minute_ == kDistantPast || !end.fits() || second > 59) return kDistantPast;
  return minute_ + Duration(second * 1000 + (hasMillis ? end.two(4) * 10 + end.one(6) : 0));
}

std::optional<Time> inWrittenZone(Time local, std::string_view zone, TimeReading& reading) {
  TimeScanner in(zone);
  const std::string_view word = in.nextWord();
  if (const std::optional<Duration> known = offsetOfAbbreviation(word, local, reading)) {
    in.take(word);
    if (isOnlyAZoneName(in, ReadingRules::Format1)) return ifReadable(local - *known);
    if (word != "UTC" && word != "GMT") return std::nullopt;
  }
  const std::optional<Duration> offset = scanOffset(in);
  if (offset)
    return isOnlyAZoneName(in, reading.rules) ? ifReadable(local - *offset) : std::nullopt;
  const std::optional<Time> time = inNamedZone(local, zone, reading);
  return time ? ifReadable(*time) : std::nullopt;
}

std::optional<Time> parseWrittenTime(std::string_view text, const TimeZone& zone, DateOrder order) {
  TimeReading reading{zone, order};
  return parseWrittenTime(text, reading);
}

std::optional<Time> parseWrittenTime(std::string_view text, TimeReading& reading) {
  if (const Time usual = UsualTimeReader().read(text); usual != kDistantPast) return usual;
  // .NET and Windows PowerShell write /Date(1772445600000)/ in JSON. An offset only informs.
  if (TimeScanner in(text); in.take("/Date(") && text.ends_with(")/")) {
    return parseEpoch(in.rest().substr(0, in.rest().find_first_of("+-)", 1)), EpochUnit::Millis);
  }
  if (text.starts_with('[') && reading.rules >= ReadingRules::Format2)
    return scanListedTime(TimeScanner(text), reading);
  return scanWrittenTime(TimeScanner(text), reading);
}

}  // namespace tidemark

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <array>

#include "engine/base/time_text.h"
#include "engine/infer/guess.h"
#include "engine/infer/sampled_fields.h"

namespace tidemark {
namespace {

// A column is called "PST" all year, so an abbreviation stands for a place and its summer time.
constexpr auto kPlaces = std::to_array<std::pair<std::string_view, const char*>>({
    {"utc gmt zulu", "UTC"},
    {"pt pst pdt pacific", "America/Los_Angeles"},
    {"mst mdt mountain", "America/Denver"},
    {"cdt", "America/Chicago"},
    {"et est edt eastern", "America/New_York"},
    {"cet cest mez mesz", "Europe/Berlin"},
    {"eet eest", "Europe/Athens"},
    {"msk", "Europe/Moscow"},
    {"jst", "Asia/Tokyo"},
    {"kst", "Asia/Seoul"},
    {"hkt", "Asia/Hong_Kong"},
    {"sgt", "Asia/Singapore"},
    {"aest aedt", "Australia/Sydney"},
    {"nzst nzdt", "Pacific/Auckland"},
});

// UTC+8, GMT-05:30
std::optional<TimeZone> offsetIn(const std::string& name) {
  const std::string upper = absl::AsciiStrToUpper(name);
  for (const char* start : {"UTC+", "UTC-", "GMT+", "GMT-", "UTC +", "UTC -", "GMT +", "GMT -"}) {
    const std::size_t at = upper.find(start);
    if (at == std::string::npos) continue;
    const std::size_t sign = upper.find_first_of("+-", at);
    const std::string written =
        upper.substr(sign, upper.find_first_not_of("0123456789:", sign + 1) - sign);
    const TimeZone utc;
    TimeReading reading{utc};
    const std::optional<Time> midnight = inWrittenZone(Time(), written, reading);
    if (!midnight) continue;
    const auto minutes =
        std::chrono::floor<std::chrono::minutes>(std::chrono::abs(midnight->time_since_epoch()))
            .count();
    return TimeZone::named(fmt::format("{}{:02}:{:02}", written[0], minutes / 60, minutes % 60));
  }
  return std::nullopt;
}

}  // namespace

std::optional<TimeZone> zoneNamedIn(const std::string& name) {
  if (std::optional<TimeZone> offset = offsetIn(name)) return offset;
  for (const absl::string_view part : absl::StrSplit(name, absl::ByAnyChar(" ()[],"))) {
    if (part.find('/') == absl::string_view::npos) continue;
    if (std::optional<TimeZone> place = TimeZone::named(std::string(part))) return place;
  }
  const SampledField field{.words = wordsOf(name)};
  for (const auto& [words, place] : kPlaces) {
    // "est" may be short for estimated, so only the last word counts, or "UTC" anywhere.
    if (field.endsWithWord(words) || (field.hasWord("utc") && words.starts_with("utc")))
      return TimeZone::named(place);
  }
  return std::nullopt;
}

}  // namespace tidemark

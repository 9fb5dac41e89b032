#include "engine/config/setting.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/base/text.h"

namespace tidemark {
namespace {

struct SizeUnit {
  std::string_view name;
  std::int64_t bytes;
};
constexpr std::array<SizeUnit, 10> kSizeUnits{{{"TiB", 1LL << 40},
                                               {"GiB", 1LL << 30},
                                               {"MiB", 1LL << 20},
                                               {"KiB", 1LL << 10},
                                               {"TB", 1'000'000'000'000},
                                               {"GB", 1'000'000'000},
                                               {"MB", 1'000'000},
                                               {"kB", 1000},
                                               {"B", 1},
                                               {"", 1}}};

Duration checkedDuration(const std::string& text, Zero zero, std::string_view otherwise) {
  const std::optional<Duration> duration = parseDuration(text);
  if (!duration) {
    throw UsageError("must be a duration such as 250ms, 10s, 5m, 1h30m or 7d{}", otherwise);
  }
  if (zero == Zero::Refused && *duration == Duration::zero()) {
    throw UsageError("must be longer than zero{}", otherwise);
  }
  return *duration;
}

// Takes the number off the front of `text`.
std::optional<std::int64_t> takeWholeNumber(std::string_view& text) {
  std::int64_t number = 0;
  const auto [after, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(after - text.data());
  return error == std::errc() && number >= 0 ? std::optional(number) : std::nullopt;
}

std::int64_t parseCount(std::string_view text, std::int64_t least) {
  const std::optional<std::int64_t> count = takeWholeNumber(text);
  if (count < least || !text.empty()) throw UsageError("must be a whole number, {} or more", least);
  return *count;
}

}  // namespace

Setting textSetting(std::string key, std::string& member,
                    const std::function<void(const std::string&)>& check) {
  const auto parse = [check](const std::string& text) {
    if (check) check(text);
    return text;
  };
  return scalarSetting(std::move(key), member, parse, std::identity());
}

void checkNotEmpty(const std::string& text) {
  if (text.empty()) throw UsageError("must not be empty");
}

Setting listSetting(std::string key, std::vector<std::string>& member) {
  return {std::move(key),
          [&member](const SettingValue& value) {
            member = value.items;
            if (!value.isList && member.front().empty()) member.clear();
            for (const std::string& item : member) {
              if (item.empty()) throw UsageError("must not list an empty name");
              if (std::ranges::count(member, item) > 1) throw UsageError("lists a name twice");
              if (!value.isList && item.starts_with('[')) {
                throw UsageError(R"(needs quotes around each name, as in '["a", "b"]')");
              }
            }
          },
          [&member] { return SettingValue{member, true}; }};
}

Setting switchSetting(std::string key, bool& member, const std::string& off,
                      const std::string& on) {
  const auto parse = [=](const std::string& text) {
    if (text != off && text != on) throw UsageError(R"(must be "{}" or "{}")", on, off);
    return text == on;
  };
  return scalarSetting(std::move(key), member, parse, [=](bool set) { return set ? on : off; });
}

Setting durationSetting(std::string key, Duration& member, Zero zero) {
  const auto parse = [zero](const std::string& text) { return checkedDuration(text, zero, ""); };
  return scalarSetting(std::move(key), member, parse, formatDuration);
}

Setting durationOrOffSetting(std::string key, std::optional<Duration>& member, Zero zero,
                             const std::string& off) {
  const auto parse = [zero, off](const std::string& text) {
    return text == off
               ? std::nullopt
               : std::optional(checkedDuration(text, zero, fmt::format(", or \"{}\"", off)));
  };
  const auto format = [off](std::optional<Duration> value) {
    return value ? formatDuration(*value) : off;
  };
  return scalarSetting(std::move(key), member, parse, format);
}

Setting zoneSetting(std::string key, TimeZone& member) {
  const auto parse = [](const std::string& name) {
    // A store must open even so. What is newly given is checked with the pipeline as a whole.
    return TimeZone::named(name).value_or(TimeZone::missing(name));
  };
  return scalarSetting(std::move(key), member, parse, std::mem_fn(&TimeZone::name));
}

Setting countSetting(std::string key, std::int64_t& member, Zero zero) {
  const auto parse = [zero](std::string_view text) {
    return parseCount(text, zero == Zero::Refused ? 1 : 0);
  };
  return scalarSetting(std::move(key), member, parse,
                       [](std::int64_t count) { return std::to_string(count); });
}

Setting sizeSetting(std::string key, std::int64_t& member) {
  return scalarSetting(std::move(key), member, parseSize, formatSize);
}

Setting definingResults(Setting setting) {
  setting.definesResults = true;
  return setting;
}

std::int64_t parseSize(std::string_view text) {
  const std::int64_t count = takeWholeNumber(text).value_or(0);
  for (const SizeUnit& unit : kSizeUnits) {
    const bool matches = absl::AsciiStrToLower(std::string(trimmed(text))) ==
                         absl::AsciiStrToLower(std::string(unit.name));
    if (matches && count > 0 && count <= INT64_MAX / unit.bytes) return count * unit.bytes;
  }
  throw UsageError("must be a size such as 512MiB or 4GiB");
}

std::string formatSize(std::int64_t bytes) {
  std::string shortest = fmt::format("{}B", bytes);
  for (const SizeUnit& unit : kSizeUnits) {
    if (unit.name.empty() || bytes % unit.bytes != 0) continue;
    std::string text = fmt::format("{}{}", bytes / unit.bytes, unit.name);
    if (text.size() < shortest.size()) shortest = std::move(text);
  }
  return shortest;
}

}  // namespace tidemark

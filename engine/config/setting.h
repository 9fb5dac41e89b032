#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/time.h"
#include "engine/config/setting_value.h"

// The kinds of setting. Each refers to its `member`, which must outlive it.

namespace tidemark {

// One key of the pipeline file, bound to the member that it sets.
struct Setting {
  std::string key;
  std::function<void(const SettingValue&)> read;  // throws UsageError: "must be ..."
  std::function<SettingValue()> write;
  bool definesResults = false;  // a store refuses to change it
};

enum class Zero : std::uint8_t { Allowed, Refused };

// `parse` turns the text into the member's value, and `format` turns it back.
template <class T, class Parse, class Format>
Setting scalarSetting(std::string key, T& member, Parse parse, Format format) {
  return {std::move(key),
          [&member, parse = std::move(parse)](const SettingValue& value) {
            if (value.isList) throw UsageError("must be one value, not a list");
            member = parse(value.items.front());
          },
          [&member, format = std::move(format)] { return SettingValue{{format(member)}}; }};
}

[[nodiscard]] Setting textSetting(std::string key, std::string& member,
                                  const std::function<void(const std::string&)>& check = {});
[[nodiscard]] Setting listSetting(std::string key, std::vector<std::string>& member);
[[nodiscard]] Setting switchSetting(std::string key, bool& member, const std::string& off,
                                    const std::string& on);
[[nodiscard]] Setting durationSetting(std::string key, Duration& member, Zero zero = Zero::Allowed);
[[nodiscard]] Setting durationOrOffSetting(std::string key, std::optional<Duration>& member,
                                           Zero zero, const std::string& off = "off");
[[nodiscard]] Setting zoneSetting(std::string key, TimeZone& member);
[[nodiscard]] Setting countSetting(std::string key, std::int64_t& member,
                                   Zero zero = Zero::Allowed);
[[nodiscard]] Setting sizeSetting(std::string key, std::int64_t& member);
[[nodiscard]] Setting definingResults(Setting setting);

void checkNotEmpty(const std::string& text);
// 512MiB, 4GiB
[[nodiscard]] std::int64_t parseSize(std::string_view text);
[[nodiscard]] std::string formatSize(std::int64_t bytes);

}  // namespace tidemark

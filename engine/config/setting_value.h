#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

// A TOML value with its type left to the setting that reads it: 7 and "7" are the same.
struct SettingValue {
  std::vector<std::string> items;  // exactly one, unless it is a list
  bool isList = false;

  [[nodiscard]] std::string toToml() const;
};

// By dotted key.
using SettingValues = std::map<std::string, SettingValue>;

[[nodiscard]] SettingValues readToml(std::string_view toml, std::string_view origin);

// KEY=VALUE, where the value is TOML or, failing that, a string.
[[nodiscard]] SettingValues readOverride(std::string_view assignment);

}  // namespace tidemark

#include "engine/config/setting_value.h"

#include <toml++/toml.h>

#include <sstream>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/config/secrets.h"

namespace tidemark {
namespace {

std::string scalarText(const toml::node& node, const std::string& key) {
  if (const auto* text = node.as_string()) return text->get();
  if (!node.is_value()) throw UsageError("{} must hold plain values, not lists or tables.", key);
  std::ostringstream text;
  node.visit([&](const auto& value) { text << value; });
  return text.str();
}

void flatten(const toml::node& node, const std::string& key, SettingValues& values) {
  if (const toml::table* table = node.as_table()) {
    for (const auto& [name, child] : *table) {
      flatten(child, key + (key.empty() ? "" : ".") + std::string(name.str()), values);
    }
  } else if (const toml::array* list = node.as_array()) {
    SettingValue& value = values[key] = {.isList = true};
    for (const toml::node& item : *list) value.items.push_back(scalarText(item, key));
  } else {
    values[key] = {{scalarText(node, key)}};
  }
}

}  // namespace

std::string SettingValue::toToml() const {
  std::string text;
  for (const std::string& item : items) {
    if (!text.empty()) text += ", ";
    appendJsonString(text, item);
  }
  return isList ? "[" + text + "]" : text;
}

SettingValues readToml(std::string_view toml, std::string_view origin) {
  SettingValues values;
  try {
    flatten(toml::parse(toml), "", values);
  } catch (const toml::parse_error& error) {
    throw UsageError("{}, line {}: this is not TOML. {}. Text and durations go in quotes: \"5m\".",
                     origin, error.source().begin.line, printable(error.description()));
  }
  return values;
}

SettingValues readOverride(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  std::string key(trimmed(assignment.substr(0, equals)));
  std::erase(key, '"');  // --set takes a key as the file spells it, too
  if (equals == std::string_view::npos || key.empty()) {
    throw UsageError("--set {} is not KEY=VALUE, as in --set window.size=1m.",
                     printable(withoutSecretValue(assignment)));
  }
  const std::string text(assignment.substr(equals + 1));
  SettingValues values;
  try {
    const toml::table parsed = toml::parse("value = " + text);
    const toml::node& value = *parsed.get("value");
    // A bare word that TOML takes for a number or a date keeps the spelling that was typed.
    if (value.is_string() || !value.is_value())
      flatten(value, key, values);
    else
      values[key] = {{std::string(trimmed(text))}};
  } catch (const toml::parse_error&) {
    values[key] = {{text}};
  }
  return values;
}

}  // namespace tidemark

#pragma once

#include <QStringList>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"

namespace tidemark::ui {

// How a setting is put to people.
struct SettingNote {
  std::string key;
  QString label;
  QString hint;
  QStringList choices;  // empty: anything may be typed
  bool namesField = false;
};

struct SettingGroup {
  QString tab;
  QString heading;
  std::vector<SettingNote> notes;
};

// Every one of `keys`, each once, in the order to show them. A key that has no note of its own is
// shown by its name, so a new setting is never missing.
[[nodiscard]] std::vector<SettingGroup> groupSettings(const std::vector<std::string>& keys);

// What "auto" stands for in an alert's limit. Empty for any other key.
[[nodiscard]] QString describeAuto(const std::string& key, const Pipeline& pipeline);

}  // namespace tidemark::ui

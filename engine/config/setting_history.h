#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/config/setting_value.h"

namespace tidemark {

// Who last gave a setting, so that a run can tell a value that someone has just chosen from one
// that its pipeline file has had all along. Values are TOML.
struct SettingOrigin {
  std::optional<std::string> inFile;    // what a pipeline file last gave
  std::optional<std::string> inOption;  // what --set last gave
  bool decided = false;                 // a decision has changed it since
};

// By key. It holds no secrets.
using SettingHistory = std::map<std::string, SettingOrigin>;

void noteDecided(SettingHistory& history, const Pipeline& before, const Pipeline& after);

// Notes what a run's pipeline file and its --set give. A decided setting stays so until one of them
// gives it a new value. Returns those that stay, as KEY=VALUE with the values of `stored`.
[[nodiscard]] std::vector<std::string> noteGiven(SettingHistory& history, const Pipeline& stored,
                                                 const SettingValues& file,
                                                 const SettingValues& options);

}  // namespace tidemark

#include "engine/config/setting_history.h"

#include "engine/config/pipeline_file.h"
#include "engine/config/secrets.h"

namespace tidemark {

void noteDecided(SettingHistory& history, const Pipeline& before, const Pipeline& after) {
  std::map<std::string, std::string> was = spelledSettings(before);
  for (const auto& [key, value] : spelledSettings(after)) {
    if (value != was[key] && !isSecretProperty(key)) history[key].decided = true;
  }
}

std::vector<std::string> noteGiven(SettingHistory& history, const Pipeline& stored,
                                   const SettingValues& file, const SettingValues& options) {
  const auto note = [&](const SettingValues& values,
                        std::optional<std::string> SettingOrigin::* given) {
    for (const auto& [key, value] : values) {
      if (isSecretProperty(key)) continue;
      SettingOrigin& origin = history[key];
      if (holdsSecret(key, value.toToml())) {
        origin = {};
        continue;
      }
      if (origin.*given != value.toToml()) origin.decided = false;
      origin.*given = value.toToml();
    }
  };
  note(file, &SettingOrigin::inFile);
  note(options, &SettingOrigin::inOption);
  std::vector<std::string> kept;
  for (const auto& [key, value] : spelledSettings(stored)) {
    const auto origin = history.find(key);
    if (origin != history.end() && origin->second.decided)
      kept.push_back(fmt::format("{}={}", key, value));
  }
  return kept;
}

}  // namespace tidemark

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/model/pipeline.h"
#include "engine/model/setting_value.h"

namespace tidemark {

// One key of the pipeline file, bound to the member that it sets.
struct Setting {
  std::string key;
  std::function<void(const SettingValue&)> read;  // throws UsageError: "must be ..."
  std::function<SettingValue()> write;
  bool definesResults = false;  // a store refuses to change it
};

// These refer to their argument, which must outlive them.
[[nodiscard]] std::vector<Setting> settingsOf(Pipeline& pipeline);
// What [fields.v2] may set, without the prefix.
[[nodiscard]] std::vector<Setting> settingsOf(FieldSettings& fields);

}  // namespace tidemark

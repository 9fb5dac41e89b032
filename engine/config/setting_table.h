#pragma once

#include <vector>

#include "engine/config/pipeline.h"
#include "engine/config/setting.h"

namespace tidemark {

// These refer to their argument, which must outlive them.
[[nodiscard]] std::vector<Setting> settingsOf(Pipeline& pipeline);
// What [fields.v2] may set, without the prefix.
[[nodiscard]] std::vector<Setting> settingsOf(FieldSettings& fields);

}  // namespace tidemark

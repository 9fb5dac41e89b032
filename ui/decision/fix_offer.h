#pragma once

#include "engine/api/client.h"
#include "ui/decision/field_mapping.h"

namespace tidemark::ui {

// What "Fix and retry" can offer for some invalid entries.
struct FixOffer {
  FieldMapping mapping;
  // Types of event that the entries have, and that no recently counted record has.
  std::string typeField;
  std::vector<std::string> otherTypes;

  // Blocks, and throws Error.
  [[nodiscard]] static FixOffer find(const Client& client, const Pipeline& pipeline,
                                     const Decision& retry);
};

}  // namespace tidemark::ui

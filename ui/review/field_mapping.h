#pragma once

#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/entry.h"
#include "ui/review/payload_text.h"

namespace tidemark::ui {

// What could be changed in a pipeline so that it reads an invalid entry.
class FieldMapping {
 public:
  // A field that the pipeline needs, and that the sample lacks or has wrong.
  struct Need {
    std::string setting;    // id, event_time, keys or amount
    std::size_t index = 0;  // within a setting that is a list
    std::string name;
  };

  FieldMapping(const Pipeline& pipeline, const Entry& sample);

  // The sample's schema version; empty if it names none.
  [[nodiscard]] const std::string& version() const { return version_; }
  [[nodiscard]] bool versionIsRefused() const;
  [[nodiscard]] const std::vector<Need>& needs() const { return needs_; }
  // The sample's fields that the pipeline does not use.
  [[nodiscard]] const std::vector<PayloadField>& spareFields() const { return spare_; }

  // For Decision::settings. `names` has one for each need; an empty one leaves it as it is.
  [[nodiscard]] std::vector<std::string> settingsFor(const std::vector<std::string>& names,
                                                     bool onlyThisVersion) const;
  [[nodiscard]] std::string settingToAcceptVersion() const;

 private:
  std::string version_;
  std::vector<std::string> acceptedVersions_;
  FieldSettings fields_;
  std::vector<Need> needs_;
  std::vector<PayloadField> spare_;
};

}  // namespace tidemark::ui

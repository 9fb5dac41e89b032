#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/entry.h"
#include "ui/payload/payload_text.h"

namespace tidemark::ui {

// What could be changed in a pipeline so that it reads an invalid entry.
class FieldMapping {
 public:
  // A field that the pipeline needs, and that the sample lacks or has wrong.
  struct Need {
    std::string setting;    // id, event_time, keys or amount; empty if only an expression names it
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

  enum class Scope : std::uint8_t { ThisVersion, WhereItIsPresent, AllRecords };

  // For Decision::settings. `names` has one for each need; an empty one leaves it as it is.
  [[nodiscard]] std::vector<std::string> settingsFor(const std::vector<std::string>& names,
                                                     Scope scope) const;
  [[nodiscard]] std::string settingToLeaveOut(const std::string& field,
                                              const std::vector<std::string>& types) const;
  [[nodiscard]] std::string settingToAcceptVersion() const;

 private:
  [[nodiscard]] std::vector<std::string> fieldsBehind(const std::string& name) const;

  std::string version_;
  bool versionHasFilter_ = false;
  std::map<std::string, std::string> computed_;
  std::vector<std::string> acceptedVersions_;
  FieldSettings fields_;
  std::vector<Need> needs_;
  std::vector<PayloadField> spare_;
};

}  // namespace tidemark::ui

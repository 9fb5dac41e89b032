#include "ui/review/field_mapping.h"

#include <algorithm>
#include <map>

#include "engine/config/pipeline_file.h"
#include "engine/config/setting_value.h"

namespace tidemark::ui {
namespace {

using NamesBySetting = std::map<std::string, std::vector<std::string>>;

NamesBySetting requiredNames(const FieldSettings& fields) {
  return {{"id", fields.id},
          {"event_time", {fields.eventTime}},
          {"keys", fields.keys},
          {"amount", {fields.amount}}};
}

}  // namespace

FieldMapping::FieldMapping(const Pipeline& pipeline, const Entry& sample)
    : acceptedVersions_(pipeline.acceptedVersions), spare_(payloadFields(sample.payload)) {
  const auto versionField =
      std::ranges::find(spare_, pipeline.schemaVersionField, &PayloadField::path);
  if (versionField != spare_.end()) version_ = versionField->value;
  fields_ = fieldsOfVersion(pipeline, version_);

  const bool namesAreKnown = !spare_.empty();  // a row of a CSV file does not carry them
  const auto take = [&](const std::string& name) {
    return std::erase_if(spare_, [&](const PayloadField& field) { return field.path == name; }) > 0;
  };
  for (const auto& [setting, names] : requiredNames(fields_)) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      const std::string& name = names[index];
      const bool absent = !take(name) && namesAreKnown;
      const bool blamed = sample.cause.find('"' + name + '"') != std::string::npos;
      if (!name.empty() && (absent || blamed)) needs_.push_back({setting, index, name});
    }
  }
  for (const std::string& name :
       {pipeline.schemaVersionField, fields_.arrivalTime, fields_.partition, fields_.heartbeat}) {
    take(name);
  }
}

bool FieldMapping::versionIsRefused() const {
  return !version_.empty() && !acceptedVersions_.empty() &&
         std::ranges::count(acceptedVersions_, version_) == 0;
}

std::vector<std::string> FieldMapping::settingsFor(const std::vector<std::string>& names,
                                                   bool onlyThisVersion) const {
  const NamesBySetting present = requiredNames(fields_);
  NamesBySetting wanted = present;
  for (std::size_t at = 0; at < needs_.size(); ++at) {
    if (!names[at].empty()) wanted[needs_[at].setting][needs_[at].index] = names[at];
  }
  const std::string prefix = onlyThisVersion ? "fields.v" + version_ + '.' : "fields.";
  std::vector<std::string> settings;
  for (const auto& [setting, list] : wanted) {
    if (list == present.at(setting)) continue;
    const SettingValue value{list, setting == "keys" || list.size() > 1};
    settings.push_back(prefix + setting + '=' + value.toToml());
  }
  return settings;
}

std::string FieldMapping::settingToAcceptVersion() const {
  std::vector<std::string> versions = acceptedVersions_;
  versions.push_back(version_);
  return "fields.schema_versions=" + SettingValue{versions, true}.toToml();
}

}  // namespace tidemark::ui

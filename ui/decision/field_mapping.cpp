#include "ui/decision/field_mapping.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/config/pipeline_file.h"
#include "engine/config/setting_value.h"
#include "engine/infer/event_types.h"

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
    : computed_(pipeline.computed),
      acceptedVersions_(pipeline.acceptedVersions),
      spare_(payloadFields(sample.payload)) {
  const auto versionField =
      std::ranges::find(spare_, pipeline.schemaVersionField, &PayloadField::path);
  if (versionField != spare_.end()) version_ = versionField->value;
  fields_ = fieldsOfVersion(pipeline, version_);

  versionHasFilter_ = fields_.filter != pipeline.fields.filter;
  std::set<std::string> seen;
  const bool namesAreKnown = !spare_.empty();  // a row of a CSV file does not carry them
  const auto take = [&](const std::string& name) {
    return std::erase_if(spare_, [&](const PayloadField& field) { return field.path == name; }) > 0;
  };
  for (const auto& [setting, names] : requiredNames(fields_)) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      const std::string& name = names[index];
      if (computed_.contains(name)) {
        for (const std::string& field : fieldsBehind(name)) {
          if (seen.insert(field).second && !take(field) && namesAreKnown)
            needs_.push_back({.name = field});
        }
        continue;
      }
      seen.insert(name);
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

// The record's own fields that a computed one is made of.
std::vector<std::string> FieldMapping::fieldsBehind(const std::string& name) const {
  std::vector<std::string> fields;
  std::vector<std::string> computed{name};
  for (std::size_t at = 0; at < computed.size(); ++at) {
    const std::string user = computed[at];
    std::ignore = parseExpression(computed_.at(user), [&](const std::string& used) {
      std::vector<std::string>& list = used != user && computed_.contains(used) ? computed : fields;
      if (std::ranges::count(list, used) == 0) list.push_back(used);
      return 0;
    });
  }
  std::erase_if(fields, [](const std::string& field) {
    return field.starts_with("_kafka.") || field.starts_with("_parent.");
  });
  return fields;
}

bool FieldMapping::versionIsRefused() const {
  return !version_.empty() && !acceptedVersions_.empty() &&
         std::ranges::count(acceptedVersions_, version_) == 0;
}

std::vector<std::string> FieldMapping::settingsFor(const std::vector<std::string>& names,
                                                   Scope scope) const {
  const NamesBySetting present = requiredNames(fields_);
  NamesBySetting wanted = present;
  std::vector<std::string> settings;
  for (std::size_t at = 0; at < needs_.size(); ++at) {
    const Need& need = needs_[at];
    if (names[at].empty()) continue;
    if (scope != Scope::WhereItIsPresent && !need.setting.empty()) {
      wanted[need.setting][need.index] = names[at];
      continue;
    }
    // A computed field hides the record's field of its name from all but itself.
    const auto before = computed_.find(need.name);
    const std::string either =
        fmt::format("coalesce({}, {})", spellField(names[at]),
                    before != computed_.end() ? before->second : spellField(need.name));
    settings.push_back("computed." + need.name + '=' + SettingValue{{either}}.toToml());
  }
  const std::string prefix = scope == Scope::ThisVersion ? "fields.v" + version_ + '.' : "fields.";
  for (const auto& [setting, list] : wanted) {
    if (list == present.at(setting)) continue;
    const SettingValue value{list, setting == "keys" || list.size() > 1};
    settings.push_back(prefix + setting + '=' + value.toToml());
  }
  return settings;
}

std::string FieldMapping::settingToLeaveOut(const std::string& field,
                                            const std::vector<std::string>& types) const {
  return (versionHasFilter_ ? "fields.v" + version_ : "fields") +
         ".filter=" + SettingValue{{filterWithout(fields_.filter, field, types)}}.toToml();
}

std::string FieldMapping::settingToAcceptVersion() const {
  std::vector<std::string> versions = acceptedVersions_;
  versions.push_back(version_);
  return "fields.schema_versions=" + SettingValue{versions, true}.toToml();
}

}  // namespace tidemark::ui

#include "ui/setup/pipeline_draft.h"

#include <algorithm>
#include <set>

#include "engine/config/expression_settings.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/setting_table.h"

namespace tidemark::ui {

namespace {

std::string faultOfExpression(const std::string& key, const SettingValue& value) try {
  Pipeline trial;
  if (!setExpression(trial, key, value)) checkExpression(key, value.items.front());
  return {};
} catch (const UsageError& error) {
  const std::string_view message = error.what();
  return "This" + std::string(message.substr(printable(key).size()));
}

}  // namespace

PipelineDraft::PipelineDraft(Pipeline base) : base_(std::move(base)) {
  for (const Setting& setting : settingsOf(base_)) {
    keys_.push_back(setting.key);
    values_[setting.key] = setting.write();
    if (setting.definesResults) defining_.push_back(setting.key);
  }
}

const SettingValue& PipelineDraft::valueOf(const std::string& key) const {
  return (isEdited(key) ? edits_ : values_).at(key);
}

bool PipelineDraft::definesResults(const std::string& key) const {
  return std::ranges::count(defining_, key) > 0 || key.starts_with(kMeasurePrefix);
}

bool PipelineDraft::applies(const std::string& key) const {
  const auto type = named<WindowType>(valueOf("window.type").items.front());
  if (key == "window.slide") return type == WindowType::Sliding;
  if (key == "window.gap" || key == "window.max_length") return type == WindowType::Session;
  if (key == "window.time_zone") return type == WindowType::Tumbling;
  return key != "window.size" || type != WindowType::Session;
}

void PipelineDraft::setAlone(const std::string& key, SettingValue value) {
  const auto was = values_.find(key);
  if (was != values_.end() && was->second.toToml() == value.toToml()) {
    edits_.erase(key);
  } else {
    edits_[key] = std::move(value);
  }
}

void PipelineDraft::set(const std::string& key, SettingValue value) {
  setAlone(key, std::move(value));
  if (key != "window.type") return;
  for (const char* hidden : {"window.size", "window.time_zone", "window.max_length"}) {
    if (!applies(hidden)) edits_.erase(hidden);
  }
  const auto offer = [this](const std::string& other, std::optional<Duration> had, Duration usual) {
    setAlone(other, {{applies(other) ? formatDuration(had.value_or(usual)) : "off"}});
  };
  const Duration size =
      parseDuration(valueOf("window.size").items.front()).value_or(base_.window.size);
  offer("window.slide", base_.window.slide, size / 5);
  offer("window.gap", base_.window.gap, std::chrono::minutes(30));
}

PipelineDraft::Expressions PipelineDraft::expressions(std::string_view prefix) const {
  SettingValues all = edits_;
  all.insert(values_.begin(), values_.end());
  Expressions found;
  for (const auto& [key, value] : all) {
    if (key.starts_with(prefix) && !value.items.front().empty())
      found.emplace_back(key.substr(prefix.size()), value.items.front());
  }
  return found;
}

void PipelineDraft::setExpressions(std::string_view prefix, const Expressions& expressions) {
  std::erase_if(edits_, [&](const auto& edit) { return edit.first.starts_with(prefix); });
  for (const std::string& key : keys_) {
    if (key.starts_with(prefix)) edits_[key] = {{""}};
  }
  namedTwice_.erase(std::string(prefix));
  std::set<std::string> names;
  for (const auto& [name, text] : expressions) {
    if (text.empty()) continue;
    if (!names.insert(name).second) namedTwice_[std::string(prefix)] = std::string(prefix) + name;
    setAlone(std::string(prefix) + name, {{text}});
  }
}

void PipelineDraft::assign(const std::string& assignment) {
  for (auto& [key, value] : readOverride(assignment)) set(key, std::move(value));
}

std::vector<std::string> PipelineDraft::overrides() const {
  std::vector<std::string> assignments;
  assignments.reserve(edits_.size());
  for (const auto& [key, value] : edits_) assignments.push_back(key + '=' + value.toToml());
  return assignments;
}

std::string PipelineDraft::faultOf(const std::string& key) const try {
  if (!isEdited(key)) return {};
  if (key == "fields.filter" || key.starts_with(kComputedPrefix) || key.starts_with(kMeasurePrefix))
    return faultOfExpression(key, edits_.at(key));
  Pipeline trial = base_;
  for (const Setting& setting : settingsOf(trial)) {
    if (setting.key == key) setting.read(edits_.at(key));
  }
  return {};
} catch (const UsageError& error) {
  return fmt::format("This {}.", error.what());
}

std::string PipelineDraft::fault() const try {
  std::ignore = pipeline();
  return {};
} catch (const UsageError& error) {
  return withoutOrigin(error.what());
}

Pipeline PipelineDraft::pipeline() const {
  if (!namedTwice_.empty())
    throw UsageError("{} is given twice. Rename one.", printable(namedTwice_.begin()->second));
  return withOverrides(base_, overrides());
}

std::string withoutOrigin(std::string_view message) {
  constexpr std::string_view kOrigin = "--set: ";
  return std::string(message.substr(message.starts_with(kOrigin) ? kOrigin.size() : 0));
}

std::vector<std::string> overridesFor(const Pipeline& pipeline) {
  const PipelineDraft draft;
  const PipelineDraft wanted(pipeline);
  std::vector<std::string> assignments;
  for (const std::string& key : wanted.keys()) {
    const std::string value = wanted.valueOf(key).toToml();
    const bool usual =
        std::ranges::count(draft.keys(), key) > 0 && draft.valueOf(key).toToml() == value;
    // Retention follows from the source unless it was chosen, even if that is as by default.
    if (key == "store.retention" ? pipeline.retentionChosen : !usual) {
      assignments.push_back(fmt::format("{}={}", key, value));
    }
  }
  for (const auto& [version, fields] : pipeline.versionOverrides) {
    for (const auto& [name, toml] : fields) {
      assignments.push_back(fmt::format("fields.v{}.{}={}", version, name, toml));
    }
  }
  return assignments;
}

}  // namespace tidemark::ui

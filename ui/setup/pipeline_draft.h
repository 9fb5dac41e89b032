#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/config/setting_value.h"

namespace tidemark::ui {

// A pipeline and the edits made to it, which need not be valid yet. The engine judges them.
class PipelineDraft {
 public:
  explicit PipelineDraft(Pipeline base = {});

  [[nodiscard]] const Pipeline& base() const { return base_; }
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
  [[nodiscard]] const SettingValue& valueOf(const std::string& key) const;
  // Whether a store refuses to change it.
  [[nodiscard]] bool definesResults(const std::string& key) const;
  // False for a setting of another type of window.
  [[nodiscard]] bool applies(const std::string& key) const;

  // A new type of window brings the settings that it needs, and drops those of the others.
  void set(const std::string& key, SettingValue value);
  // The computed fields or the measures, by `prefix`, as names and expressions.
  using Expressions = std::vector<std::pair<std::string, std::string>>;
  [[nodiscard]] Expressions expressions(std::string_view prefix) const;
  void setExpressions(std::string_view prefix, const Expressions& expressions);
  // KEY=VALUE
  void assign(const std::string& assignment);

  [[nodiscard]] bool isEdited(const std::string& key) const { return edits_.contains(key); }
  // The edits, as KEY=VALUE.
  [[nodiscard]] std::vector<std::string> overrides() const;
  // What is wrong with this value by itself, or nothing.
  [[nodiscard]] std::string faultOf(const std::string& key) const;
  // What is wrong with any value, or with all of them together, or nothing.
  [[nodiscard]] std::string fault() const;
  // Throws UsageError if there is a fault().
  [[nodiscard]] Pipeline pipeline() const;

 private:
  void setAlone(const std::string& key, SettingValue value);

  Pipeline base_;
  std::vector<std::string> keys_;
  std::vector<std::string> defining_;
  SettingValues values_;
  SettingValues edits_;
  std::map<std::string, std::string> namedTwice_;  // a key, by its prefix
};

// The engine names --set as the origin of a wrong override. In a form, nobody typed that.
[[nodiscard]] std::string withoutOrigin(std::string_view message);

// What makes `pipeline` of the default one, as KEY=VALUE. Secrets are left to the environment.
[[nodiscard]] std::vector<std::string> overridesFor(const Pipeline& pipeline);

}  // namespace tidemark::ui

#include "engine/config/expression_settings.h"

#include <set>

#include "engine/base/text.h"

namespace tidemark {

namespace {

constexpr std::size_t kMostMeasures = 32;
// Through all the computed fields that one uses. Evaluation is recursive, so this bounds the stack.
constexpr int kDeepestEvaluation = 1000;

// A measure is a column beside these in CSV.
constexpr auto kResultColumnNames = std::to_array<std::string_view>(
    {"metric", "window_start", "window_end", "revision", "kind", "is_final", "count", "sum",
     "distinct", "count_delta", "sum_delta", "distinct_delta", "emitted_at", "decision", "state",
     "pending_count", "pending_sum"});

void setMeasure(std::vector<Measure>& measures, const std::string& name, const std::string& text) {
  std::erase_if(measures, [&](const Measure& measure) { return measure.name == name; });
  if (text.empty()) return;
  if (std::ranges::count(kResultColumnNames, name) > 0)
    throw UsageError("has the name of a column that results have anyway. Give it another");
  measures.insert(std::ranges::upper_bound(measures, name, {}, &Measure::name),
                  {name, text, parseAggregation(text).function});
}

// Follows the computed fields that use one another.
class ComputedGraph {
 public:
  explicit ComputedGraph(const std::map<std::string, std::string>& computed)
      : computed_(computed) {}

  int depthOf(const std::string& name) {
    if (const auto known = depths_.find(name); known != depths_.end()) return known->second;
    if (const auto again = std::ranges::find(path_, name); again != path_.end()) {
      throw UsageError("The computed fields {} use one another in a circle.",
                       printable(inWords({again, path_.end()})));
    }
    path_.push_back(name);
    std::set<std::string> used;
    const int own = parseExpression(computed_.at(name), [&](const std::string& other) {
                      if (other != name && computed_.contains(other)) used.insert(other);
                      return 0;
                    }).depth();
    int deepest = 0;
    for (const std::string& other : used) {
      deepest = std::ssize(path_) > kDeepestEvaluation ? kDeepestEvaluation
                                                       : std::max(deepest, depthOf(other));
    }
    if (own + deepest > kDeepestEvaluation) {
      throw UsageError(
          "computed.{} is over 1,000 levels deep, with the computed fields that it uses.",
          printable(path_.front()));
    }
    path_.pop_back();
    return depths_[name] = own + deepest;
  }

 private:
  const std::map<std::string, std::string>& computed_;
  std::map<std::string, int> depths_;
  std::vector<std::string> path_;
};

}  // namespace

void checkExpression(const std::string& key, const std::string& text) try {
  if (text.empty()) return;
  if (key.starts_with(kMeasurePrefix)) {
    std::vector<Measure> alone;
    setMeasure(alone, key.substr(kMeasurePrefix.size()), text);
  } else {
    std::ignore = parseExpression(text);
  }
} catch (const UsageError& error) {
  throw UsageError("{} {}", printable(key), error.what());
}

bool setExpression(Pipeline& pipeline, const std::string& key, const SettingValue& value) {
  const bool isComputed = key.starts_with(kComputedPrefix);
  if (!isComputed && !key.starts_with(kMeasurePrefix)) return false;
  const std::string name = key.substr(key.find('.') + 1);
  if (name.empty() || name != printable(name) || name.find_first_of("\"=") != std::string::npos) {
    throw UsageError("{} needs a name without quotes, \"=\" or control characters.",
                     printable(key));
  }
  if (value.isList) throw UsageError("{} must be one expression, not a list.", key);
  const std::string text(trimmed(value.items.front()));
  checkExpression(key, text);
  if (!isComputed) {
    setMeasure(pipeline.measures, name, text);
  } else if (text.empty()) {
    pipeline.computed.erase(name);
  } else {
    pipeline.computed[name] = text;
  }
  return true;
}

void addExpressionSettings(std::vector<Setting>& settings, Pipeline& pipeline) {
  for (auto& [name, text] : pipeline.computed)
    settings.push_back(textSetting(std::string(kComputedPrefix) + name, text));
  for (Measure& measure : pipeline.measures) {
    settings.push_back(
        definingResults(textSetting(std::string(kMeasurePrefix) + measure.name, measure.text)));
  }
}

void checkExpressions(const Pipeline& pipeline) {
  if (pipeline.measures.size() > kMostMeasures) {
    throw UsageError("[measures] has {} measures, and there may be {}.", pipeline.measures.size(),
                     kMostMeasures);
  }
  ComputedGraph graph(pipeline.computed);
  for (const auto& [name, text] : pipeline.computed) graph.depthOf(name);
}

}  // namespace tidemark

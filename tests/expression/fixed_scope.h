#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/expression/expression.h"

namespace tidemark::test {

// Fields that hold text, as the cells of a CSV file do. Any other is NULL.
class FixedScope : public Scope {
 public:
  explicit FixedScope(std::map<std::string, std::string> fields = {})
      : fields_(std::move(fields)) {}

  // "NULL", or the value as text. Throws UsageError or EvaluationFault.
  std::string evaluate(std::string_view text) {
    const Expression expression = parseExpression(text, [this](const std::string& name) {
      names_.push_back(name);
      return names_.size() - 1;
    });
    const Value value = expression.evaluate(*this);
    return value.isNull() ? "NULL" : std::string(asText(value));
  }

  Value valueOf(std::size_t field) override {
    const auto found = fields_.find(names_.at(field));
    return found == fields_.end() ? Value() : Value::ofText(found->second);
  }
  std::optional<Number> numberIn(std::string_view text) override { return Number::parse(text); }
  TextArena& arena() override { return arena_; }

 private:
  std::map<std::string, std::string> fields_;
  std::vector<std::string> names_;
  TextArena arena_;
};

}  // namespace tidemark::test

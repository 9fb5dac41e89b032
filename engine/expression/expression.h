#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/base/names.h"
#include "engine/expression/value.h"

namespace tidemark {

// A small part of SQL, compiled to a tree. docs/expressions.md describes the language.
struct Expression {
  enum class Op : std::uint8_t {
    Constant,
    Field,
    Negate,
    Arithmetic,
    Concatenate,
    Compare,
    IsNull,
    In,
    Like,
    Between,
    Not,
    And,
    Or,
    Case,
    Coalesce,
    NullIf,
    Lower,
    Upper,
    Trim,
    Abs,
    Round,
    Substr
  };

  Op op = Op::Constant;
  std::vector<Expression> operands;
  // A text constant; or the operator of a comparison; or in arithmetic, one before each operand
  // but the first.
  std::string text;
  Value constant;
  std::size_t field = 0;

  // Throws EvaluationFault. Text in the result lies in the scope's record or arena, or in this.
  [[nodiscard]] Value evaluate(Scope& scope) const {
    if (op == Op::Field) return scope.valueOf(field);
    if (op != Op::Constant) return operate(scope);
    return constant.kind == Value::Kind::Text ? Value::ofText(text) : constant;
  }
  // NULL is not true.
  [[nodiscard]] bool isTrue(Scope& scope) const;
  [[nodiscard]] int depth() const;

 private:
  [[nodiscard]] Value operate(Scope& scope) const;
};

enum class Aggregate : std::uint8_t { Count, CountDistinct, Sum, Min, Max, Average };
template <>
inline constexpr auto kNames<Aggregate> =
    std::array{"count", "count_distinct", "sum", "min", "max", "avg"};

// max(amount) FILTER (WHERE type = 'paid')
struct Aggregation {
  Aggregate function = Aggregate::Count;
  std::optional<Expression> argument;  // none in count(*)
  std::optional<Expression> filter;
};

// Gives the number by which a Scope will be asked for the field of this name.
using FieldBinder = std::function<std::size_t(const std::string& name)>;

// Each throws UsageError, whose message goes on from the expression's name and shows the place.
[[nodiscard]] Expression parseExpression(std::string_view text, const FieldBinder& bind = {});
[[nodiscard]] Aggregation parseAggregation(std::string_view text, const FieldBinder& bind = {});

// A field's name and a text, as an expression must spell them.
[[nodiscard]] std::string spellField(const std::string& name);
[[nodiscard]] std::string spellText(std::string_view text);

}  // namespace tidemark

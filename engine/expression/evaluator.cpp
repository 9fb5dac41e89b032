#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <span>

#include "engine/base/text.h"
#include "engine/expression/expression.h"

namespace tidemark {

namespace {

using Operands = std::span<const Expression>;
using Truth = std::optional<bool>;  // nothing for NULL

Value ofTruth(Truth truth) {
  return truth ? Value::ofFlag(*truth) : Value();
}

Truth truthOf(const Value& value) {
  return value.isNull() ? Truth() : Scope::asFlag(value);
}

Number unlessOverflow(std::optional<Number> number) {
  if (!number) throw EvaluationFault("overflows");
  return *number;
}

int wholeNumber(const Value& value, Scope& scope) {
  const std::optional<int> whole = scope.asNumber(value).toInt();
  if (!whole) throw EvaluationFault("needs a whole number", scope.asText(value));
  return *whole;
}

// Nothing if either is NULL.
std::optional<std::strong_ordering> compared(const Value& a, const Value& b, Scope& scope) {
  if (a.isNull() || b.isNull()) return std::nullopt;
  if (a.kind == Value::Kind::Text && b.kind == Value::Kind::Text) return a.text <=> b.text;
  if (a.kind == Value::Kind::Flag || b.kind == Value::Kind::Flag)
    return Scope::asFlag(a) <=> Scope::asFlag(b);
  return scope.asNumber(a).compare(scope.asNumber(b));
}

Truth holds(const Value& a, std::string_view comparator, const Value& b, Scope& scope) {
  const std::optional<std::strong_ordering> order = compared(a, b, scope);
  if (!order) return std::nullopt;
  if (comparator[0] == '!') return std::is_neq(*order);
  if (std::is_eq(*order)) return comparator.back() == '=';
  return std::is_lt(*order) ? comparator[0] == '<'
                            : comparator[0] == '>' || comparator.back() == '>';
}

Value arithmetic(Operands operands, std::string_view operators, Scope& scope) {
  Value result = operands[0].evaluate(scope);
  for (std::size_t at = 0; at < operators.size(); ++at) {
    const Value next = operands[at + 1].evaluate(scope);
    if (result.isNull() || next.isNull()) {
      result = {};
      continue;
    }
    const Number a = scope.asNumber(result);
    const Number b = scope.asNumber(next);
    const char op = operators[at];
    if (op == '/' && b.sign() == 0) throw EvaluationFault("divides by zero");
    result = Value::ofNumber(unlessOverflow(op == '*'   ? a.times(b)
                                            : op == '/' ? a.dividedBy(b)
                                                        : a.plus(op == '+' ? b : b.negated())));
  }
  return result;
}

Value concatenation(Operands operands, Scope& scope) {
  // Computed fields that each join the one before to itself would double without end.
  constexpr std::size_t kLongestText = std::size_t{64} << 10;
  std::string text;
  for (const Expression& operand : operands) {
    const Value part = operand.evaluate(scope);
    if (part.isNull()) return {};
    text += scope.asText(part);
    if (text.size() > kLongestText) throw EvaluationFault("makes a text of over 64 KiB");
  }
  return Value::ofText(scope.arena().keep(text));
}

// AND is decided by the first false, and OR by the first true.
Truth decidedBy(bool decisive, Operands operands, Scope& scope) {
  Truth result = !decisive;
  for (const Expression& operand : operands) {
    const Truth truth = truthOf(operand.evaluate(scope));
    if (truth == decisive) return decisive;
    if (!truth) result.reset();
  }
  return result;
}

Truth isIn(const Value& value, Operands list, Scope& scope) {
  Truth result = false;
  for (const Expression& item : list) {
    const Truth equal = holds(value, "=", item.evaluate(scope), scope);
    if (equal == true) return true;
    if (!equal) result.reset();
  }
  return result;
}

Truth isBetween(const Value& value, Operands bounds, Scope& scope) {
  const Truth above = holds(value, ">=", bounds[0].evaluate(scope), scope);
  if (above == false) return false;
  const Truth below = holds(value, "<=", bounds[1].evaluate(scope), scope);
  return below == true ? above : below;
}

std::string_view afterCharacters(std::string_view text, std::int64_t count) {
  for (; count > 0 && !text.empty(); --count)
    text.remove_prefix(std::max<std::size_t>(utf8Length(text), 1));
  return text;
}

// After a mismatch only the last % takes one more character, so there is no blow-up.
bool isLike(std::string_view text, std::string_view pattern) {
  std::optional<std::pair<std::string_view, std::string_view>> retry;
  while (!text.empty()) {
    if (pattern.starts_with('%')) {
      pattern.remove_prefix(1);
      retry = {text, pattern};
    } else if (pattern.starts_with('_') || pattern.starts_with(text[0])) {
      text = pattern[0] == '_' ? afterCharacters(text, 1) : text.substr(1);
      pattern.remove_prefix(1);
    } else if (retry) {
      retry->first = afterCharacters(retry->first, 1);
      std::tie(text, pattern) = *retry;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%') == std::string_view::npos;
}

Value chosenCase(Operands parts, Scope& scope) {
  for (; parts.size() >= 2; parts = parts.subspan(2)) {
    if (parts[0].isTrue(scope)) return parts[1].evaluate(scope);
  }
  return parts.empty() ? Value() : parts[0].evaluate(scope);
}

Value firstNotNull(Operands operands, Scope& scope) {
  for (const Expression& operand : operands) {
    if (const Value value = operand.evaluate(scope); !value.isNull()) return value;
  }
  return {};
}

std::string_view inCase(bool upper, std::string_view text, Scope& scope) {
  if (!isUtf8(text)) throw EvaluationFault("needs UTF-8 text", text);
  icu::UnicodeString wide =
      icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
  std::string changed;
  (upper ? wide.toUpper(icu::Locale::getRoot()) : wide.toLower(icu::Locale::getRoot()))
      .toUTF8String(changed);
  return scope.arena().keep(changed);
}

// As in standard SQL, the places before the first character count toward the length.
Value substring(std::string_view text, Operands limits, Scope& scope) {
  const Value from = limits[0].evaluate(scope);
  const Value length =
      limits.size() > 1 ? limits[1].evaluate(scope) : Value::ofNumber(Number(999'999'999));
  if (from.isNull() || length.isNull()) return {};
  const int start = wholeNumber(from, scope) - 1;
  text = afterCharacters(text, start);
  text.remove_suffix(afterCharacters(text, wholeNumber(length, scope) + std::min(start, 0)).size());
  return Value::ofText(text);
}

// The operations that give NULL if their first operand is NULL.
Value ofValue(const Expression& expression, const Value& first, Scope& scope) {
  using enum Expression::Op;
  const Operands rest = Operands(expression.operands).subspan(1);
  switch (expression.op) {
    case Negate: return Value::ofNumber(scope.asNumber(first).negated());
    case Not: return Value::ofFlag(!Scope::asFlag(first));
    case Compare: return ofTruth(holds(first, expression.text, rest[0].evaluate(scope), scope));
    case In: return ofTruth(isIn(first, rest, scope));
    case Between: return ofTruth(isBetween(first, rest, scope));
    case NullIf: return holds(first, "=", rest[0].evaluate(scope), scope) == true ? Value() : first;
    case Lower:
    case Upper: return Value::ofText(inCase(expression.op == Upper, scope.asText(first), scope));
    case Trim: return Value::ofText(trimmed(scope.asText(first)));
    case Substr: return substring(scope.asText(first), rest, scope);
    case Abs: {
      const Number number = scope.asNumber(first);
      return Value::ofNumber(number.sign() < 0 ? number.negated() : number);
    }
    default: break;
  }
  const Value second = rest.empty() ? Value::ofNumber({}) : rest[0].evaluate(scope);
  if (second.isNull()) return {};
  if (expression.op == Like)
    return Value::ofFlag(isLike(scope.asText(first), scope.asText(second)));
  return Value::ofNumber(unlessOverflow(scope.asNumber(first).rounded(wholeNumber(second, scope))));
}

}  // namespace

Value Expression::operate(Scope& scope) const {
  switch (op) {
    case Op::Arithmetic: return arithmetic(operands, text, scope);
    case Op::Concatenate: return concatenation(operands, scope);
    case Op::And: return ofTruth(decidedBy(false, operands, scope));
    case Op::Or: return ofTruth(decidedBy(true, operands, scope));
    case Op::Case: return chosenCase(operands, scope);
    case Op::Coalesce: return firstNotNull(operands, scope);
    case Op::IsNull: return Value::ofFlag(operands[0].evaluate(scope).isNull());
    default: {
      const Value first = operands[0].evaluate(scope);
      return first.isNull() ? first : ofValue(*this, first, scope);
    }
  }
}

bool Expression::isTrue(Scope& scope) const {
  return truthOf(evaluate(scope)).value_or(false);
}

int Expression::depth() const {
  int deepest = 0;
  for (const Expression& operand : operands) deepest = std::max(deepest, operand.depth());
  return deepest + 1;
}

}  // namespace tidemark

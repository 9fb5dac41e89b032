#include "engine/expression/value.h"

#include <absl/strings/match.h>

#include "engine/base/text.h"

namespace tidemark {

namespace {

[[noreturn]] void failCompound() {
  throw EvaluationFault("needs one value, and has an object or a list");
}

}  // namespace

Number Scope::readNumber(const Value& value) {
  if (value.kind == Value::Kind::Compound) failCompound();
  if (value.kind == Value::Kind::Flag) throw EvaluationFault("needs a number", asText(value));
  const std::optional<Number> number =
      value.kind == Value::Kind::Numeral ? Number::parse(value.text) : numberIn(value.text);
  if (number) return *number;
  throw EvaluationFault(value.kind == Value::Kind::Numeral ? "overflows" : "needs a number",
                        value.text);
}

std::string_view Scope::asText(const Value& value) {
  switch (value.kind) {
    case Value::Kind::Flag: return value.flag ? "true" : "false";
    case Value::Kind::Number: return arena().keep(value.number.toString());
    case Value::Kind::Compound: failCompound();
    default: return value.text;
  }
}

bool Scope::readFlag(const Value& value) {
  if (value.kind == Value::Kind::Compound) failCompound();
  const std::string text(value.kind == Value::Kind::Number ? value.number.toString()
                                                           : trimmed(value.text));
  if (text == "1" || absl::EqualsIgnoreCase(text, "true")) return true;
  if (text == "0" || absl::EqualsIgnoreCase(text, "false")) return false;
  throw EvaluationFault("needs true or false", value.text);
}

}  // namespace tidemark

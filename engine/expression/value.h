#pragma once

#include <string_view>

#include "engine/base/error.h"
#include "engine/base/text_arena.h"
#include "engine/expression/number.h"

namespace tidemark {

// What a field holds, or an expression gives. A field's value that is only passed on, as by
// coalesce, keeps the text that the record has.
struct Value {
  // A Numeral is a JSON number that has not been parsed yet. A Compound is an object or a list.
  enum class Kind : std::uint8_t { Null, Flag, Number, Numeral, Text, Compound };

  Kind kind = Kind::Null;
  bool flag = false;
  std::string_view text;
  Number number;

  [[nodiscard]] static Value ofFlag(bool flag) { return {.kind = Kind::Flag, .flag = flag}; }
  [[nodiscard]] static Value ofText(std::string_view text) {
    return {.kind = Kind::Text, .text = text};
  }
  [[nodiscard]] static Value ofNumber(Number number) {
    return {.kind = Kind::Number, .number = number};
  }
  [[nodiscard]] bool isNull() const { return kind == Kind::Null; }
};

// An expression has no value for one record. The message goes on from the expression's name.
class EvaluationFault : public std::runtime_error {
 public:
  explicit EvaluationFault(const std::string& message, std::string_view foundText = {},
                           bool isNamed = false)
      : std::runtime_error(message), found(foundText), named(isNamed) {}

  std::string_view found;  // the record's text that was the cause, if any was
  bool named;              // the message already begins with the name
};

// The record that an expression is evaluated on.
class Scope {
 public:
  virtual ~Scope() = default;

  // `field` is what the expression's FieldBinder gave for its name. May throw EvaluationFault.
  [[nodiscard]] virtual Value valueOf(std::size_t field) = 0;
  // By the rules for amounts.
  [[nodiscard]] virtual std::optional<Number> numberIn(std::string_view text) = 0;
  [[nodiscard]] virtual TextArena& arena() = 0;

  // These convert a value that is not NULL, or throw EvaluationFault.
  [[nodiscard]] Number asNumber(const Value& value) {
    return value.kind == Value::Kind::Number ? value.number : readNumber(value);
  }
  [[nodiscard]] std::string_view asText(const Value& value);
  [[nodiscard]] static bool asFlag(const Value& value) {
    return value.kind == Value::Kind::Flag ? value.flag : readFlag(value);
  }

 private:
  [[nodiscard]] Number readNumber(const Value& value);
  [[nodiscard]] static bool readFlag(const Value& value);
};

}  // namespace tidemark

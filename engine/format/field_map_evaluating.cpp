#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/domain/measure_inputs.h"
#include "engine/format/amount_text.h"
#include "engine/format/field_map.h"

namespace tidemark {

void FieldMap::resolve(Slot slot) {
  using Kind = FieldValue::Kind;
  Origin& origin = origins_[slot];
  FieldValue& place = values_[slot];
  if (place.isUnspelled()) {
    const FieldValue spelled = speller_.spelled(place);
    return place.set(spelled.kind, text_->keep(spelled.text));
  }
  if (!origin.expression) {
    place = origin.throughText ? origin.throughText->read(payload(), *text_)
                               : context_.read(names_[slot], raw_, *text_);
    return;
  }
  try {
    origin.result = origin.expression->evaluate(*this);
  } catch (const EvaluationFault& fault) {
    if (fault.named) throw;
    throw EvaluationFault(fmt::format("computed.{} {}", names_[slot], fault.what()), fault.found,
                          true);
  }
  switch (origin.result.kind) {
    case Value::Kind::Null: return place.set(Kind::Null);
    case Value::Kind::Compound: return place.set(Kind::Compound, origin.result.text);
    // A constant's text lies in the expression, which the record may outlive.
    case Value::Kind::Text: return place.set(Kind::Text, text_->keep(origin.result.text));
    case Value::Kind::Number: return place.set(Kind::Evaluated);
    default: return place.set(Kind::Literal, asText(origin.result));
  }
}

void FieldMap::resolveOrNoteFault(Slot slot) try {
  if (values_[slot].kind != FieldValue::Kind::Evaluated) resolve(slot);
  if (values_[slot].kind == FieldValue::Kind::Evaluated)
    values_[slot].set(FieldValue::Kind::Literal, asText(origins_[slot].result));
} catch (const EvaluationFault& fault) {
  noteFault(fault, {});
  origins_[slot].result = {};
  values_[slot].set(FieldValue::Kind::Absent);
}

void FieldMap::noteFault(const EvaluationFault& fault, std::string_view expression) {
  if (!fault_.empty()) return;
  fault_ = text_->keep(fault.named ? fault.what() : fmt::format("{} {}", expression, fault.what()));
  faultyText_ = text_->keep(fault.found);
}

std::optional<Number> FieldMap::computedNumber(Slot slot) try {
  if (results_[slot] == nullptr) return std::nullopt;
  const Value result = valueOf(slot);
  return result.kind == Value::Kind::Number ? std::optional(result.number) : std::nullopt;
} catch (const EvaluationFault& fault) {
  noteFault(fault, {});
  return std::nullopt;
}

Value FieldMap::valueOf(std::size_t field) {
  const FieldValue& found = values_[field];
  if (found.kind == FieldValue::Kind::Pending || found.isUnspelled()) resolve(field);
  if (const Value* result = results_[field]) return *result;
  switch (found.kind) {
    case FieldValue::Kind::Text:
      return isCsv_ && found.text.empty() ? Value() : Value::ofText(found.text);
    case FieldValue::Kind::Compound: return {.kind = Value::Kind::Compound, .text = found.text};
    case FieldValue::Kind::Literal:
      if (found.text[0] == 'N' || found.text[0] == 'n') return {};
      if (found.text[0] == 't' || found.text[0] == 'f') return Value::ofFlag(found.text[0] == 't');
      return {.kind = Value::Kind::Numeral, .text = found.text};
    default: return {};
  }
}

std::optional<Number> FieldMap::numberIn(std::string_view text) {
  if (writtenCurrency_ == 0) writtenCurrency_ = currencyWrittenIn(text);
  // The version may be computed too, and must not be asked for while it is.
  const bool knowsVersion = values_[version_].kind != FieldValue::Kind::Pending;
  const std::optional<Number> number = (knowsVersion ? mapping() : plain_).format.number(text);
  if (!observer_) return number;
  observer_(text);
  return number.value_or(Number(1));
}

bool FieldMap::passesFilter(const Mapping& mapping) try {
  return !mapping.filter || mapping.filter->isTrue(*this);
} catch (const EvaluationFault& fault) {
  noteFault(fault, mapping.table + ".filter");
  return false;
}

void FieldMap::appendMeasureInputs(std::string& inputs) {
  for (const auto& [name, measure] : measures_) {
    try {
      Value input;
      if (!measure.filter || measure.filter->isTrue(*this)) {
        input = measure.argument ? measure.argument->evaluate(*this) : Value::ofFlag(true);
      }
      if (input.isNull()) {
        appendNullInput(inputs, measure.function);
      } else if (measure.function == Aggregate::Count) {
        appendCountInput(inputs);
      } else if (measure.function == Aggregate::CountDistinct) {
        appendDistinctInput(inputs, hash128(asText(input)));
      } else if (const std::optional<Decimal> number = asNumber(input).toAmount()) {
        appendNumberInput(inputs, measure.function, *number);
      } else {
        throw EvaluationFault("overflows");
      }
    } catch (const EvaluationFault& fault) {
      return noteFault(fault, name);
    }
  }
}

}  // namespace tidemark

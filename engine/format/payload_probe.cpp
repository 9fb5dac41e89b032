#include "engine/format/payload_probe.h"

#include "engine/format/field_map.h"

namespace tidemark {

void PayloadQuestion::check() const try {
  if (!where.empty()) std::ignore = parseExpression(where);
} catch (const UsageError& error) {
  throw UsageError("The filter {}", error.what());
}

std::string ProbedValue::conditionOn(const std::string& field) const {
  switch (kind) {
    case Kind::Null: return spellField(field) + " IS NULL";
    case Kind::Text: return spellField(field) + " = " + spellText(text);
    case Kind::Literal: return fmt::format("{} = {}", spellField(field), text);
    default: return {};
  }
}

PayloadProbe::PayloadProbe(const Pipeline& pipeline, const Dialect& dialect,
                           const PayloadQuestion& question)
    : fields_(std::make_unique<FieldMap>(
          pipeline, dialect,
          std::vector{question.where.empty() ? "true" : question.where,
                      question.field.empty() ? "NULL" : spellField(question.field)})),
      hasWhere_(!question.where.empty()) {}

PayloadProbe::~PayloadProbe() = default;

std::optional<ProbedValue> PayloadProbe::ask(const RawRecord& raw, TextArena& text) try {
  isParsed_ = fields_->load(raw, text).empty();
  if (hasWhere_ && (!isParsed_ || !fields_->probe(0).isTrue(*fields_))) return std::nullopt;
  return isParsed_ ? value() : ProbedValue();
} catch (const EvaluationFault&) {
  return std::nullopt;
}

ProbedValue PayloadProbe::value() try {
  using enum ProbedValue::Kind;
  const Value found = fields_->probe(1).evaluate(*fields_);
  if (found.isNull()) return {Null};
  if (found.kind == Value::Kind::Compound) return {Compound};
  return {found.kind == Value::Kind::Text ? Text : Literal, fields_->asText(found)};
} catch (const EvaluationFault&) {
  return {};
}

std::vector<std::string> PayloadProbe::names() {
  return isParsed_ ? fields_->namesInRecord() : std::vector<std::string>();
}

}  // namespace tidemark

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/domain/batch.h"

namespace tidemark {

class FieldMap;

// What a query asks of each payload. Either may be empty.
struct PayloadQuestion {
  std::string where;  // an expression
  std::string field;  // a name

  [[nodiscard]] bool isEmpty() const { return where.empty() && field.empty(); }
  // Throws UsageError, which points at the place.
  void check() const;
};

struct ProbedValue {
  enum class Kind : std::uint8_t { Unreadable, Null, Compound, Text, Literal };

  Kind kind = Kind::Unreadable;
  std::string_view text;

  // An expression that is true where the field has this value. Empty if there is none.
  [[nodiscard]] std::string conditionOn(const std::string& field) const;
};

// Answers a question about records of one dialect. It may name the pipeline's computed fields. One
// thread at a time may use it.
class PayloadProbe {
 public:
  PayloadProbe(const Pipeline& pipeline, const Dialect& dialect, const PayloadQuestion& question);
  ~PayloadProbe();
  PayloadProbe(const PayloadProbe&) = delete;
  PayloadProbe& operator=(const PayloadProbe&) = delete;

  // The field's value, or nothing unless `where` is true. An expression that fails is not true.
  // Batch::kPadding bytes must follow the record. The text points into it or into `text`.
  [[nodiscard]] std::optional<ProbedValue> ask(const RawRecord& raw, TextArena& text);
  // The fields of the record that was last asked about.
  [[nodiscard]] std::vector<std::string> names();

 private:
  [[nodiscard]] ProbedValue value();

  std::unique_ptr<FieldMap> fields_;
  bool hasWhere_;
  bool isParsed_ = false;
};

}  // namespace tidemark

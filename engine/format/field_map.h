#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/expression/expression.h"
#include "engine/format/context_fields.h"
#include "engine/format/dump/envelope.h"
#include "engine/format/field_reader.h"
#include "engine/format/json/connect_json.h"
#include "engine/format/schema/binary_reader.h"
#include "engine/format/schema/typed_values.h"
#include "engine/format/values.h"

namespace tidemark {

// Where the records of one schema version have each of their values.
struct Mapping {
  std::string table;  // of the pipeline file: fields, or fields.v2
  std::vector<Slot> id;
  Slot eventTime = kNoField;
  std::vector<Slot> keys;
  Slot amount = kNoField;
  Slot distinct = kNoField;
  Slot arrivalTime = kNoField;
  Slot partition = kNoField;
  Slot heartbeat = kNoField;
  ValueFormat format;
  std::optional<Expression> filter;
};

// The fields that a pipeline names, in any schema version, and their values in one record at a
// time. Computed fields are evaluated when they are first asked for.
class FieldMap final : public Scope {
 public:
  // `probes` are expressions that a query wants evaluated, besides the pipeline's.
  FieldMap(const Pipeline& pipeline, const Dialect& dialect,
           const std::vector<std::string>& probes = {});

  // Makes `raw` the current record. Returns why it cannot be parsed, or nothing.
  [[nodiscard]] std::string_view load(const RawRecord& raw, TextArena& text);

  // Of the current record.
  [[nodiscard]] const FieldValue& value(Slot slot) {
    if (values_[slot].kind >= FieldValue::Kind::Pending) [[unlikely]]
      resolveOrNoteFault(slot);
    return values_[slot];
  }
  // Of a computed field that is a number, whose text would only have to be parsed again.
  [[nodiscard]] std::optional<Number> computedNumber(Slot slot);
  // Of a binary record's time or decimal, likewise. It is null if the value is of another kind.
  [[nodiscard]] const FieldValue* unspelled(Slot slot, FieldValue::Kind kind) const {
    return values_[slot].kind == kind ? &values_[slot] : nullptr;
  }
  // Its text, which for a time may be a list of numbers.
  [[nodiscard]] std::string_view timeIn(Slot slot) {
    return value(slot).kind == FieldValue::Kind::Compound ? listIn(slot) : value(slot).text;
  }
  // Whether a value that names something says that there is none.
  [[nodiscard]] bool saysNull(Slot slot) {
    return isCsv_ && value(slot).kind == FieldValue::Kind::Literal && !isComputed(slot);
  }
  // As its reader took it, or as JSON if it is binary. Batch::kPadding bytes follow it.
  [[nodiscard]] std::string_view payload();
  // Nothing for a record that is read as it was received, or that is malformed.
  [[nodiscard]] std::optional<std::string> asJson(const RawRecord& raw);
  // What kafka-console-consumer printed before it, if the record still has that.
  [[nodiscard]] const std::optional<Envelope>& labels() const { return labels_; }
  [[nodiscard]] const Mapping& mapping();
  [[nodiscard]] bool isHeartbeat(const Mapping& mapping);
  [[nodiscard]] bool hasAcceptedVersion();

  // False, too, if it cannot be evaluated.
  [[nodiscard]] bool passesFilter(const Mapping& mapping);
  // What the record gives to each measure: see measure_inputs.h.
  void appendMeasureInputs(std::string& inputs);
  // The first expression that had no value for this record, as a cause; and the text at fault.
  [[nodiscard]] std::string_view fault() const { return fault_; }
  [[nodiscard]] std::string_view faultyText() const { return faultyText_; }
  // Of the first text that an expression has read as a number and that has one.
  [[nodiscard]] WrittenCurrency currencyInExpressions() const { return writtenCurrency_; }
  [[nodiscard]] const Expression& probe(std::size_t index) const { return probes_[index]; }
  // Every field of the record, as a pipeline would name it.
  [[nodiscard]] std::vector<std::string> namesInRecord();

  [[nodiscard]] Value valueOf(std::size_t field) override;
  [[nodiscard]] std::optional<Number> numberIn(std::string_view text) override;
  [[nodiscard]] TextArena& arena() override { return *text_; }
  // From now on it is shown each text that is read as a number, and either decimal mark will do.
  void observeNumbers(std::function<void(std::string_view)> observer) {
    observer_ = std::move(observer);
  }

  [[nodiscard]] bool isComputed(Slot slot) const { return origins_[slot].expression.has_value(); }
  [[nodiscard]] bool hasMeasures() const { return !measures_.empty(); }
  // The record's fields that expressions name.
  [[nodiscard]] std::vector<Slot> slotsOfExpressions() const;
  [[nodiscard]] Slot currencySlot() const { return currency_; }
  [[nodiscard]] const TopicList& topics() const { return context_.topics(); }
  [[nodiscard]] const std::string& name(Slot slot) const { return names_[slot]; }
  [[nodiscard]] ReadingRules rules() const { return rules_; }
  [[nodiscard]] bool isCsv() const { return isCsv_; }
  [[nodiscard]] Slot versionSlot() const { return version_; }
  [[nodiscard]] const Mapping& plainMapping() const { return plain_; }
  [[nodiscard]] bool hasPlainArrivals() const;  // in one field of the raw bytes, read one way
  [[nodiscard]] FieldReader& reader() { return *reader_; }
  [[nodiscard]] bool readsConnectJson() const { return connect_.has_value(); }

 private:
  // Where a slot's value comes from, if not only from the reader.
  struct Origin {
    std::optional<Expression> expression;
    Value result;  // of that, for the current record
    bool inExpression = false;
    std::unique_ptr<PathThroughText> throughText;
  };

  std::string_view unwrap(const RawRecord& raw);
  [[nodiscard]] std::string_view keepPadded(std::string_view json);
  void deferLateSlots(const RawRecord& raw);

  // Expressions on the current record: field_map_evaluating.cpp
  void resolve(Slot slot);
  void resolveOrNoteFault(Slot slot);
  void noteFault(const EvaluationFault& fault, std::string_view expression);
  [[nodiscard]] std::string_view listIn(Slot slot);
  // A computed field hides the record's field of that name, except from `user`, if that is itself.
  Slot slotFor(const std::string& name, std::string_view user = {});
  [[nodiscard]] FieldBinder binderFor(const std::string& user);
  Mapping makeMapping(std::string table, const FieldSettings& fields);

  ReadingRules rules_;
  Conventions conventions_;
  Dialect::Envelope envelope_;
  std::map<std::string, std::string> computed_;
  std::vector<std::string> names_{""};
  std::deque<Origin> origins_ = std::deque<Origin>(1);  // by slot
  Slot version_;
  Mapping plain_;
  std::map<std::string, Mapping, std::less<>> byVersion_;
  std::vector<std::string> acceptedVersions_;
  Slot currency_ = kNoField;
  std::vector<std::pair<std::string, Aggregation>> measures_;
  std::vector<Expression> probes_;
  std::vector<Slot> lateSlots_;  // those that the reader does not, or may not, fill
  ContextFields context_;
  std::function<void(std::string_view)> observer_;
  bool isCsv_;
  std::unique_ptr<FieldReader> reader_;
  std::optional<BinaryReader> binary_;
  ValueSpeller speller_;
  std::optional<ConnectJson> connect_;  // unless the pipeline itself reaches into such messages
  bool isBinary_ = false;               // the current record, until payload_ is its JSON
  std::vector<FieldValue> values_;
  std::vector<const Value*> results_;  // by slot: Origin::result, if it is computed
  std::string_view payload_;
  std::optional<Envelope> labels_;
  RawRecord raw_;  // only if there are late slots, or it has a context
  TextArena* text_ = nullptr;
  std::string_view fault_;
  std::string_view faultyText_;
  WrittenCurrency writtenCurrency_ = 0;
};

}  // namespace tidemark

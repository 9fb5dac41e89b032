#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/format/dump/envelope.h"
#include "engine/format/field_reader.h"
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
};

// The fields that a pipeline names, in any schema version, and their values in one record at a
// time.
class FieldMap {
 public:
  FieldMap(const Pipeline& pipeline, const Dialect& dialect);

  // Makes `raw` the current record. Returns why it cannot be parsed, or nothing.
  [[nodiscard]] std::string_view load(const RawRecord& raw, TextArena& text);

  // Of the current record.
  [[nodiscard]] const FieldValue& value(Slot slot) const { return values_[slot]; }
  // Its text, which for a time may be a list of numbers.
  [[nodiscard]] std::string_view timeIn(Slot slot) const {
    return value(slot).kind == FieldValue::Kind::Compound ? listIn(slot) : value(slot).text;
  }
  // Whether a value that names something says that there is none.
  [[nodiscard]] bool saysNull(Slot slot) const {
    return isCsv_ && value(slot).kind == FieldValue::Kind::Literal;
  }
  [[nodiscard]] std::string_view payload() const { return payload_; }
  // What kafka-console-consumer printed before it, if the record still has that.
  [[nodiscard]] const std::optional<Envelope>& labels() const { return labels_; }
  [[nodiscard]] const Mapping& mapping() const;
  [[nodiscard]] bool isHeartbeat(const Mapping& mapping) const;
  [[nodiscard]] bool hasAcceptedVersion() const;

  [[nodiscard]] const std::string& name(Slot slot) const { return names_[slot]; }
  [[nodiscard]] ReadingRules rules() const { return rules_; }
  [[nodiscard]] bool isCsv() const { return isCsv_; }
  [[nodiscard]] Slot versionSlot() const { return version_; }
  [[nodiscard]] const Mapping& plainMapping() const { return plain_; }
  [[nodiscard]] bool hasPlainArrivals() const;  // in one field of the raw bytes, read one way
  [[nodiscard]] FieldReader& reader() { return *reader_; }

 private:
  std::string_view unwrap(const RawRecord& raw);
  [[nodiscard]] std::string_view listIn(Slot slot) const;
  Slot slotFor(const std::string& name);
  Mapping makeMapping(std::string table, const FieldSettings& fields);

  ReadingRules rules_;
  Conventions conventions_;
  Dialect::Envelope envelope_;
  std::vector<std::string> names_{""};
  Slot version_;
  Mapping plain_;
  std::map<std::string, Mapping, std::less<>> byVersion_;
  std::vector<std::string> acceptedVersions_;
  bool isCsv_;
  std::unique_ptr<FieldReader> reader_;
  std::vector<FieldValue> values_;
  std::string_view payload_;
  std::optional<Envelope> labels_;
};

}  // namespace tidemark

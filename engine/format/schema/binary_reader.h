#pragma once

#include <map>
#include <memory>
#include <optional>

#include "engine/domain/record.h"
#include "engine/domain/schema_set.h"
#include "engine/format/schema/field_picker.h"

namespace tidemark {

// Throws Error with what is wrong with the schema, as a clause.
[[nodiscard]] std::unique_ptr<SchemaWalker> makeWalker(const SchemaText& schema);

// Finds named fields in Avro and Protobuf records, each by the schema that wrote it. One thread at
// a time may use it.
class BinaryReader {
 public:
  explicit BinaryReader(SchemaSet schemas, const std::vector<std::string>& names = {})
      : schemas_(std::move(schemas)), paths_(names) {}

  // Whether one of the schemas describes the record, which then is the current one.
  [[nodiscard]] bool load(const RawRecord& raw) { return schemas_.exists() && find(raw); }

  // As FieldReader::read(), but it may leave values unspelled.
  [[nodiscard]] std::string_view read(std::span<FieldValue> values, TextArena& text);
  // Nothing if it is malformed, or too long as JSON.
  [[nodiscard]] std::optional<std::string> asJson();

 private:
  struct Plan {
    const SchemaText& schema;
    FieldPicker picker;
    std::unique_ptr<SchemaWalker> walker;  // made when it is first needed
    std::string fault;                     // if that failed
  };

  [[nodiscard]] bool find(const RawRecord& raw);
  [[nodiscard]] Plan* planFor(std::string_view id);
  [[nodiscard]] SchemaWalker& walker();

  SchemaSet schemas_;
  PathTree paths_;
  std::map<std::string, Plan, std::less<>> plans_;  // by id
  // The set has the schema of messages that name none from the start, or never.
  const bool hasOwnSchema_ = schemas_.find("") != nullptr;
  Plan* plan_ = nullptr;
  EncodedRecord record_;
};

}  // namespace tidemark

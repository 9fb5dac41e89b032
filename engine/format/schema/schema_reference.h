#pragma once

#include <optional>
#include <string>

#include "engine/domain/record.h"
#include "engine/format/schema/value_sink.h"

namespace tidemark {

// How a message names its schema in a registry: by a NUL and a number of four bytes, or by a 1 and
// a GUID. That stands before the payload, or in the header __value_schema_id.
struct SchemaReference {
  std::string_view id;  // those 5 or 17 bytes; empty if it names none
  EncodedRecord record;

  [[nodiscard]] static SchemaReference of(const RawRecord& raw);
  // Where a registry has it: /schemas/ids/12
  [[nodiscard]] static std::string pathOf(std::string_view id);
};

inline constexpr std::string_view kUnknownSchemaCause =
    "the registry does not have the record's schema";
inline constexpr std::string_view kNoRegistryCause =
    "the record is Avro or Protobuf from a Schema Registry, which source.registry.url must name";
inline constexpr std::string_view kNoSchemasInFormat1Cause =
    "the record is Avro or Protobuf from a Schema Registry, and only JSON is read";

[[nodiscard]] constexpr bool isCauseOfMissingSchema(std::string_view cause) {
  return cause == kUnknownSchemaCause || cause == kNoRegistryCause ||
         cause == kNoSchemasInFormat1Cause;
}

}  // namespace tidemark

#pragma once

#include <string>
#include <vector>

#include "engine/domain/schema_set.h"
#include "engine/format/schema/typed_values.h"

namespace tidemark {

struct AvroType {
  enum class Kind : std::uint8_t {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Record,
    Enum,
    Array,
    Map,
    Union,
    Fixed
  };

  Kind kind = Kind::Null;
  Meaning meaning;
  std::vector<std::size_t> parts;  // the types of its fields, its branches, or its items
  std::vector<std::string> names;  // of its fields, or its symbols
  std::size_t firstFieldId = 0;    // see ValueSink::field()
  std::size_t size = 0;            // of a fixed
};

struct AvroSchema {
  // Throws Error with what is wrong, as a clause.
  explicit AvroSchema(const SchemaText& text);

  std::vector<AvroType> types;
  std::size_t root = 0;
};

}  // namespace tidemark

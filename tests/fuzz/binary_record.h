#pragma once

#include <simdjson.h>

#include <array>

#include "engine/format/schema/binary_reader.h"
#include "tests/fuzz/fuzzing.h"

namespace tidemark::fuzz {

// An input is a schema, a line end and a record. With an empty first line it is a record of
// `usualSchema`. What can be counted must also be shown, as JSON.
inline void tryBinaryRecord(std::string_view input, SchemaText::Format format,
                            std::string_view usualSchema) {
  const std::size_t end = input.find('\n');
  if (end == std::string_view::npos) return;
  const auto readerOf = [format](std::string_view schema) {
    const SchemaSet schemas = SchemaSet::make();
    schemas.add({.format = format, .parts = {{"", std::string(schema)}}});
    return std::make_unique<BinaryReader>(
        schemas, std::vector<std::string>{"", "id", "next.sum", "tags.a", "list.0"});
  };
  static const std::unique_ptr<BinaryReader> kUsual = readerOf(usualSchema);
  const std::unique_ptr<BinaryReader> own = end > 0 ? readerOf(input.substr(0, end)) : nullptr;
  BinaryReader& reader = own ? *own : *kUsual;
  require(reader.load({input.substr(end + 1)}));
  TextArena text;
  std::array<FieldValue, 5> values;
  if (!reader.read(values, text).empty()) return;
  const std::optional<std::string> json = reader.asJson();
  require(json && simdjson::validate_utf8(*json));
  // It has no room for numbers of over 64 bits.
  simdjson::dom::parser parser;
  const simdjson::error_code error = parser.parse(*json).error();
  require(error == simdjson::SUCCESS || error == simdjson::NUMBER_ERROR);
}

}  // namespace tidemark::fuzz

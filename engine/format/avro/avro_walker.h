#pragma once

#include <memory>
#include <vector>

#include "engine/format/avro/avro_schema.h"
#include "engine/format/schema/value_sink.h"

namespace tidemark {

[[nodiscard]] std::unique_ptr<SchemaWalker> makeAvroWalker(const SchemaText& schema);

// The `count` records that make up `block`, of whose values it checks only the extent. Throws
// MalformedRecord.
[[nodiscard]] std::vector<std::string_view> splitAvroBlock(const AvroSchema& schema,
                                                           std::string_view block,
                                                           std::int64_t count);

}  // namespace tidemark

#pragma once

#include <memory>

#include "engine/domain/schema_set.h"
#include "engine/format/schema/value_sink.h"

namespace tidemark {

[[nodiscard]] std::unique_ptr<SchemaWalker> makeProtobufWalker(const SchemaText& schema);

}  // namespace tidemark

#pragma once

#include "engine/domain/batch.h"
#include "engine/format/schema/binary_reader.h"

namespace tidemark {

// Replaces each raw record that holds several with one for each of its items: those of a JSON
// array, of several JSON lines, or of the list at `path`, which is source.records. The items of a
// list get the fields around it as their context's parent. What is not well-formed stays whole.
// The batch must not be decoded yet. The items of a message that `binary` reads become JSON.
void splitIntoItems(Batch& batch, const std::string& path, BinaryReader* binary = nullptr);

}  // namespace tidemark

#pragma once

#include <memory>
#include <optional>

#include "engine/format/bytes/decompressor.h"
#include "engine/format/layout.h"

namespace tidemark {

// An Avro file is read as if it were compressed text. Its content is a line that names this form,
// and then frames: one for the schema, and one for each record. A frame is a Defect, a length of
// four bytes, and that many bytes. So a place in the content is a place between records, and the
// file is sorted and resumed as any other is.

inline constexpr std::string_view kAvroFileMagic = "Obj\x01";
inline constexpr std::string_view kAvroContentLine = "\1Avro records\n";
inline constexpr std::size_t kAvroFrameHeaderBytes = 5;

[[nodiscard]] std::unique_ptr<Decompressor> makeAvroUnpacker();
// Of content that begins with that line. Nothing until `content` holds the schema.
[[nodiscard]] std::optional<Layout> avroLayout(std::string_view content);
[[nodiscard]] std::unique_ptr<Framer> makeAvroFramer();

}  // namespace tidemark

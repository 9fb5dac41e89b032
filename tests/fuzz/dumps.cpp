#include "engine/format/dump/unwrapped.h"
#include "engine/format/json/bracket_scan.h"
#include "tests/fuzz/framing.h"

void tidemark::fuzz::tryInput(std::string_view input) {
  Pipeline pipeline;
  if (input.size() % 2 == 0) pipeline.source.records = findRecordList(input).path;
  forEachRecord(input, pipeline, [](const Dialect& dialect, std::string_view record) {
    Batch batch;
    batch.raw.push_back({record});
    gatherBytes(batch);
    const Unwrapped lines = unwrapBatch(batch, dialect);
    // With more than it reserves, the payloads would move from under the records.
    require(lines.payloads.size() <= 4 * record.size() + Batch::kPadding);
    for (const RawRecord& raw : lines.records) {
      require(raw.offset >= 0);
      require(withoutSchemaPrefix(raw.bytes).value_or("").size() <= raw.bytes.size());
    }
  });
}

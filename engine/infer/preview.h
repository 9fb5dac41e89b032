#pragma once

#include "engine/infer/sample.h"
#include "engine/infer/sampled_records.h"

namespace tidemark {

// `further` is what the rest of the file showed, for what the records leave open.
[[nodiscard]] SamplePreview previewRecords(const SampledRecords& records,
                                           const Conventions& further, const Pipeline& pipeline,
                                           std::size_t mostRows);

}  // namespace tidemark

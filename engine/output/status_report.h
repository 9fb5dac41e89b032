#pragma once

#include <iosfwd>
#include <vector>

#include "engine/api/status.h"
#include "engine/output/listing.h"
#include "engine/output/row_writer.h"

namespace tidemark {

// Every health figure.
void writeStatus(std::ostream& out, Format format, const Status& status,
                 const std::vector<KeyLoad>& busiestKeys);

// Its name, and as `status` the object that writeStatus() makes of it.
void putPipeline(RowWriter& writer, const PipelineStatus& pipeline);
// The worst first. Only JSON has every figure.
void writePipelines(std::ostream& out, Format format, std::vector<PipelineStatus> pipelines);

}  // namespace tidemark

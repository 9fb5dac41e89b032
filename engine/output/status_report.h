#pragma once

#include <iosfwd>
#include <vector>

#include "engine/api/status.h"
#include "engine/output/listing.h"

namespace tidemark {

// Every health figure.
void writeStatus(std::ostream& out, Format format, const Status& status,
                 const std::vector<KeyLoad>& busiestKeys);

}  // namespace tidemark

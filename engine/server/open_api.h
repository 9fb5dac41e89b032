#pragma once

#include <string>
#include <vector>

namespace tidemark {

// The OpenAPI 3.1 file of a server with these pipelines, as JSON.
[[nodiscard]] std::string describeApi(const std::vector<std::string>& pipelines);

}  // namespace tidemark

#pragma once

#include <string>

namespace tidemark {

// Who decides, unless they say otherwise. It attributes and does not authenticate.
[[nodiscard]] std::string loginName();

}  // namespace tidemark

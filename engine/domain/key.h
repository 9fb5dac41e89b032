#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

// The values of a record's key fields as a JSON array of strings: ["acme","eu"]. That cannot be
// ambiguous, and SQL can read it.
using Key = std::string;

[[nodiscard]] Key makeKey(const std::vector<std::string>& parts);
[[nodiscard]] std::vector<std::string> keyParts(std::string_view key);

// "acme / eu", printable. An empty part is "(empty)", and a key of no parts is "all".
[[nodiscard]] std::string describeKey(std::string_view key);

}  // namespace tidemark

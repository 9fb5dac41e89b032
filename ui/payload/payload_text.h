#pragma once

#include <string>
#include <string_view>
#include <vector>

// A record's bytes made readable. Values keep their spelling: no number is ever parsed.

namespace tidemark::ui {

// The payload with its line breaks, and with escapes for bytes that cannot be shown.
[[nodiscard]] std::string payloadAsReceived(std::string_view payload);
// JSON with one member on each line. Anything else is as received.
[[nodiscard]] std::string payloadFormatted(std::string_view payload);

struct PayloadField {
  std::string path;   // order.total
  std::string value;  // as written, without quotes

  bool operator==(const PayloadField&) const = default;
};

// The values of a JSON object that a pipeline could name, which leaves out those in arrays.
[[nodiscard]] std::vector<PayloadField> payloadFields(std::string_view payload);

}  // namespace tidemark::ui

#pragma once

#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/base/packing.h"

namespace tidemark {

// What a record has besides its own bytes. RawRecord::context() is this, packed, or is empty.
struct MessageContext {
  struct Header {
    std::string_view name;
    std::optional<std::string_view> value;

    static auto packed(auto& self) { return std::tie(self.name, self.value); }
  };

  std::optional<std::string_view> key;
  std::vector<Header> headers;
  std::string_view parent;  // of an item of a list: the fields around that list, as a JSON object

  // It points into `bytes`.
  [[nodiscard]] static MessageContext of(std::string_view bytes) {
    return bytes.empty() ? MessageContext() : unpack<MessageContext>(bytes);
  }
  [[nodiscard]] std::string toPacked() const {
    return !key && headers.empty() && parent.empty() ? "" : pack(*this);
  }
  static auto packed(auto& self) { return std::tie(self.key, self.headers, self.parent); }
};

}  // namespace tidemark

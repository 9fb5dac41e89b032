#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

// type, event_type, Kind, detail.action
[[nodiscard]] bool isNamedLikeEventType(std::string_view field);

// `filter`, which may be empty, made to leave out the records whose `field` is one of `types`. It
// names what is left out, so that a type that nobody has seen yet is counted or quarantined, and
// never dropped unseen.
[[nodiscard]] std::string filterWithout(const std::string& filter, const std::string& field,
                                        const std::vector<std::string>& types);

}  // namespace tidemark

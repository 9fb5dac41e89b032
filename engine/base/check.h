#pragma once

#include <source_location>

#include "engine/base/error.h"

namespace tidemark {

// For what must hold unless Tidemark itself has a fault; never for bad input. It is on in releases
// too: it throws, so the writer drops its transaction and a wrong state is never committed.
inline void checkInvariant(bool holds, const char* claim,
                           std::source_location place = std::source_location::current()) {
  if (holds) [[likely]]
    return;
  throw CodedError<ErrorCode::Internal>(
      "Stopped, as this no longer holds: {} ({}, line {}). What was committed is safe. `tidemark "
      "verify` tells whether the store is damaged; if it is not, this is a fault in Tidemark.",
      claim,
      std::string_view(place.file_name())
          .substr(std::string_view(place.file_name()).rfind('/') + 1),
      place.line());
}

}  // namespace tidemark

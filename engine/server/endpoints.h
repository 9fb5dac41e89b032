#pragma once

#include "engine/remote/calls.h"
#include "engine/runtime/local_client.h"
#include "engine/server/answer_stream.h"

namespace tidemark {

// A row of kCalls, as the server uses it.
struct Endpoint {
  std::string_view name;
  Right needs;
  bool hasRows = false;
  // Returns the result's line.
  std::string (*answer)(const LocalClient& client, const User& user, std::string_view body,
                        AnswerStream& stream) = nullptr;
};

// Null if there is none.
[[nodiscard]] const Endpoint* findEndpoint(std::string_view name);

}  // namespace tidemark

#include "engine/domain/batch.h"
#include "engine/format/json/connect_json.h"
#include "tests/fuzz/fuzzing.h"

// The schemas that it remembers must not change what it reads.
void tidemark::fuzz::tryInput(std::string_view input) {
  static ConnectJson practised;
  const std::string padded = std::string(input).append(Batch::kPadding, '"');
  const std::string_view record = std::string_view(padded).substr(0, input.size());
  require(practised.payloadOf(record) == ConnectJson().payloadOf(record));
}

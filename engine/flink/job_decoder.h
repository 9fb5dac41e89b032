#pragma once

#include <span>

#include "engine/domain/window_grid.h"
#include "engine/flink/job_item.h"
#include "engine/flink/job_plan.h"
#include "engine/flink/message_text.h"
#include "engine/flink/record_rules.h"
#include "engine/format/decoder.h"
#include "engine/format/schema/schema_resolver.h"

namespace tidemark {

// The job's sources: makes items of messages. One thread at a time may use it.
class JobDecoder {
 public:
  explicit JobDecoder(const JobPlan& plan);

  // One for each record of a message of the source. They last until the next call. Without a
  // `value` it is a tombstone. Throws Error while the schema registry fails.
  [[nodiscard]] std::span<const std::string> decode(RawRecord origin, std::string_view context,
                                                    std::optional<std::string_view> value,
                                                    Time now);
  // Of a message of the retry topic, if that is a check.
  [[nodiscard]] std::optional<std::string> decodeCheck(std::string_view value);

 private:
  [[nodiscard]] JobItem itemOf(const Record& record, const RawRecord& raw);

  const std::string itemPath_;
  SchemaResolver resolver_;
  Decoder decoder_;
  JobRecordRules rules_;
  WindowGrid grid_;
  JobMessageText text_;
  Batch batch_;
  std::vector<std::string> items_;
};

}  // namespace tidemark

#pragma once

#include <chrono>
#include <map>

#include "engine/domain/batch.h"
#include "engine/format/bytes/input_buffer.h"
#include "engine/format/schema/binary_reader.h"
#include "engine/format/schema/registry.h"

namespace tidemark {

// Gets the schemas of a source's messages, before they are decoded. One thread at a time may use
// it.
class SchemaResolver {
 public:
  // Reads source.schema. Throws UsageError if that or [source.registry] is wrong.
  explicit SchemaResolver(const SourceSettings& settings);

  // For the source's dialect.
  [[nodiscard]] const SchemaSet& schemas() const { return schemas_; }
  // From now on a registry that fails is waited for, where it would be an Error. `tell` gets each
  // new problem, and then an empty text once it answers again.
  void waitOutOutages(std::function<void(const std::string&)> tell) { tell_ = std::move(tell); }
  // One that a recording carries. Throws Error if its id has another.
  void add(const SchemaText& schema);

  // The registry's schema for the message, if it names one. If the registry lacks that, it marks
  // the message as invalid.
  const SchemaText* resolve(RawRecord& message, const StopFlag& stop);
  // Does that for each message, and then splits it into its records: see splitIntoItems().
  void resolveAndSplit(Batch& messages, const std::string& path, const StopFlag& stop);

 private:
  using Steady = std::chrono::steady_clock;

  [[nodiscard]] std::optional<SchemaText> fetch(std::string_view id, const StopFlag& stop);

  SchemaSet schemas_;
  BinaryReader reader_{schemas_};
  std::optional<Registry> registry_;
  std::function<void(const std::string&)> tell_;
  const SchemaText* last_ = nullptr;
  std::map<std::string, Steady::time_point, std::less<>> unknownSince_;  // by id
};

// What a run says when waitOutOutages() tells it this.
[[nodiscard]] std::string describeRegistryWait(const std::string& problem);

}  // namespace tidemark

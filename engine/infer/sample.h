#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/key.h"
#include "engine/domain/record.h"
#include "engine/format/problem.h"

namespace tidemark {

struct FoundField {
  enum class Kind : std::uint8_t { Text, Number, Timestamp, Flag };

  std::string name;  // as a pipeline names it
  Kind kind = Kind::Text;
  std::string example;         // printable, and short
  std::int64_t filled = 0;     // sampled records that have a value in it
  std::int64_t different = 0;  // values among those
};

struct Guess {
  Pipeline pipeline;  // without source.file
  // A sentence or two for each setting that was guessed, by its key: "fields.event_time".
  std::map<std::string, std::string> reasons;
  // What a topic's latest records speak for, and the settings for it as KEY=VALUE. They may come
  // from just after an outage, so it is for a person to accept.
  std::string advice;
  std::vector<std::string> advisedSettings;
};

// A record as a run would read it. Its text is as it was found, not yet printable.
struct PreviewRow {
  std::int64_t line = 0;  // or its offset, if it has one
  RecordKind kind = RecordKind::Invalid;
  std::string eventId;
  std::optional<Time> eventTime;
  std::optional<Time> arrival;  // its own, or its Kafka timestamp
  Key key;
  std::optional<Decimal> amount;
  std::vector<std::optional<std::string>> computed;  // by name; nothing for NULL
  std::string fault;                                 // the detail of its entry, if it is invalid
  std::string payload;                               // cut short if it is long
};

struct SamplePreview {
  std::vector<PreviewRow> rows;  // the first ones
  std::int64_t records = 0;      // in the whole sample
  std::int64_t invalid = 0;
  std::int64_t filtered = 0;
  std::vector<FoundField> fields;  // of the records that source.records selects
  std::vector<Problem> problems;   // those that stop a run come first
};

struct SampleMessage {
  std::string payload;
  std::optional<Time> timestamp;
  PartitionId partition = 0;
  std::int64_t offset = 0;
  std::string context;  // see MessageContext
};

// The messages name their schemas, and there is no registry to ask.
struct RegistryNeeded : UsageError {
  using UsageError::UsageError;
};

// The first records of an input, held in memory. Cheap to copy, and any thread may use it.
// Each call can take some tenths of a second.
class Sample {
 public:
  // `source` gives the schemas. Without source.records, a document's one list of records is found.
  // Throws Error, naming the form, for a file that cannot be read, and Cancelled after `stop`.
  [[nodiscard]] static Sample ofFile(const std::filesystem::path& path,
                                     const SourceSettings& source, const std::atomic<bool>& stop);
  // Throws RegistryNeeded, or Error if the registry fails.
  [[nodiscard]] static Sample ofTopic(const std::string& topic, std::vector<SampleMessage> messages,
                                      const SourceSettings& source = {});

  [[nodiscard]] std::string form() const;  // "CSV with semicolons"
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] bool isWhole() const;  // whether the input has no more
  [[nodiscard]] const std::vector<FoundField>& fields() const;

  // What is ambiguous is left unset, so preview() has a Problem for it.
  [[nodiscard]] Guess guess() const;
  [[nodiscard]] SamplePreview preview(const Pipeline& pipeline, std::size_t mostRows = 50) const;

 private:
  struct Records;

  explicit Sample(std::shared_ptr<const Records> records) : records_(std::move(records)) {}

  std::shared_ptr<const Records> records_;
};

// A pipeline file for people: the settings that matter or differ from the defaults, each under its
// reason, and `problems` beside the settings that they are about.
[[nodiscard]] std::string formatGuess(const Guess& guess,
                                      const std::vector<Problem>& problems = {});

}  // namespace tidemark

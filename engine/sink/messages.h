#pragma once

#include <memory>
#include <optional>
#include <sstream>

#include "engine/config/pipeline.h"
#include "engine/domain/entry.h"
#include "engine/domain/revision.h"
#include "engine/domain/sink_report.h"
#include "engine/kafka/producer.h"
#include "engine/output/fields.h"

namespace tidemark {

// Writes revisions in the JSON of the command line, with a generation.
class RevisionMessages {
 public:
  // The pipeline must outlive it.
  explicit RevisionMessages(const Pipeline& pipeline)
      : writer_(makeJsonWriter(out_)), fields_(*writer_, pipeline) {}

  [[nodiscard]] Message of(const Revision& revision, Generation generation);

 private:
  [[nodiscard]] std::string takeRow();

  std::ostringstream out_;
  std::unique_ptr<RowWriter> writer_;
  Fields fields_;
};

// What names a result on a topic, apart from its window. Another store's may have other key fields.
struct SeriesName {
  std::string metric;
  std::vector<std::string> keyFields;
  std::vector<std::string> keyValues;

  static auto packed(auto& self) { return std::tie(self.metric, self.keyFields, self.keyValues); }
};

// Reads the messages of a sink's topic, one after another, whoever wrote them.
class RevisionReader {
 public:
  RevisionReader();
  ~RevisionReader();
  RevisionReader(const RevisionReader&) = delete;
  RevisionReader& operator=(const RevisionReader&) = delete;

  // False if it is not a JSON object that has a metric. The others tell of the last that was.
  [[nodiscard]] bool read(std::string_view message);

  [[nodiscard]] std::string_view metric() const;
  [[nodiscard]] Generation generation() const;
  [[nodiscard]] std::int64_t revision() const;
  [[nodiscard]] bool isRetraction() const;
  [[nodiscard]] std::optional<Window> window() const;
  [[nodiscard]] SeriesName series() const;
  // The same for one revision in any generation, and from any release.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

[[nodiscard]] Message deadLetterOf(Entry entry, const Pipeline& pipeline);

}  // namespace tidemark

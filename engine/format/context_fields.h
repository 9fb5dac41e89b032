#pragma once

#include <map>

#include "engine/config/topic_list.h"
#include "engine/domain/message_context.h"
#include "engine/domain/record.h"
#include "engine/format/field_reader.h"

namespace tidemark {

// The fields that a record has besides its own: _kafka.key, _kafka.headers.NAME, _parent.NAME and
// so on. A record's own field of such a name comes first.
class ContextFields {
 public:
  explicit ContextFields(const std::string& topics) : topics_(topics) {}

  [[nodiscard]] static bool mayHave(std::string_view name);
  [[nodiscard]] const TopicList& topics() const { return topics_; }

  // The _parent fields that `raw` has, as a pipeline would name them.
  [[nodiscard]] std::vector<std::string> namesIn(const RawRecord& raw);
  [[nodiscard]] FieldValue read(const std::string& name, const RawRecord& raw, TextArena& text);

 private:
  [[nodiscard]] FieldValue ofKafka(std::string_view name, const RawRecord& raw,
                                   TextArena& text) const;

  TopicList topics_;
  std::map<std::string, std::unique_ptr<FieldReader>> parentReaders_;  // by name
};

// Reads one field whose path may go on inside text that holds JSON: in {"a": "{\"b\": 6}"}, a.b
// is 6.
class PathThroughText {
 public:
  PathThroughText(const std::string& name, const Dialect& dialect);

  // For a record that has no such field as it stands. Batch::kPadding bytes must follow it.
  [[nodiscard]] FieldValue read(std::string_view record, TextArena& text);

 private:
  std::string name_;
  std::vector<std::size_t> splits_;      // where its steps end
  std::unique_ptr<FieldReader> reader_;  // of the name, and then of each start of it
  std::map<std::size_t, std::unique_ptr<PathThroughText>> inner_;  // by split
};

}  // namespace tidemark

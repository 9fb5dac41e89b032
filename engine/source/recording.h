#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "engine/domain/batch.h"
#include "engine/format/schema/schema_resolver.h"
#include "engine/source/source.h"

namespace tidemark {

// A file, or standard input, that is about to be read.
class Recording {
 public:
  // `path` is "-" for standard input. With `keepOpen`, an unfinished last line is left unread.
  // Throws Error if it cannot be opened. `resolver` is as for a RecordReader.
  Recording(const std::string& path, bool keepOpen, std::shared_ptr<SchemaResolver> resolver = {});
  ~Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  // For a new store. Throws UsageError, listing the fields found, if a required field is in none
  // of the first 1,000 records, or if dates or amounts can be read in two ways. Returns as soon
  // as that is known, or `stop` is set.
  // Returns what to tell the user.
  std::vector<std::string> checkFields(const Pipeline& pipeline, const std::atomic<bool>& stop);

  // Once only. Returns at once: scanning and sorting happen on the source's threads.
  [[nodiscard]] std::unique_ptr<Source> start(SourceContext context);

 private:
  struct Opened;
  std::shared_ptr<Opened> opened_;
};

}  // namespace tidemark

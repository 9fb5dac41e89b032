#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "engine/format/dump/unwrapped.h"
#include "engine/format/schema/schema_resolver.h"
#include "engine/format/splitter.h"

namespace tidemark {

// Reads an input from its start in line order, and can look ahead without losing anything.
class RecordReader {
 public:
  // Is given the next records, without their envelopes; none if a stream is silent. Returns whether
  // it wants more.
  using Onlooker = std::function<bool(std::span<const RawRecord>)>;

  // A dump gets its schemas from `resolver`, or else from one of its own.
  RecordReader(std::shared_ptr<const InputFile> file, bool keepOpen,
               std::shared_ptr<SchemaResolver> resolver = {});

  // Before all else. Waits for as much as it takes to tell the layout, the first time.
  void open(const Pipeline& pipeline, const StopFlag& stop);
  [[nodiscard]] const InputFile& file() const { return *file_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Splitter& splitter() const { return *splitter_; }
  // That of the records which an onlooker is given.
  [[nodiscard]] const Dialect& payloadDialect() const { return payloadDialect_; }

  // These two are for a dump.
  [[nodiscard]] const std::shared_ptr<SchemaResolver>& resolver() const { return resolver_; }
  void takeSchemas(const Unwrapped& lines) const;

  // From the first record that was not taken. Returns whether it came to the end.
  bool lookAhead(const Onlooker& onlooker, const StopFlag& stop);
  // Likewise, but in no more memory than a batch: what it passes cannot be taken or seen again.
  void lookThrough(const Onlooker& onlooker, const StopFlag& stop);
  Flow take(Batch& batch, const StopFlag& stop);

 private:
  void findJournalDialect(const StopFlag& stop);
  bool show(const Batch& batch, const Onlooker& onlooker, const StopFlag& stop) const;

  std::shared_ptr<const InputFile> file_;
  bool keepOpen_;
  std::shared_ptr<SchemaResolver> resolver_;
  std::unique_ptr<InputBuffer> buffer_;  // until the splitter takes it
  Layout layout_;
  Dialect payloadDialect_;
  std::string itemPath_;  // in the messages of a dump
  std::optional<Splitter> splitter_;
  std::deque<Batch> seen_;
};

// Sets dialect.conventions from the records that `reader` has not given out yet. A stream is only
// looked ahead in, and no longer than it must be. Throws SettingsNeeded if they leave a doubt.
// Returns what to tell the user.
std::vector<std::string> decideConventions(RecordReader& reader, const Pipeline& pipeline,
                                           const std::optional<Conventions>& ofStore,
                                           Dialect& dialect, const StopFlag& stop);

}  // namespace tidemark

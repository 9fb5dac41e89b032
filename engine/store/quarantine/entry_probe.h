#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <memory>
#include <span>

#include "engine/format/payload_probe.h"
#include "engine/store/quarantine/entry_row.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Asks a question of entries' payloads as they are shown: amended, or as JSON if they were binary.
class EntryProbe {
 public:
  // The value lasts until it returns.
  using Found = absl::FunctionRef<void(std::size_t index, const ProbedValue&, PayloadProbe&)>;

  // Throws UsageError if the question is malformed.
  EntryProbe(Database& db, PayloadQuestion question);

  // Of entries in ascending order, those for which `where` is true.
  void ask(std::span<const EntryId> entries, Found found);

 private:
  [[nodiscard]] PayloadProbe& probeFor(SourceId source, bool asJson);
  [[nodiscard]] std::string_view payloadOf(EntryId entry, std::size_t start, std::size_t size);

  Database& db_;
  PayloadQuestion question_;
  Pipeline pipeline_;
  std::map<std::pair<SourceId, bool>, std::unique_ptr<PayloadProbe>> probes_;
  std::string payloads_;  // a block of them
  EntryId nextBlockAt_ = 0;
  EntryId blockAt_ = 0;
  std::string record_;
  TextArena text_;
};

// What to read an entry's payload by, once that is JSON whatever its source was.
[[nodiscard]] Dialect jsonDialectOf(const Dialect& source);

}  // namespace tidemark

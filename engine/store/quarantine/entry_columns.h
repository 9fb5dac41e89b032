#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <optional>

#include "engine/base/packing.h"
#include "engine/store/quarantine/entry_row.h"
#include "engine/store/text_table.h"

namespace tidemark {

[[nodiscard]] inline std::optional<LastingText> textOrNull(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(LastingText{text});
}

// Binds the compact columns that an entry's first row and its later readings share.
class EntryColumns {
 public:
  static constexpr const char* kNames =
      "reason, owns_id, filed_under, event_time, arrived_at, key, amount, cause, inputs";
  static constexpr std::size_t kCount = 9;

  EntryColumns(Database& db, TextTable& texts) : db_(db), texts_(texts) {}

  void bind(Statement& to, const EntryRow& row);
  // Nothing for an empty one.
  [[nodiscard]] std::optional<std::int64_t> numberOf(std::string_view text);
  template <class T>
  [[nodiscard]] std::optional<Blob> packedIf(bool wanted, const T& value) {
    return wanted ? std::optional(Blob{packed_.emplace_back(pack(value))}) : std::nullopt;
  }
  // Once the statements that were bound have run.
  void release() { packed_.clear(); }

 private:
  [[nodiscard]] std::int64_t numberOf(Window window);

  Database& db_;
  TextTable& texts_;
  absl::flat_hash_map<std::int64_t, std::int64_t> recentWindows_;  // their numbers, by their ends
  std::deque<std::string> packed_;
};

}  // namespace tidemark

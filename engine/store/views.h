#pragma once

#include <cstdint>
#include <string_view>

#include "engine/config/pipeline.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// The four SQL views that other programs may rely on: docs/sql.md describes them.

// They hold the names of the key fields, which never change in a store.
// They rest on plain_revisions and plain_entries, which undo the compact form of those tables.
void createViews(Database& db, const Pipeline& pipeline);

// The columns that show bytes as they came. Stores hold these numbers.
enum class ViewColumn : std::uint8_t {
  Payload,
  AmendedPayload,
  EventId,
  Partition,
  Actor,
  Why,
  Summary
};

// Call it with what a row of such a column holds. SQL cannot mend bytes that are not UTF-8, and
// clients fail on them, so the view gets a mended copy.
void keepViewTextValid(Database& db, ViewColumn column, std::int64_t id, std::string_view bytes);

// The same, for a row that had other bytes before.
void replaceViewText(Database& db, ViewColumn column, std::int64_t id, std::string_view bytes);

[[nodiscard]] bool hasViewText(Database& db, ViewColumn column, std::int64_t id);

}  // namespace tidemark

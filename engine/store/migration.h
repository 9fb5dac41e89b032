#pragma once

#include "engine/store/sqlite/database.h"

namespace tidemark {

// From format 1 to format 2, which adds tables and changes no row.

// The SQL for those tables, in the schema "main" or "temp".
[[nodiscard]] std::string tablesOfFormat2(std::string_view schema);

// For a reader, which may have no right to write, and must leave a backup as it is: the connection
// gets the tables as temporary ones.
void viewAsFormat2(Database& db);

// In a transaction, which the caller commits.
void migrateToFormat2(Database& db);

}  // namespace tidemark

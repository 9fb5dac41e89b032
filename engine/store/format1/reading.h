#pragma once

#include "engine/store/sqlite/database.h"

namespace tidemark {

// For a reader of a store of format 1, which may have no right to write, and must leave a backup as
// it is. Its connection gets temporary tables and views under the names of format 2's.
void viewAsFormat2(Database& db);

// The parts of that which the migration needs too.

// Temporary views of the old tables. Those named like tables of format 2 get `prefix` before that.
void createViewsOfFormat1(Database& db, std::string_view prefix);
// What format 2 keeps of its pipelines and settings.
void fillSettingTables(Database& db);

}  // namespace tidemark

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/base/text_arena.h"
#include "engine/domain/revision.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Keeps the tables `latest` and `retracted` up to date. A window and key may have many revisions in
// one commit, and only the last needs writing.
class LatestWriter {
 public:
  explicit LatestWriter(Database& db) : db_(db) {}

  // Each revision, in order. The tables lack it until the next flush().
  void add(const Revision& revision);
  void flush();

 private:
  struct Latest {
    Window window;
    std::string_view key;
    RevisionId id = 0;
    RevisionKind kind = RevisionKind::Early;
    bool replacesOne = false;
  };

  void retract(const Latest& latest);

  Database& db_;
  std::vector<Latest> unwritten_;
  TextArena keys_;
  RevisionId first_ = 0;                // of the revisions since the last flush
  std::vector<std::uint32_t> placeOf_;  // for each of those, its result's index in `unwritten_`
};

}  // namespace tidemark

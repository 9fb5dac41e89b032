#pragma once

#include <span>
#include <vector>

#include "engine/domain/revision.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// With many keys, revisions take more room than the records do. So a row holds the number of its
// key, and its times as differences from those of the first revision in its stretch of ids, which
// SQLite stores in a byte or two. The view plain_revisions puts them together again.
inline constexpr int kRevisionsPerBase = 256;
// A row holds this many times the revision's number, plus its kind.
inline constexpr int kRevisionKinds = 8;
static_assert(kNames<RevisionKind>.size() <= kRevisionKinds);

class RevisionWriter {
 public:
  explicit RevisionWriter(Database& db) : db_(db) {}

  // In order, with its key's number in the TextTable. It cannot be read before the next flush().
  void add(const Revision& revision, std::int64_t keyNumber, std::span<const Measure> measures);
  void flush();

 private:
  struct Base {
    std::int64_t number = -1;
    Window window;
    Time emittedAt;
    RecordNumber recordsRead = 0;
  };
  struct Row {
    RevisionId id = 0;
    std::int64_t sincePrevious = 0;
    Duration start{};
    Duration length{};
    std::int64_t key = 0;
    std::int64_t numberAndKind = 0;
    std::int64_t count = 0;
    CompactDecimal sum;
    std::int64_t countDelta = 0;
    CompactDecimal sumDelta;
    Duration emittedAt{};
    RecordNumber recordsRead = 0;
  };  // Only some revisions have these.
  struct Extras {
    RevisionId id = 0;
    std::int64_t distinct = 0;
    std::int64_t distinctDelta = 0;
    std::optional<AuditId> decision;
    std::string measures;
    std::optional<std::string> json;  // for the views, which cannot unpack the measures
  };

  void findBase(const Revision& revision);

  Database& db_;

  Base base_;
  std::vector<Row> rows_;
  std::vector<Extras> extras_;
};

}  // namespace tidemark

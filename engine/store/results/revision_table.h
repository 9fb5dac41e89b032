#pragma once

#include <span>
#include <vector>

#include "engine/api/status.h"
#include "engine/domain/query.h"
#include "engine/store/sqlite/database.h"

// Every revision, and for each window and key which one is the latest. Retracted results are listed
// apart, as a busy session leaves many, and so the others are exactly the results.

namespace tidemark {

[[nodiscard]] Revision revisionById(Database& db, RevisionId id);
// 0 if the window and key has none.
[[nodiscard]] RevisionId latestRevisionId(Database& db, const WindowKey& windowKey);
[[nodiscard]] LastRevision lastRevisionOf(Database& db, const WindowKey& windowKey);
[[nodiscard]] std::vector<Revision> historyOf(Database& db, const WindowKey& windowKey);

void visitRevisions(Database& db, const ResultFilter& filter, const Visitor<Revision>& visit);
void visitRevisionsFrom(Database& db, RevisionId first, std::int64_t count,
                        const Visitor<Revision>& visit);
// The first revision after `after` that has this key and a window that holds `eventTime`.
[[nodiscard]] std::optional<Revision> nextRevisionHolding(Database& db, RevisionId after,
                                                          const Key& key, Time eventTime);
// The last that was written before this record was read, or 0.
[[nodiscard]] RevisionId lastRevisionBefore(Database& db, RecordNumber record);

// The last that was written by that time on the clock, or 0.
[[nodiscard]] RevisionId lastRevisionBy(Database& db, Time clock);
// Each window and key that matches the filter's range and keys, with its latest revision. Those
// that are retracted come last, and only if that happened after `retractedAfter`.
void visitLatestIds(Database& db, const ResultFilter& filter, RevisionId retractedAfter,
                    const std::function<void(const WindowKey&, RevisionId)>& visit);

[[nodiscard]] std::int64_t countResults(Database& db, const ResultFilter& filter);
void visitResults(Database& db, const ResultFilter& filter, Order<ResultColumn> order, Page page,
                  const Visitor<Result>& visit);
// A result with no more than adding up needs, which is many times quicker to read. Its key and
// totals last until the next one.
struct ResultValue {
  Window window;
  std::string_view key;
  ResultState state = ResultState::Provisional;
  Totals totals;         // without the count of fields.distinct
  bool isLatest = true;  // only with ResultFilter::asOf is it not
};
// By window, then key.
void visitResultValues(Database& db, const ResultFilter& filter, const Visitor<ResultValue>& visit);

// The windows of the results that start first and last, if there are any.
[[nodiscard]] std::optional<std::pair<Window, Window>> outermostWindows(Database& db);
// After `ends.from`, and up to and including `ends.to`.
[[nodiscard]] bool hasResultEndingIn(Database& db, TimeRange ends);
[[nodiscard]] RevisionId newestRevisionId(Database& db);
[[nodiscard]] std::vector<KeyLoad> busiestKeys(Database& db, int count);
[[nodiscard]] std::vector<std::vector<std::string>> latestKeyValues(Database& db);

}  // namespace tidemark

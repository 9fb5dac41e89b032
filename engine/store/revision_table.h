#pragma once

#include <vector>

#include "engine/model/query.h"
#include "engine/model/status.h"
#include "engine/store/database.h"

// Every revision, and for each pane which one is the latest.

namespace tidemark {

void insertRevision(Database& db, const Revision& revision);
void setLatest(Database& db, const Pane& pane, RevisionId revision);

[[nodiscard]] Revision revisionById(Database& db, RevisionId id);
// 0 if the pane has none.
[[nodiscard]] RevisionId latestRevisionId(Database& db, const Pane& pane);
[[nodiscard]] std::vector<Revision> historyOf(Database& db, const Pane& pane);

void visitRevisions(Database& db, const ResultFilter& filter, const Visitor<Revision>& visit);
void visitRevisionsFrom(Database& db, RevisionId first, std::int64_t count,
                        const Visitor<Revision>& visit);

[[nodiscard]] std::int64_t countResults(Database& db, const ResultFilter& filter);
void visitResults(Database& db, const ResultFilter& filter, Order<ResultColumn> order, Page page,
                  const Visitor<Result>& visit);
// The table of latest revisions as it stands, for checking it.
void visitLatest(Database& db, const std::function<void(const Pane&, RevisionId)>& visit);

[[nodiscard]] std::vector<KeyLoad> busiestKeys(Database& db, int count);

}  // namespace tidemark

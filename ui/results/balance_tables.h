#pragma once

#include "engine/api/explanation.h"
#include "ui/core/paged_table.h"
#include "ui/core/session.h"

// A Reconciliation as the console shows it.

namespace tidemark::ui {

struct ShareRow {
  Share share = Share::Published;
  Totals totals;
  Totals batch;
  bool unreadable = false;  // no share: entries whose amount is not known
  std::string unit;
};

// The shares that hold anything, and always the published and the unexplained one.
[[nodiscard]] std::vector<ShareRow> sharesOf(const Balance& balance, const std::string& unit = {});
[[nodiscard]] PagedTable<ShareRow>* shareTable(const Session& session, QObject* parent);
[[nodiscard]] std::vector<Cell> batchCells(const Session& session, const Totals& batch,
                                           const std::string& unit);

// The rows whose batch total is not simply what was published: unexplained ones first.
[[nodiscard]] std::vector<ResultBalance> differencesOf(const Reconciliation& reconciliation);
[[nodiscard]] PagedTable<ResultBalance>* differenceTable(const Session& session, QObject* parent);

struct Verdict {
  Tone tone = Tone::Good;
  QString headline;
  QString detail;
};
[[nodiscard]] Verdict verdictOn(const Reconciliation& reconciliation, const Pipeline& pipeline);

}  // namespace tidemark::ui

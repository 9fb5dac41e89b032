#include "ui/models/balance_tables.h"

#include <cmath>

#include "engine/model/text.h"
#include "engine/report/wording.h"
#include "ui/models/review_cells.h"

namespace tidemark::ui {
namespace {

Cell shareCell(Share share, Totals totals) {
  Cell cell;
  switch (share) {
    case Share::Published: cell = cellOf(ResultState::Final); break;
    case Share::Unpublished: cell = cellOf(ResultState::Provisional); break;
    case Share::TooLate: cell = cellOf(Reason::TooLate); break;
    case Share::PastCutoff: cell = cellOf(Reason::PastCutoff); break;
    case Share::Future: cell = cellOf(Reason::Future); break;
    case Share::Invalid: cell = cellOf(Reason::Invalid); break;
    case Share::Expired: cell = cellOf(Reason::Expired); break;
    case Share::Rejected: cell = cellOf(EntryStatus::Rejected); break;
    case Share::Unexplained:
      cell = {.shape = Shape::Diamond};
      if (totals != Totals()) cell.tone = cell.shapeTone = Tone::Bad;
      break;
  }
  cell.text = qt(describeShare(share));
  return cell;
}

std::vector<PagedTable<ShareRow>::Field> shareFields(const Session& session) {
  const Yardstick measure(session.pipeline());
  const bool amounts = session.pipeline().hasAmounts();
  return {
      {{"Made of"},
       [](const ShareRow& row) {
         Cell cell = shareCell(row.share, row.totals);
         if (entriesOf(row.share, {})) cell.tone = Tone::Accent;  // it opens them
         return cell;
       }},
      {{"Events", 48, true},
       [](const ShareRow& row) { return mutedCell(qt(describeCount(row.totals.count))); }},
      {{"Amount", 48, true},
       [=](const ShareRow& row) {
         return amounts ? Cell{measure.value(row.totals)} : absentCell();
       }},
      {{"Share", 48, true},
       [=](const ShareRow& row) {
         const std::optional<double> part = measure.ratio(row.totals, row.batch);
         return part ? mutedCell(qt(describeRatio(*part))) : absentCell();
       }},
  };
}

bool isUnexplained(const PaneBalance& row) {
  return row.balance[Share::Unexplained] != Totals();
}

// Whatever is unexplained, or else the share with the most events.
Cell mainCause(const PaneBalance& row) {
  std::vector<ShareRow> shares = sharesOf(row.balance);
  std::erase_if(shares, [](const ShareRow& part) { return part.share == Share::Published; });
  const ShareRow& cause =
      isUnexplained(row) ? shares.back()
                         : *std::ranges::max_element(
                               shares, {}, [](const ShareRow& part) { return part.totals.count; });
  return shareCell(cause.share, cause.totals);
}

}  // namespace

std::vector<ShareRow> sharesOf(const Balance& balance) {
  std::vector<ShareRow> rows;
  for (std::size_t at = 0; at < balance.shares.size(); ++at) {
    const auto share = static_cast<Share>(at);
    if (balance[share] != Totals() || share == Share::Published || share == Share::Unexplained) {
      rows.push_back({share, balance[share], balance.batch});
    }
  }
  return rows;
}

PagedTable<ShareRow>* shareTable(const Session& session, QObject* parent) {
  return new PagedTable<ShareRow>(
      shareFields(session), [](const ShareRow& row) { return std::string(nameOf(row.share)); },
      parent);
}

std::vector<Cell> batchCells(const Session& session, Totals batch) {
  std::vector<Cell> cells;
  for (const auto& field : shareFields(session)) {
    cells.push_back(strongCell(field.cell({.totals = batch, .batch = batch}).text));
  }
  cells.front().text = "Batch total";
  return cells;
}

std::vector<PaneBalance> differencesOf(const Reconciliation& reconciliation) {
  std::vector<PaneBalance> rows;
  std::ranges::copy_if(reconciliation.rows, std::back_inserter(rows), isUnexplained);
  std::ranges::copy_if(reconciliation.rows, std::back_inserter(rows), [](const PaneBalance& row) {
    return !isUnexplained(row) && row.balance.batch != row.balance[Share::Published];
  });
  return rows;
}

PagedTable<PaneBalance>* differenceTable(const Session& session, QObject* parent) {
  const Yardstick measure(session.pipeline());
  return new PagedTable<PaneBalance>(
      {{{"Differs in", 64},
        [&session](const PaneBalance& row) { return Cell{session.minute(row.pane.window.from)}; }},
       {{"Key"}, [](const PaneBalance& row) { return mutedCell(keyText(row.pane.key)); }},
       {{"Not published", 48, true},
        [=](const PaneBalance& row) {
          return Cell{measure.value(row.balance.batch - row.balance[Share::Published])};
        }},
       {{"Mostly"}, mainCause}},
      [](const PaneBalance& row) {
        return formatIso(row.pane.window.from) + formatIso(row.pane.window.to) + row.pane.key;
      },
      parent);
}

Verdict verdictOn(const Reconciliation& reconciliation, const Pipeline& pipeline) {
  if (reconciliation.rows.empty()) return {Tone::Muted, "There are no events in this range."};
  const Yardstick measure(pipeline);
  const Totals batch = reconciliation.total.batch;
  const Totals gap = batch - reconciliation.total[Share::Published];
  const double part = measure.ratio(gap, batch).value_or(0);
  Verdict verdict{Tone::Good, "Published equals the batch total."};
  if (gap != Totals()) {
    verdict = {Tone::Warning, "Published differs from the batch total.",
               "All of the difference is explained. A line opens its events."};
  }
  if (part != 0) {
    verdict.headline = QString("Published is %1 (%2) %3 the batch total.")
                           .arg(measure.value(part > 0 ? gap : Totals() - gap),
                                qt(describeRatio(std::abs(part))), part > 0 ? "below" : "above");
  }
  if (const std::int64_t rows = reconciliation.unexplainedRows(); rows > 0) {
    verdict.tone = Tone::Bad;
    if (gap == Totals()) verdict.headline = "The totals are equal, but their rows differ.";
    verdict.detail = qt("No entry explains the difference in " + countOf(rows, "row") +
                        ". They are listed first below.");
  }
  if (reconciliation.copies + reconciliation.unreadable > 0) {
    verdict.detail += qt(" In neither side: " + countOf(reconciliation.copies, "copy", "copies") +
                         " of a known id, and " + describeCount(reconciliation.unreadable) +
                         " with no readable time or amount.");
  }
  if (reconciliation.totalRepeatsEvents) verdict.detail += ' ' + qt(kRepeatsEvents);
  verdict.detail = verdict.detail.trimmed();
  return verdict;
}

}  // namespace tidemark::ui

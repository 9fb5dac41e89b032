#include "ui/results/balance_tables.h"

#include <cmath>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "ui/core/review_cells.h"

namespace tidemark::ui {
namespace {

Cell shareCell(Share share, const Totals& totals) {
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
    case Share::Excluded: cell = cellOf(Action::Exclude); break;
    case Share::Unexplained:
      cell = {.shape = Shape::Diamond};
      if (totals != Totals()) cell.tone = cell.shapeTone = Tone::Bad;
      break;
  }
  cell.text = qt(describeShare(share));
  return cell;
}

std::vector<PagedTable<ShareRow>::Field> shareFields(const Session& session) {
  const PrimaryMeasure measure(session.pipeline());
  const bool amounts = session.pipeline().hasAmounts();
  return {
      {{"Made of"},
       [](const ShareRow& row) {
         Cell cell = shareCell(row.share, row.totals);
         if (row.unreadable) cell.text = "Unreadable, and in no total";
         if (row.share != Share::Unpublished && row.share != Share::Unexplained)
           cell.tone = Tone::Accent;  // it opens them
         return cell;
       }},
      {{"Events", 48, true},
       [](const ShareRow& row) { return mutedCell(qt(describeCount(row.totals.count))); }},
      {{"Amount", 48, true},
       [=](const ShareRow& row) {
         if (row.unreadable) return Cell{"Unknown", Tone::Warning};
         return amounts ? Cell{measure.value(row.totals, row.unit)} : absentCell();
       }},
      {{"Share", 48, true},
       [=](const ShareRow& row) {
         const std::optional<double> part = measure.ratio(row.totals, row.batch);
         return part && !row.unreadable ? mutedCell(qt(describeRatio(*part))) : absentCell();
       }},
  };
}

bool isUnexplained(const ResultBalance& row) {
  return row.balance[Share::Unexplained] != Totals();
}

// The share that makes up most of the difference, and how much of it is unexplained.
Cell mainCause(const ResultBalance& row, const PrimaryMeasure& measure) {
  std::vector<ShareRow> shares = sharesOf(row.balance);
  std::erase_if(shares, [](const ShareRow& part) {
    return part.share == Share::Published || part.totals == Totals();
  });
  if (shares.empty())
    return {qt(describeCount(row.balance.unreadable) + " unreadable"), Tone::Warning,
            Shape::Triangle, Tone::Warning};
  const auto sizeOf = [&](const ShareRow& part) { return std::abs(measure.size(part.totals)); };
  const ShareRow& cause = *std::ranges::max_element(shares, {}, sizeOf);
  Cell cell = shareCell(cause.share, cause.totals);
  if (cause.share == Share::Unexplained || !isUnexplained(row)) return cell;
  double all = 0;
  for (const ShareRow& part : shares) all += sizeOf(part);
  cell.text = cell.text.section(',', 0, 0) +
              (all > 0 ? qt("; " + describeRatio(sizeOf(shares.back()) / all) + " unexplained")
                       : "; some unexplained");
  cell.tone = Tone::Bad;
  return cell;
}

}  // namespace

std::vector<ShareRow> sharesOf(const Balance& balance, const std::string& unit) {
  std::vector<ShareRow> rows;
  for (std::size_t at = 0; at < balance.shares.size(); ++at) {
    const auto share = static_cast<Share>(at);
    if (balance[share] != Totals() || share == Share::Published || share == Share::Unexplained) {
      rows.push_back(
          {.share = share, .totals = balance[share], .batch = balance.batch, .unit = unit});
    }
  }
  return rows;
}

PagedTable<ShareRow>* shareTable(const Session& session, QObject* parent) {
  return new PagedTable<ShareRow>(
      shareFields(session),
      [](const ShareRow& row) {
        return std::string(row.unreadable ? "unreadable" : nameOf(row.share));
      },
      parent);
}

std::vector<Cell> batchCells(const Session& session, const Totals& batch, const std::string& unit) {
  std::vector<Cell> cells;
  for (const auto& field : shareFields(session)) {
    cells.push_back(strongCell(field.cell({.totals = batch, .batch = batch, .unit = unit}).text));
  }
  cells.front().text = "Batch total";
  return cells;
}

std::vector<ResultBalance> differencesOf(const Reconciliation& reconciliation) {
  std::vector<ResultBalance> rows;
  std::ranges::copy_if(reconciliation.rows, std::back_inserter(rows), isUnexplained);
  std::ranges::copy_if(reconciliation.rows, std::back_inserter(rows), [](const ResultBalance& row) {
    return !isUnexplained(row) &&
           (row.balance.batch != row.balance[Share::Published] || row.balance.unreadable > 0);
  });
  return rows;
}

PagedTable<ResultBalance>* differenceTable(const Session& session, QObject* parent) {
  const PrimaryMeasure measure(session.pipeline());
  return new PagedTable<ResultBalance>(
      {{{"Differs in", 64},
        [&session](const ResultBalance& row) {
          return Cell{session.minute(row.windowKey.window.from)};
        }},
       {{"Key"}, [](const ResultBalance& row) { return mutedCell(keyText(row.windowKey.key)); }},
       {{"Not published", 48, true},
        [=](const ResultBalance& row) {
          return Cell{measure.value(row.balance.batch - row.balance[Share::Published], row.unit)};
        }},
       {{"Mostly"}, [=](const ResultBalance& row) { return mainCause(row, measure); }}},
      [](const ResultBalance& row) {
        return formatIso(row.windowKey.window.from) + formatIso(row.windowKey.window.to) +
               row.windowKey.key;
      },
      parent);
}

Verdict verdictOn(const Reconciliation& reconciliation, const Pipeline& pipeline) {
  if (reconciliation.rows.empty() && reconciliation.unreadable == 0)
    return {Tone::Muted, "There are no events in this range."};
  const PrimaryMeasure measure(pipeline);
  bool differs = false;
  QStringList gaps;
  for (const auto& [unit, balance] : reconciliation.totals()) {
    const Totals gap = balance.batch - balance[Share::Published];
    differs |= gap != Totals();
    if (const double part = measure.ratio(gap, balance.batch).value_or(0); part != 0) {
      gaps << QString("%1 (%2) %3")
                  .arg(measure.value(part > 0 ? gap : Totals() - gap, unit),
                       qt(describeRatio(std::abs(part))), part > 0 ? "below" : "above");
    }
  }
  Verdict verdict{Tone::Good, "Published equals the batch total."};
  if (differs) {
    verdict = {Tone::Warning, "Published differs from the batch total.",
               "All of the difference is explained. A line opens its events."};
  }
  if (!gaps.isEmpty())
    verdict.headline = "Published is " + gaps.join(" and ") + " the batch total.";
  if (reconciliation.unreadable > 0) {
    const QString some =
        qt(countOf(reconciliation.unreadable, "pending entry has", "pending entries have"));
    if (!differs) verdict.headline = "The true total is not known.";
    verdict.tone = Tone::Warning;
    verdict.detail =
        some + " no readable time or amount, so both sides may be low. A line opens its events.";
  }
  if (const std::int64_t rows = reconciliation.unexplainedRows(); rows > 0) {
    verdict.tone = Tone::Bad;
    if (!differs && reconciliation.unreadable == 0)
      verdict.headline = "The totals are equal, but their rows differ.";
    verdict.detail = qt("No entry explains the difference in " + countOf(rows, "row") +
                        ". They are listed first below.");
  }
  if (reconciliation.copies > 0) {
    verdict.detail += qt(" In neither side: " + countOf(reconciliation.copies, "copy", "copies") +
                         " of a known id.");
  }
  if (reconciliation.totalRepeatsEvents) verdict.detail += ' ' + qt(kRepeatsEvents);
  verdict.detail = verdict.detail.trimmed();
  return verdict;
}

}  // namespace tidemark::ui

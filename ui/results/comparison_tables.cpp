#include "ui/results/comparison_tables.h"

#include <cmath>

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/fitted_table.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

enum class ComparedColumn : std::uint8_t { ByPeriod, ByKey, ByThen, ByNow, ByChange };

void sortRows(std::vector<ComparedRow>& rows, Sort sort, const PrimaryMeasure& measure) {
  const auto rank = [&](const ComparedRow& row) {
    const auto column = static_cast<ComparedColumn>(sort.key);
    double size = 0;
    if (column >= ComparedColumn::ByThen)
      size = measure.size(column == ComparedColumn::ByThen ? row.then : row.now);
    if (column == ComparedColumn::ByChange) size = std::abs(measure.size(row.now - row.then));
    return std::tuple<double, std::string_view, const WindowKey&>(
        size, column == ComparedColumn::ByKey ? std::string_view(row.windowKey.key) : "",
        row.windowKey);
  };
  std::ranges::sort(rows, {}, rank);
  if (sort.descending) std::ranges::reverse(rows);
}

std::vector<PagedTable<ChangeCause>::Field> causeFields(const Session* session) {
  const bool amounts = session->pipeline().hasAmounts();
  return {
      {{"Cause"},
       [](const ChangeCause& cause) { return Cell{qt(describeCause(cause)), Tone::Accent}; }},
      {{"Published", 72},
       [=](const ChangeCause& cause) {
         return mutedCell(session->minute(cause.published.to - Duration(1)));
       }},
      {{"Who", 40},
       [](const ChangeCause& cause) {
         return cause.kind == CauseKind::Decision
                    ? Cell{userText(describeDeciders(*cause.decision))}
                    : mutedCell("Engine");
       }},
      {{"Why"},
       [](const ChangeCause& cause) {
         return Cell{cause.decision ? userProse(cause.decision->why, ' ') : ""};
       }},
      {{"Events", 48, true},
       [](const ChangeCause& cause) {
         return mutedCell(qt(describeCountChange(cause.change.count)));
       }},
      {{"Amount", 48, true},
       [=](const ChangeCause& cause) {
         return amounts ? strongCell(changesText(cause.change)) : absentCell();
       }},
  };
}

}  // namespace

ComparisonTable::ComparisonTable(const Session& session, QObject* parent)
    : PagedTable(
          makeFields(this, &session),
          [](const ComparedRow& row) {
            return formatIso(row.windowKey.window.from) + formatIso(row.windowKey.window.to) +
                   row.windowKey.key;
          },
          parent),
      session_(session) {}

std::vector<ComparisonTable::Field> ComparisonTable::makeFields(const ComparisonTable* table,
                                                                const Session* session) {
  using enum ComparedColumn;
  using Row = ComparedRow;
  const PrimaryMeasure measure(session->pipeline());
  return {
      {{"Period", 72, false, sortBy(ByPeriod)},
       [=](const Row& row) { return Cell{session->period(row.windowKey.window)}; }},
      {{"Key", 0, false, sortBy(ByKey)},
       [](const Row& row) { return Cell{keyText(row.windowKey.key)}; }},
      {{"Then", 56, true, sortBy(ByThen)},
       [=](const Row& row) { return mutedCell(measure.value(row.then, row.unit)); }},
      {{"Now", 56, true, sortBy(ByNow)},
       [=](const Row& row) {
         return Cell{measure.value(row.now, row.unit), Tone::Text,
                     row.provisional ? Shape::Ring : Shape::None, Tone::Warning};
       }},
      {{"Change", 56, true, sortBy(ByChange)},
       [=](const Row& row) {
         return row.now == row.then ? absentCell()
                                    : strongCell(measure.change(row.now - row.then, row.unit));
       }},
      {{"Their CSV", 56, true},
       [=](const Row& row) { return table->theirCell(row, session->pipeline()); }},
  };
}

Cell ComparisonTable::theirCell(const ComparedRow& row, const Pipeline& pipeline) const {
  if (!theirs_ || theirs_->keyFields != keyFields_) return absentCell();
  const auto found =
      theirs_->rows.find({theirs_->hasTimes ? row.windowKey.window : Window(), row.windowKey.key});
  if (found == theirs_->rows.end()) return absentCell();
  const Totals& theirs = found->second;
  const auto equals = [&](const Totals& ours) {
    return (!theirs_->hasCounts || ours.count == theirs.count) &&
           (!theirs_->hasSums || ours.sum == theirs.sum);
  };
  if (equals(row.now)) return {"Equals now", Tone::Text, Shape::Dot, Tone::Good};
  if (equals(row.then)) return {"Equals then", Tone::Text, Shape::Ring, Tone::Accent};
  return {theirs_->hasSums ? PrimaryMeasure(pipeline).value(theirs, row.unit)
                           : qt(countOf(theirs.count, "event")),
          Tone::Text, Shape::Triangle, Tone::Warning};
}

void ComparisonTable::load(const CompareRequest& request) {
  const Pipeline& pipeline = session_.pipeline();
  keyFields_ = RollUpRequest{.groupBy = request.groupBy}.keptFields(pipeline);
  setColumnTitle(1, keyTitle(RollUps{keyFields_}.describedBy(pipeline)));
  setColumnTitle(2, request.filter.asOf ? "Then" : "First final");
  setSource(
      sourceOfAll([request, client = session_.client()] { return client->compare(request).rows; },
                  [measure = PrimaryMeasure(pipeline)](std::vector<ComparedRow>& rows, Sort sort) {
                    sortRows(rows, sort, measure);
                  }));
}

Export exportOfComparison(const Session& session, const CompareRequest& request) {
  return [request, client = session.client(), pipeline = session.pipeline()](
             std::ostream& out, Format format, const Progress& progress) {
    const auto found = std::make_shared<const Comparison>(client->compare(request, progress));
    return exportOf<ComparedRow>(RollUps{found->keyFields}.describedBy(pipeline),
                                 {found, &found->rows})(out, format, progress);
  };
}

CauseCard::CauseCard(const Session& session)
    : Card("Causes"),
      session_(session),
      causes_(new PagedTable<ChangeCause>(
          causeFields(&session),
          [](const ChangeCause& cause) {
            return fmt::format("{} {}", nameOf(cause.kind),
                               cause.decision ? cause.decision->id : 0);
          },
          this)) {
  auto* table = new FittedTable(causes_, "Causes");
  table->setOptionalColumns({1, 4});
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setEmptyText("Nothing has changed");
  body()->addWidget(stackOf({divider(), table}, table));
  connect(table, &QTableView::clicked, this, &CauseCard::open);
  connect(table, &QTableView::activated, this, &CauseCard::open);
}

void CauseCard::load(const CompareRequest& request, const QString& scope) {
  setNote(scope + "; a cause opens its events or its decision");
  if (std::exchange(filter_, request.filter) == request.filter) return;
  causes_->setSource(PagedTable<ChangeCause>::sourceOfAll(
      [all = CompareRequest{request.filter, Period::All, std::vector<std::size_t>()},
       client = session_.client()] { return client->compare(all).causes; }));
}

void CauseCard::open(const QModelIndex& index) {
  const ChangeCause* cause = causes_->rowAt(index.row());
  if (cause == nullptr) return;
  if (cause->decision) {
    Q_EMIT navigate(DecisionRequest{cause->decision->id});
    return;
  }
  Q_EMIT navigate(
      EventFilter{.set = cause->kind == CauseKind::LateEvents ? EventSet::Late : EventSet::Counted,
                  .eventTime = filter_->windows,
                  .arrival = {.from = filter_->asOf.value_or(kDistantPast)},
                  .key = filter_->key});
}

}  // namespace tidemark::ui

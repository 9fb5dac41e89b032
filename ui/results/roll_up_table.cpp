#include "ui/results/roll_up_table.h"

#include <algorithm>

#include "ui/core/review_cells.h"
#include "ui/core/session.h"

namespace tidemark::ui {

namespace {

std::vector<RollUpTable::Field> rollUpFields(const Session* session) {
  using enum ResultColumn;
  using Row = RollUpRow;
  const Pipeline& pipeline = session->pipeline();
  const PrimaryMeasure primary(pipeline);
  std::vector<RollUpTable::Field> fields{
      {{"Period", 96, false, sortBy(ByWindow)},
       [=](const Row& row) { return Cell{session->period(row.rolled.windowKey.window)}; }},
      {{keyTitle(pipeline), 0, false, sortBy(ByKey)},
       [](const Row& row) { return Cell{keyText(row.rolled.windowKey.key)}; }},
      {{"Events", 64, true, sortBy(ByCount)},
       [](const Row& row) { return mutedCell(qt(describeCount(row.rolled.totals.count))); }}};
  if (pipeline.hasAmounts()) {
    fields.push_back({{"Amount", 64, true, sortBy(BySum)}, [=](const Row& row) {
                        return Cell{primary.value(row.rolled.totals, row.unit)};
                      }});
  }
  const Cell expired = mutedCell("Expired");
  if (pipeline.hasDistinct()) {
    fields.push_back({{"Distinct", 64, true}, [=](const Row& row) {
                        return row.rolled.hasDistinctCounts
                                   ? Cell{qt(describeCount(row.rolled.totals.distinct))}
                                   : expired;
                      }});
  }
  for (std::size_t at = 0; at < pipeline.measures.size(); ++at) {
    fields.push_back({{userText(pipeline.measures[at].name), 48, true},
                      [=, of = pipeline.measures[at]](const Row& row) {
                        const bool isKnown =
                            of.function != Aggregate::CountDistinct || row.rolled.hasDistinctCounts;
                        return isKnown ? measureCell(of, row.rolled.totals.measure(at)) : expired;
                      }});
  }
  fields.push_back({{"State", 64}, [](const Row& row) { return cellOf(row.rolled.state); }});
  fields.push_back({{"Pending", 48, true}, [=](const Row& row) {
                      const Totals& pending = row.rolled.pending;
                      return pending.count == 0
                                 ? absentCell()
                                 : Cell{primary.value(pending, row.unit), Tone::Warning};
                    }});
  return fields;
}

}  // namespace

RollUpTable::RollUpTable(const Session& session, QObject* parent)
    : PagedTable(
          rollUpFields(&session),
          [](const RollUpRow& row) {
            return formatIso(row.rolled.windowKey.window.from) + row.rolled.windowKey.key;
          },
          parent),
      session_(session) {}

void RollUpTable::load(const RollUpRequest& request) {
  const Pipeline ofRows =
      RollUps{request.keptFields(session_.pipeline())}.describedBy(session_.pipeline());
  setColumnTitle(1, keyTitle(ofRows));
  setSource(sourceOfAll(
      [request, units = Units(ofRows), client = session_.client()] {
        std::vector<RollUpRow> rows;
        for (const RollUp& row : client->rollUp(request).rows)
          rows.push_back({row, units.of(row.windowKey.key)});
        return rows;
      },
      [](std::vector<RollUpRow>& rows, Sort sort) {
        std::ranges::sort(rows, [&](const RollUpRow& a, const RollUpRow& b) {
          return comesBefore(a.rolled, b.rolled, sort.as<ResultColumn>());
        });
      }));
}

Export exportOfRollUps(const Session& session, const RollUpRequest& request) {
  return [request, client = session.client(), pipeline = session.pipeline()](
             std::ostream& out, Format format, const Progress& progress) {
    const auto found = std::make_shared<const RollUps>(client->rollUp(request));
    return exportOf<RollUp>(found->describedBy(pipeline), {found, &found->rows})(out, format,
                                                                                 progress);
  };
}

}  // namespace tidemark::ui

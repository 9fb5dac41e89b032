#include "ui/results/roll_up_table.h"

#include <algorithm>
#include <mutex>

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
       [=](const Row& row) { return Cell{session->span(row.rolled.windowKey.window)}; }},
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

// The rows that were last counted. A table asks for their number first, and then for pages of them,
// from any worker thread.
class CountedRollUps {
 public:
  std::int64_t replace(RollUps rollUps) {
    const std::scoped_lock lock(mutex_);
    rollUps_ = std::move(rollUps);
    sort_ = {};
    return std::ssize(rollUps_.rows);
  }

  void read(const Pipeline& pipeline, Sort sort, Page page, const Visitor<RollUpRow>& visit) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(sort_, sort) != sort) rollUps_.sort(sort.as<ResultColumn>());
    const Units units(rollUps_.describedBy(pipeline));
    const auto end = std::min(std::ssize(rollUps_.rows), page.offset + page.limit);
    for (auto at = page.offset; at < end; ++at)
      visit({rollUps_.rows[at], units.of(rollUps_.rows[at].windowKey.key)});
  }

 private:
  std::mutex mutex_;
  RollUps rollUps_;
  Sort sort_;
};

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
  const auto counted = std::make_shared<CountedRollUps>();
  const Pipeline& pipeline = session_.pipeline();
  setColumnTitle(1, keyTitle(RollUps{request.keptFields(pipeline)}.describedBy(pipeline)));
  setSource({[=, client = session_.client()] { return counted->replace(client->rollUp(request)); },
             [=](Sort sort, Page page, const Visitor<RollUpRow>& visit) {
               counted->read(pipeline, sort, page, visit);
             }});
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

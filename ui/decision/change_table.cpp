#include "ui/decision/change_table.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"

namespace tidemark::ui {
namespace {

std::vector<ChangeTable::Field> changeFields(const Session* session) {
  const PrimaryMeasure measure(session->pipeline());
  const bool sessions = session->pipeline().window.gap.has_value();
  const auto valueCell = [=](const ChangeRow& row, const Totals& totals) {
    if (!row.measure) return mutedCell(measure.value(totals, row.unit));
    return mutedCell(
        measureCell(session->pipeline().measures.at(*row.measure), totals.measure(*row.measure))
            .text);
  };
  std::vector<ChangeTable::Field> fields{
      {{sessions ? "Session" : "Window start"},
       [=](const ChangeRow& row) {
         if (row.measure)
           return mutedCell("    " + userText(session->pipeline().measures.at(*row.measure).name));
         if (row.key) return mutedCell(keyText(*row.key));
         if (sessions) return Cell{session->span(row.window)};
         const Time start = row.window.from;
         const bool round = alignDown(start, std::chrono::minutes(1)) == start;
         return Cell{.text = round ? session->minute(start) : session->dateTime(start),
                     .keepsEnd = true};
       }},
      {{"Events", 48, true},
       [](const ChangeRow& row) {
         if (row.measure) return Cell();
         return mutedCell(qt(describeCountChange(row.after.count - row.before.count)));
       }},
      {{"Before", 48, true}, [=](const ChangeRow& row) { return valueCell(row, row.before); }},
      {{"After", 48, true}, [=](const ChangeRow& row) { return valueCell(row, row.after); }},
      {{"Change", 48, true},
       [=](const ChangeRow& row) {
         if (row.measure) return Cell();
         return Cell{.text = measure.change(row.after - row.before, row.unit), .strong = !row.key};
       }},
  };
  if (session->pipeline().hasDistinct()) {
    fields.push_back({{"Distinct", 48, true}, [](const ChangeRow& row) {
                        return row.key && !row.measure ? distinctCell(row.before, row.after)
                                                       : Cell();
                      }});
  }
  return fields;
}

std::string changeIdentity(const ChangeRow& row) {
  return formatIso(row.window.from) + formatIso(row.window.to) + row.key.value_or(row.unit) +
         (row.measure ? std::to_string(*row.measure) : "");
}

}  // namespace

ChangeTable::ChangeTable(const Session& session, QObject* parent)
    : PagedTable(changeFields(&session), changeIdentity, parent), session_(session) {}

void ChangeTable::setChanges(Changes changes) {
  changes_ = std::move(changes);
  expanded_.clear();
  setSource({});  // the last decision's rows must never stand beside this one's total
  arrange();
}

void ChangeTable::setExpanded(Window window, bool expanded) {
  if (expanded) {
    expanded_.insert(window);
  } else {
    expanded_.erase(window);
  }
  arrange();
}

void ChangeTable::addKeyRows(std::vector<ChangeRow>& rows, const ResultChange& change,
                             const std::string& unit) const {
  ChangeRow row{change.windowKey.window, unit, change.windowKey.key, change.before, change.after};
  rows.push_back(row);
  for (std::size_t at = 0; at < session_.pipeline().measures.size(); ++at) {
    row.measure = at;
    if (change.before.measure(at) != change.after.measure(at)) rows.push_back(row);
  }
}

void ChangeTable::arrange() {
  const PrimaryMeasure measure(session_.pipeline());
  std::map<std::pair<Window, std::string>, std::vector<const ResultChange*>> groups;
  for (const ResultChange& change : *changes_)
    groups[{change.windowKey.window, measure.unitOf(change.windowKey.key)}].push_back(&change);

  std::vector<ChangeRow> rows;
  total_.clear();
  first_.clear();
  windows_ = 0;
  for (const auto& [group, changes] : groups) {
    const auto& [window, unit] = group;
    if (rows.empty() || rows.back().window != window) ++windows_;
    ChangeRow heading{window, unit};
    total_[unit].unit = unit;
    for (ChangeRow* sum : {&heading, &total_[unit]}) {
      for (const ResultChange* change : changes) {
        sum->before += change->before.countAndSum();
        sum->after += change->after.countAndSum();
      }
    }
    first_.try_emplace(unit, heading);
    rows.push_back(heading);
    if (!isExpanded(window)) continue;
    for (const ResultChange* change : changes) addKeyRows(rows, *change, unit);
  }
  setRows(std::move(rows));
}

std::vector<Cell> ChangeTable::totalCells() const {
  std::vector<Cell> cells;
  // Sliding windows share their events, so their sum would count each several times.
  const bool addsUp = total_.size() == 1 && !session_.pipeline().window.slide;
  for (const Field& field : changeFields(&session_))
    cells.push_back(addsUp ? strongCell(field.cell(total_.begin()->second).text) : Cell());
  cells.front() = strongCell(qt(countOf(windows_, "window")));
  return cells;
}

}  // namespace tidemark::ui

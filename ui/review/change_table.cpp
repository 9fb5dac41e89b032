#include "ui/review/change_table.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"

namespace tidemark::ui {
namespace {

std::vector<ChangeTable::Field> changeFields(const Session* session) {
  const PrimaryMeasure measure(session->pipeline());
  const bool sessions = session->pipeline().window.gap.has_value();
  std::vector<ChangeTable::Field> fields{
      {{sessions ? "Session" : "Window start"},
       [=](const ChangeRow& row) {
         if (row.key) return mutedCell(keyText(*row.key));
         if (sessions) return Cell{session->span(row.window)};
         const Time start = row.window.from;
         const bool round = alignDown(start, std::chrono::minutes(1)) == start;
         return Cell{round ? session->minute(start) : session->dateTime(start)};
       }},
      {{"Events", 48, true},
       [](const ChangeRow& row) {
         return mutedCell(qt(describeCountChange(row.after.count - row.before.count)));
       }},
      {{"Before", 48, true},
       [=](const ChangeRow& row) { return mutedCell(measure.value(row.before)); }},
      {{"After", 48, true},
       [=](const ChangeRow& row) { return mutedCell(measure.value(row.after)); }},
      {{"Change", 48, true},
       [=](const ChangeRow& row) {
         return Cell{.text = measure.change(row.after - row.before), .strong = !row.key};
       }},
  };
  if (session->pipeline().hasDistinct()) {
    fields.push_back({{"Distinct", 48, true}, [](const ChangeRow& row) {
                        return row.key ? distinctCell(row.before, row.after) : Cell();
                      }});
  }
  return fields;
}

std::string changeIdentity(const ChangeRow& row) {
  return formatIso(row.window.from) + formatIso(row.window.to) + row.key.value_or("");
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

void ChangeTable::arrange() {
  std::vector<ChangeRow> rows;
  std::size_t heading = 0;
  total_ = {};
  windows_ = 0;
  for (const ResultChange& change : *changes_) {
    const Window window = change.windowKey.window;
    if (rows.empty() || rows[heading].window != window) {
      heading = rows.size();
      rows.push_back({window});
      ++windows_;
    }
    for (ChangeRow* sum : {&rows[heading], &total_}) {
      sum->before += change.before;
      sum->after += change.after;
    }
    if (isExpanded(window))
      rows.push_back({window, change.windowKey.key, change.before, change.after});
  }
  first_ = rows.empty() ? ChangeRow() : rows.front();
  setRows(std::move(rows));
}

std::vector<Cell> ChangeTable::totalCells() const {
  std::vector<Cell> cells;
  for (const Field& field : changeFields(&session_)) {
    cells.push_back(
        strongCell(cells.empty() ? qt(countOf(windows_, "window")) : field.cell(total_).text));
  }
  // Sliding windows share their events, so their sum would count each several times.
  if (session_.pipeline().window.slide) std::fill(cells.begin() + 1, cells.end(), Cell());
  return cells;
}

}  // namespace tidemark::ui

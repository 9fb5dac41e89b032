#include "engine/infer/outside_totals.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/domain/window_grid.h"
#include "engine/format/csv/table_file.h"
#include "engine/format/loose_name.h"
#include "engine/format/values.h"

namespace tidemark {
namespace {

using Cells = std::vector<std::string>;
using OptionalColumn = std::optional<std::size_t>;

// For each role, the names that its column is known by, the likeliest first.
std::vector<std::pair<std::string, Cells>> usualNames(const Pipeline& pipeline) {
  std::vector<std::pair<std::string, Cells>> names{{"window_start", {"window_start", "start"}},
                                                   {"window_end", {"window_end", "end"}},
                                                   {"date", {"date", "day"}},
                                                   {"count", {"count"}}};
  if (pipeline.hasAmounts())
    names.push_back({"sum", {"sum", "amount", "total", pipeline.fields.amount}});
  for (const std::string& key : pipeline.fields.keys)
    names.push_back({"key." + key, {"key." + key, key}});
  return names;
}

TableFile openTable(const std::string& path, const Pipeline& pipeline, const ColumnRoles& chosen) {
  Cells likely;
  for (const auto& [role, names] : usualNames(pipeline))
    std::ranges::copy(names, std::back_inserter(likely));
  for (const auto& [role, name] : chosen) {
    if (!name.empty()) likely.push_back(name);
  }
  return {path, likely};
}

OptionalColumn columnIn(const Cells& header, const Cells& names) {
  for (const std::string& name : names) {
    auto found = std::ranges::find(header, name);
    if (found == header.end()) found = std::ranges::find(header, looseName(name), looseName);
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

// Our own CSV guards text that a spreadsheet would run with a leading quote.
std::string unguarded(const std::string& cell) {
  if (!cell.starts_with('\'')) return cell;
  const std::size_t start = cell.find_first_not_of(" \n", 1);
  const bool guarded = start != std::string::npos && cell.find_first_of("=+-@\t\r", start) == start;
  return guarded ? cell.substr(1) : cell;
}

class OutsideTotalsReader {
 public:
  OutsideTotalsReader(const OutsideFile& file, const Pipeline& pipeline)
      : path_(printable(file.path)),
        chosen_(file.columns),
        pipeline_(pipeline),
        grid_(pipeline.window),
        table_(openTable(file.path, pipeline, file.columns)),
        totals_{.name = path_} {}

  OutsideTotals read(const std::optional<TimeZone>& zone, const Conventions& ofStore) {
    findColumns();
    zone_ = zone.value_or(start_ ? pipeline_.fields.timeZone : pipeline_.window.timeZone);
    chooseFormat(ofStore);
    for (const TableFile::Row& row : table_.rows()) {
      line_ = row.line;
      addRow(row.cells);
    }
    Window before{kDistantPast, kDistantPast};
    for (const auto& [windowKey, totals] : totals_.rows) {
      if (tumbles() && windowKey.window != before && windowKey.window.from < before.to) {
        throw UsageError("{} has overlapping periods, from {} and from {}.", path_,
                         describeTime(before.from), describeTime(windowKey.window.from));
      }
      before = windowKey.window;
    }
    return std::move(totals_);
  }

 private:
  [[nodiscard]] bool tumbles() const { return pipeline_.window.type == WindowType::Tumbling; }

  void chooseFormat(const Conventions& ofStore) {
    FieldSettings fields{.timeZone = zone_};
    if (totals_.hasTimes) fields.eventTime = header_[start_ ? *start_ : *day_];
    fields.amount = sum_ ? header_[*sum_] : "";
    Conventions usual = ValueFormat(pipeline_.fields, ofStore).conventions();
    if (columnIn(header_, {"metric"}) && columnIn(header_, {"revision"}))
      usual.decimalMark = DecimalMark::Point;  // our own CSV
    format_.emplace(fields, table_.conventionsOf(fields, usual));
  }

  [[nodiscard]] std::map<std::string, OptionalColumn> columnsByRole() const {
    std::map<std::string, OptionalColumn> columns;
    for (const auto& [role, names] : usualNames(pipeline_))
      columns[role] = columnIn(header_, names);
    for (const auto& [given, name] : chosen_) {
      const std::string role = columns.contains(given) ? given : "key." + given;
      if (!columns.contains(role)) {
        throw UsageError("A column can stand for {}, not for \"{}\".",
                         printable(inWords(columnRolesOf(pipeline_), "or")), printable(given));
      }
      const OptionalColumn column = name.empty() ? std::nullopt : columnIn(header_, {name});
      if (!column && !name.empty()) {
        throw UsageError("{} has no column \"{}\". It has: {}.", path_, printable(name),
                         printable(absl::StrJoin(header_, ", "), 200));
      }
      // What was said of a column overrules a guess at it.
      for (auto& [other, guessed] : columns) {
        if (guessed == column && !chosen_.contains(other)) guessed.reset();
      }
      columns[role] = column;
    }
    return columns;
  }

  void findColumns() {
    std::map<std::string, OptionalColumn> columns = columnsByRole();
    start_ = columns["window_start"];
    end_ = columns["window_end"];
    day_ = columns["date"];
    count_ = columns["count"];
    sum_ = columns["sum"];
    for (std::size_t field = 0; field < pipeline_.fields.keys.size(); ++field) {
      if (const OptionalColumn column = columns["key." + pipeline_.fields.keys[field]]) {
        totals_.keyFields.push_back(field);
        keys_.push_back(*column);
      }
    }
    totals_.hasTimes = start_ || day_;
    totals_.hasCounts = count_.has_value();
    totals_.hasSums = sum_.has_value();
    if (grid_.slides() ? !start_ : grid_.hasSessions() && totals_.hasTimes && !(start_ && end_)) {
      throw UsageError(
          "{} needs a row for each window, with {}: {} windows do not add up to other periods.",
          path_, grid_.slides() ? "window_start" : "window_start and window_end",
          nameOf(pipeline_.window.type));
    }
    if (!count_ && !sum_) {
      throw UsageError(
          "{} needs a column named count or sum, and may have window_start, window_end or date, "
          "and the keys. It has: {}. Say which is which, as in --column sum=NAME.",
          path_, printable(absl::StrJoin(header_, ", "), 200));
    }
  }

  void addRow(const Cells& cells) {
    Cells key;
    for (const std::size_t column : keys_) key.push_back(unguarded(cells[column]));
    totals_.rows[{periodOf(cells), makeKey(key)}] +=
        {count_ ? countIn(cells, *count_) : 0, sum_ ? sumIn(cells, *sum_) : Decimal()};
  }

  Window periodOf(const Cells& cells) {
    if (!totals_.hasTimes) return {};
    const std::size_t column = start_ ? *start_ : *day_;

    Window period{.from = timeIn(cells, column)};
    if (!tumbles()) {
      period.to = end_ ? timeIn(cells, *end_) : period.from + pipeline_.window.size;
      return period;
    }
    if (!start_)
      period.to = zone_.fromLocal(zone_.toLocal(period.from) + std::chrono::days(1));
    else
      period.to = end_ ? timeIn(cells, *end_) : grid_.windowOf(period.from).to;
    if (period.to <= period.from || grid_.widen(period) != period) {
      refuse(cells, column,
             fmt::format("the start of a period of whole {} windows",
                         formatDuration(pipeline_.window.size)));
    }
    return period;
  }

  Time timeIn(const Cells& cells, std::size_t column) const {
    const std::optional<Time> time = format_->eventTime(cells[column]);
    if (!time) refuse(cells, column, "a time such as 2026-03-02T10:00:00Z");
    return *time;
  }

  // A count has no decimals, so in 1,234 and 1.234 the mark can only group digits.
  std::int64_t countIn(const Cells& cells, std::size_t column) const {
    constexpr Int128 kOne = 1'000'000'000;
    const bool hasComma = format_->conventions().decimalMark == DecimalMark::Comma;
    for (const bool comma : {hasComma, !hasComma}) {
      const std::optional<Decimal> count =
          amountWith(comma ? DecimalMark::Comma : DecimalMark::Point, cells[column]);
      if (count && count->billionths() % kOne == 0)
        return static_cast<std::int64_t>(count->billionths() / kOne);
    }
    refuse(cells, column, "a whole number");
  }

  Decimal sumIn(const Cells& cells, std::size_t column) const {
    std::optional<Decimal> sum = format_->amount(cells[column]);
    // A sum may be larger than any one amount.
    if (!sum && !Decimal::parseAmount(cells[column])) sum = Decimal::parse(cells[column]);
    if (!sum) refuse(cells, column, "a number such as 1234.50, written as the other sums are");
    return *sum;
  }

  [[noreturn]] void refuse(const Cells& cells, std::size_t column, std::string_view wanted) const {
    throw UsageError("{}, line {}: {} is \"{}\", which is not {}.", path_, line_,
                     printable(header_[column]), printable(cells[column], 80), wanted);
  }

  std::string path_;
  const ColumnRoles& chosen_;
  const Pipeline& pipeline_;
  WindowGrid grid_;
  TableFile table_;
  OutsideTotals totals_;
  const Cells& header_ = table_.columns();
  std::optional<ValueFormat> format_;
  TimeZone zone_;
  std::int64_t line_ = 0;
  OptionalColumn start_;
  OptionalColumn end_;
  OptionalColumn day_;
  OptionalColumn count_;
  OptionalColumn sum_;
  std::vector<std::size_t> keys_;
};

}  // namespace

std::vector<std::string> columnRolesOf(const Pipeline& pipeline) {
  Cells roles;
  for (const auto& [role, names] : usualNames(pipeline)) roles.push_back(role);
  return roles;
}

OutsideColumns readOutsideColumns(const std::string& path, const Pipeline& pipeline) {
  const TableFile table = openTable(path, pipeline, {});
  OutsideColumns found{table.columns(), table.rows().empty() ? Cells() : table.rows()[0].cells};
  for (const auto& [role, names] : usualNames(pipeline)) {
    const OptionalColumn column = columnIn(found.names, names);
    found.guessed[role] = column ? found.names[*column] : "";
  }
  return found;
}

OutsideTotals readOutsideTotals(const OutsideFile& file, const Pipeline& pipeline,
                                const Conventions& ofStore) {
  return OutsideTotalsReader(file, pipeline).read(file.zone, ofStore);
}

}  // namespace tidemark

#include "engine/explain/outside_totals.h"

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

std::vector<std::string> likelyNames(const FieldSettings& fields) {
  std::vector<std::string> names{"window_start", "start", "window_end", "end",
                                 "date",         "day",   "count",      "sum",
                                 "amount",       "total", fields.amount};
  names.insert(names.end(), fields.keys.begin(), fields.keys.end());
  return names;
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
  OutsideTotalsReader(const std::string& path, const Pipeline& pipeline)
      : path_(path),
        pipeline_(pipeline),
        grid_(pipeline.window),
        table_(path, likelyNames(pipeline.fields)) {}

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
    if (columnNamed({"metric"}) && columnNamed({"revision"}))
      usual.decimalMark = DecimalMark::Point;  // our own CSV
    format_.emplace(fields, table_.conventionsOf(fields, usual));
  }

  OptionalColumn columnNamed(const std::vector<std::string>& names) const {
    for (const std::string& name : names) {
      const auto found = std::ranges::find(header_, looseName(name), looseName);
      if (found != header_.end()) return found - header_.begin();
    }
    return std::nullopt;
  }

  void findColumns() {
    start_ = columnNamed({"window_start", "start"});
    end_ = columnNamed({"window_end", "end"});
    day_ = columnNamed({"date", "day"});
    count_ = columnNamed({"count"});
    sum_ = columnNamed({"sum", "amount", "total", pipeline_.fields.amount});
    if (!pipeline_.hasAmounts()) sum_.reset();
    for (std::size_t field = 0; field < pipeline_.fields.keys.size(); ++field) {
      const std::string& name = pipeline_.fields.keys[field];
      if (const OptionalColumn column = columnNamed({"key." + name, name})) {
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
          "and the keys. It has: {}.",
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

  const std::string& path_;
  const Pipeline& pipeline_;
  WindowGrid grid_;
  TableFile table_;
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
  OutsideTotals totals_;
};

}  // namespace

OutsideTotals readOutsideTotals(const std::string& path, const Pipeline& pipeline,
                                const std::optional<TimeZone>& zone, const Conventions& ofStore) {
  return OutsideTotalsReader(path, pipeline).read(zone, ofStore);
}

}  // namespace tidemark

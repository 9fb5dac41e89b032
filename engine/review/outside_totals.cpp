#include "engine/review/outside_totals.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <charconv>

#include "engine/input/csv_syntax.h"
#include "engine/input/loose_name.h"
#include "engine/input/whole_file.h"
#include "engine/model/error.h"
#include "engine/model/text.h"
#include "engine/model/window_grid.h"

namespace tidemark {
namespace {

using Cells = std::vector<std::string>;
using OptionalColumn = std::optional<std::size_t>;

char separatorOf(std::string_view text) {
  return std::ranges::max({',', ';', '\t'}, {},
                          [&](char separator) { return measureRow(text, separator).cells; });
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
      : path_(path), pipeline_(pipeline), grid_(pipeline.window), text_(readWholeFile(path)) {}

  OutsideTotals read() {
    rest_ = text_;
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    separator_ = separatorOf(rest_);
    findColumns();
    for (Cells cells = takeRow(); !cells.empty(); cells = takeRow()) addRow(cells);
    Window before{kDistantPast, kDistantPast};
    for (const auto& [pane, totals] : totals_.rows) {
      if (tumbles() && pane.window != before && pane.window.from < before.to) {
        throw UsageError("{} has overlapping periods, from {} and from {}.", path_,
                         describeTime(before.from), describeTime(pane.window.from));
      }
      before = pane.window;
    }
    return std::move(totals_);
  }

 private:
  [[nodiscard]] bool tumbles() const { return pipeline_.window.type == WindowType::Tumbling; }

  // The next row that is not blank, or none at the end.
  Cells takeRow() {
    while (!rest_.empty()) {
      line_ = nextLine_;
      const RowShape shape = measureRow(rest_, separator_);
      if (!shape.isWellFormed())
        throw UsageError("{}, line {}: a quote is misplaced.", path_, line_);
      nextLine_ += std::ranges::count(rest_.substr(0, shape.length), '\n');
      Cells cells;
      while (cells.size() < shape.cells) cells.push_back(takeCell(rest_, separator_).unescaped());
      if (!std::ranges::all_of(cells, &std::string::empty)) return cells;
    }
    return {};
  }

  OptionalColumn columnNamed(const std::vector<std::string>& names) const {
    for (const std::string& name : names) {
      const auto found = std::ranges::find(header_, looseName(name), looseName);
      if (found != header_.end()) return found - header_.begin();
    }
    return std::nullopt;
  }

  void findColumns() {
    header_ = takeRow();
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
    if (cells.size() != header_.size()) {
      throw UsageError("{}, line {}: {} where the header has {}.", path_, line_,
                       countOf(std::ssize(cells), "cell"), header_.size());
    }
    Cells key;
    for (const std::size_t column : keys_) key.push_back(unguarded(cells[column]));
    totals_.rows[{periodOf(cells), makeKey(key)}] +=
        {count_ ? countIn(cells, *count_) : 0, sum_ ? sumIn(cells, *sum_) : Decimal()};
  }

  Window periodOf(const Cells& cells) {
    if (!totals_.hasTimes) return {};
    const std::size_t column = start_ ? *start_ : *day_;
    const TimeZone& zone = start_ ? pipeline_.fields.timeZone : pipeline_.window.timeZone;
    Window period{.from = timeIn(cells, column, zone)};
    if (!tumbles()) {
      period.to = end_ ? timeIn(cells, *end_, zone) : period.from + pipeline_.window.size;
      return period;
    }
    if (!start_)
      period.to = zone.fromLocal(zone.toLocal(period.from) + std::chrono::days(1));
    else
      period.to = end_ ? timeIn(cells, *end_, zone) : grid_.windowOf(period.from).to;
    if (period.to <= period.from || grid_.widen(period) != period) {
      refuse(cells, column,
             fmt::format("the start of a period of whole {} windows",
                         formatDuration(pipeline_.window.size)));
    }
    return period;
  }

  Time timeIn(const Cells& cells, std::size_t column, const TimeZone& zone) const {
    const std::optional<Time> time = parseIso(cells[column], zone);
    if (!time) refuse(cells, column, "a time such as 2026-03-02T10:00:00Z");
    return *time;
  }

  std::int64_t countIn(const Cells& cells, std::size_t column) const {
    const std::string& text = cells[column];
    std::int64_t count = 0;
    const auto [after, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || after != text.data() + text.size()) {
      refuse(cells, column, "a whole number");
    }
    return count;
  }

  Decimal sumIn(const Cells& cells, std::size_t column) const {
    std::string text = cells[column];
    if (pipeline_.fields.decimal == ",") std::ranges::replace(text, ',', '.');
    const std::optional<Decimal> sum = Decimal::parse(text);
    if (!sum) refuse(cells, column, "a plain number such as 1234.50");
    return *sum;
  }

  [[noreturn]] void refuse(const Cells& cells, std::size_t column, std::string_view wanted) const {
    throw UsageError("{}, line {}: {} is \"{}\", which is not {}.", path_, line_,
                     printable(header_[column]), printable(cells[column], 80), wanted);
  }

  const std::string& path_;
  const Pipeline& pipeline_;
  WindowGrid grid_;
  std::string text_;
  std::string_view rest_;
  char separator_ = ',';
  std::int64_t line_ = 0;
  std::int64_t nextLine_ = 1;
  Cells header_;
  OptionalColumn start_;
  OptionalColumn end_;
  OptionalColumn day_;
  OptionalColumn count_;
  OptionalColumn sum_;
  std::vector<std::size_t> keys_;
  OutsideTotals totals_;
};

}  // namespace

OutsideTotals readOutsideTotals(const std::string& path, const Pipeline& pipeline) {
  return OutsideTotalsReader(path, pipeline).read();
}

}  // namespace tidemark

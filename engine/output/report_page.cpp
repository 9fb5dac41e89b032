#include "engine/output/report_page.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "engine/api/wording.h"
#include "engine/output/html.h"
#include "engine/output/report_chart.h"
#include "engine/output/row_writer.h"

namespace tidemark {
namespace {

constexpr std::int64_t kMostEventIds = 300;
constexpr std::size_t kMostRows = 1000;

constexpr std::string_view kStyle = R"css(
body { font: 14px/1.45 Inter, system-ui, sans-serif; color: #171b22; background: #fff; max-width: 860px;
  margin: 32px auto; padding: 0 16px; font-variant-numeric: tabular-nums; }
h1 { font-size: 22px; margin: 0 0 4px; overflow-wrap: anywhere; }
h2 { font-size: 16px; margin: 28px 0 6px; break-after: avoid; }
h3 { font-size: 13px; margin: 12px 0 2px; break-after: avoid; }
p { margin: 6px 0; }
.note, figcaption, th { color: #566070; font-size: 12px; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: 5px 12px 5px 0; border-bottom: 1px solid #e0e3e9; }
td.text { overflow-wrap: anywhere; }
th { font-weight: 600; border-bottom-color: #171b22; }
tr, figure { break-inside: avoid; }
.figure { text-align: right; white-space: nowrap; }
.time { white-space: nowrap; }
th:last-child, td:last-child { padding-right: 0; }
tr.total td { font-weight: 600; border-top: 1px solid #171b22; }
.totals td { font-size: 18px; }
.ids { font: 11px/1.5 "JetBrains Mono", monospace; overflow-wrap: anywhere; }
.ids span { display: inline-block; }
figure { margin: 14px 0 0; }
svg { width: 100%; }
svg text { font-size: 11px; fill: #566070; }
.grid { stroke: #e0e3e9; } .zero { stroke: #566070; } .now { fill: #2260d3; } .change { fill: #b06a00; }
@page { margin: 16mm; }
@media print { body { margin: 0; max-width: none; font-size: 12px; } }
)css";

std::string cell(std::string_view kind, std::string_view html) {
  return fmt::format(R"(<td class="{}">{}</td>)", kind, html);
}

std::string figure(std::string_view text) {
  return cell("figure", asHtml(text));
}

std::string lines(const std::string& text) {
  std::vector<std::string> parts = absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipEmpty());
  for (std::string& part : parts) part = asHtml(part);
  return absl::StrJoin(parts, "<br>");
}

class ReportPage {
 public:
  ReportPage(std::ostream& out, const Pipeline& pipeline, const CompareRequest& request,
             const Comparison& found)
      : out_(out),
        pipeline_(pipeline),
        request_(request),
        found_(found),
        then_(request.filter.asOf ? "As of " + minute(*request.filter.asOf) : "When first final") {}

  void write(Time madeAt) {
    const std::string title =
        asHtml(fmt::format("{}: {}", pipeline_.name, span(request_.filter.windows)));
    out_
        << R"(<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">)"
        << R"(<meta name="viewport" content="width=device-width, initial-scale=1">)"
        << R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">)"
        << "<title>" << title << "</title><style>" << kStyle << "</style></head><body>\n<h1>"
        << title << "</h1>\n";
    writeScope(madeAt);
    if (found_.rows.empty()) {
      out_ << "<p>Nothing has been published for this period.</p>\n";
    } else {
      writeTotals();
      writeCharts();
      writeCauses();
    }
    writePending();
    writeRows();
    writeEventIds();
    out_ << "</body></html>\n";
  }

 private:
  [[nodiscard]] std::string minute(Time time) const {
    const bool isWhole = time == alignDown(time, std::chrono::minutes(1));
    return std::string(
        trimmed(request_.zone.format(isWhole ? "%e %b %Y %H:%M" : "%e %b %Y %H:%M:%S", time)));
  }

  [[nodiscard]] std::string span(TimeRange range) const {
    if (range.from == kDistantPast)
      return range.to == kDistantFuture ? "all time" : "before " + minute(range.to);
    if (range.to == kDistantFuture) return "from " + minute(range.from);
    const TimeRange first = periodAround(range.from, Period::Day, request_.zone);
    const TimeRange last = periodAround(range.to - Duration(1), Period::Day, request_.zone);
    if (range != TimeRange{first.from, last.to})
      return minute(range.from) + " to " + minute(range.to);
    const auto day = [this](Time time) {
      return std::string(trimmed(request_.zone.format("%e %b %Y", time)));
    };
    return first == last ? day(first.from) : day(first.from) + " to " + day(last.from);
  }

  [[nodiscard]] std::string value(const Totals& totals, const std::string& unit) const {
    return pipeline_.hasAmounts() ? withUnit(describeAmount(totals.sum), unit)
                                  : describeCount(totals.count);
  }

  [[nodiscard]] std::string change(const Totals& delta, const std::string& unit) const {
    if (delta == Totals()) return "none";
    return pipeline_.hasAmounts() ? withUnit(describeAmountChange(delta.sum), unit)
                                  : describeCountChange(delta.count);
  }

  // One line for each unit.
  [[nodiscard]] std::string sums(const UnitTotals& totals, bool asChange) const {
    if (!pipeline_.hasAmounts()) return {};
    std::vector<std::string> parts;
    for (const auto& [unit, sum] : totals.sums())
      parts.push_back(
          asHtml(withUnit(asChange ? describeAmountChange(sum) : describeAmount(sum), unit)));
    return cell("figure",
                totals.hasAmount() || asChange ? absl::StrJoin(parts, "<br>") : "not known");
  }

  // Those from `firstFigure` on are aligned to the right.
  void beginTable(std::vector<std::string> headings, std::size_t firstFigure,
                  std::string_view kind = {}) {
    out_ << fmt::format(R"(<table class="{}"><thead><tr>)", kind);
    for (std::size_t at = 0; at < headings.size(); ++at) {
      if (headings[at] == "Amount" && !pipeline_.hasAmounts()) continue;
      out_ << (at < firstFigure ? "<th>" : R"(<th class="figure">)") << asHtml(headings[at])
           << "</th>";
    }
    out_ << "</tr></thead><tbody>\n";
  }
  void endTable() { out_ << "</tbody></table>\n"; }
  void note(std::string_view text) { out_ << R"(<p class="note">)" << asHtml(text) << "</p>\n"; }

  void writeScope(Time madeAt) {
    std::string text;
    for (const KeyMatch& match : request_.filter.key)
      text += fmt::format("Only {} {}. ", pipeline_.fields.keys.at(match.field), match.value);
    if (!request_.filter.keyText.empty())
      text += fmt::format("Only keys with \"{}\" in them. ", request_.filter.keyText);
    text += fmt::format("Events count by the time when they happened. All times are {}. Made on {}",
                        request_.zone.name(), minute(alignDown(madeAt, std::chrono::minutes(1))));
    if (found_.clock) text += ", from what had arrived by " + minute(*found_.clock);
    note(text + '.');
  }

  void writeTotals() {
    out_ << "<h2>Totals</h2>\n";
    beginTable({then_, "Change", "Now", "Events now"}, 0, "totals");
    for (const ComparedRow& total : found_.totals) {
      out_ << "<tr>" << figure(value(total.then, total.unit))
           << figure(change(total.now - total.then, total.unit))
           << figure(value(total.now, total.unit)) << figure(describeCount(total.now.count))
           << "</tr>\n";
    }
    endTable();
    if (std::ranges::any_of(found_.totals, &ComparedRow::provisional))
      note(
          "Part of this period is not final yet, so its totals may still change as events arrive.");
    if (found_.repeatsEvents) note(kRepeatsEvents);
    const TimeRange covered = found_.totals.front().windowKey.window;
    const TimeRange asked = request_.filter.windows;
    if (!pipeline_.window.gap && (covered.from < asked.from || covered.to > asked.to))
      note("The totals are of whole windows, which reach beyond the period: " + span(covered) +
           '.');
  }

  void writeCharts() {
    const auto size = [this](const Totals& totals) {
      return pipeline_.hasAmounts() ? totals.sum.approximate() : static_cast<double>(totals.count);
    };
    const TimeRange all{found_.bars.front().windowKey.window.from,
                        found_.bars.back().windowKey.window.to};
    const Window first = found_.bars.front().windowKey.window;
    for (const ComparedRow& total : found_.totals) {
      const std::string by =
          fmt::format(" by {}{}", first.to - first.from > std::chrono::hours(1) ? "day" : "hour",
                      total.unit.empty() ? "" : ", in " + total.unit);
      ReportChart now{(pipeline_.hasAmounts() ? "Amount now" : "Events now") + by,
                      "now",
                      all,
                      {},
                      request_.zone};
      ReportChart changes{"Change" + by, "change", all, {}, request_.zone};
      bool anyChange = false;
      for (const ComparedRow& bar : found_.bars) {
        if (bar.unit != total.unit) continue;
        now.bars.push_back({bar.windowKey.window, size(bar.now), value(bar.now, bar.unit)});
        changes.bars.push_back(
            {bar.windowKey.window, size(bar.now - bar.then), change(bar.now - bar.then, bar.unit)});
        anyChange |= changes.bars.back().value != 0;
      }
      out_ << drawReportChart(now) << (anyChange ? drawReportChart(changes) : "");
    }
  }

  void writeCauses() {
    out_ << "<h2>What changed, and why</h2>\n";
    if (found_.causes.empty()) {
      out_ << "<p>Nothing has changed.</p>\n";
      return;
    }
    beginTable({"No.", "Cause", "Published", "Decided by", "Why", "Events", "Amount"}, 5);
    UnitTotals all;
    for (int number = 0; const ChangeCause& cause : found_.causes) {
      all += cause.change;
      out_ << "<tr>" << cell("time", std::to_string(++number))
           << cell("", asHtml(describeCause(cause)))
           << cell("time", asHtml(minute(alignDown(cause.published.to - Duration(1),
                                                   std::chrono::minutes(1)))))
           << cell("text", author(cause))
           << cell("text", cause.decision ? lines(cause.decision->why) : "")
           << figure(describeCountChange(cause.change.count)) << sums(cause.change, true)
           << "</tr>\n";
    }
    out_ << R"(<tr class="total"><td></td><td colspan="4">All changes</td>)"
         << figure(describeCountChange(all.count)) << sums(all, true) << "</tr>\n";
    endTable();
  }

  [[nodiscard]] std::string author(const ChangeCause& cause) const {
    if (cause.kind != CauseKind::Decision) return "Automatic";
    const AuditRecord& decision = *cause.decision;
    return fmt::format(R"({}<br><span class="note">decision {}{}</span>)",
                       asHtml(describeDeciders(decision)), decision.id,
                       decision.undoneBy ? fmt::format(", undone by {}", *decision.undoneBy) : "");
  }

  void writePending() {
    out_ << "<h2>Still pending</h2>\n";
    if (found_.pending.empty()) {
      out_ << "<p>No event of this period is waiting for a decision.</p>\n";
    } else {
      out_ << "<p>These events were held back, and are in none of the totals above.</p>\n";
      beginTable({"Held because", "Events", "Amount"}, 1);
      for (const EntryGroup& group : found_.pending) {
        out_ << "<tr>" << cell("text", asHtml(group.description))
             << figure(describeCount(group.totals.count)) << sums(group.totals, false) << "</tr>\n";
      }
      endTable();
    }
    if (found_.undated > 0) {
      out_ << "<p>" << countOf(found_.undated, "held record has", "held records have")
           << " no readable time, and may belong to this period too.</p>\n";
    }
  }

  void writeRows() {
    if (found_.rows.size() <= found_.totals.size()) return;
    const std::vector<std::string> keys =
        RollUps{found_.keyFields}.describedBy(pipeline_).fields.keys;
    out_ << "<h2>By day" << (keys.empty() ? "" : " and " + asHtml(inWords(keys))) << "</h2>\n";
    std::vector<const ComparedRow*> rows;
    for (const ComparedRow& row : found_.rows) {
      if (found_.rows.size() <= kMostRows || (row.then != row.now && rows.size() < kMostRows))
        rows.push_back(&row);
    }
    if (rows.size() < found_.rows.size()) {
      note(
          fmt::format("There are {} rows. Here are {}, all of which have changed. A report by "
                      "fewer keys has fewer.",
                      describeCount(std::ssize(found_.rows)), describeCount(std::ssize(rows))));
    }
    beginTable({"Day", absl::StrJoin(keys, " / "), then_, "Change", "Now"}, 2);
    for (const ComparedRow* row : rows) {
      out_ << "<tr>" << cell("time", asHtml(span(row->windowKey.window)))
           << cell("text",
                   keys.empty() ? "" : asHtml(absl::StrJoin(keyParts(row->windowKey.key), " / ")))
           << figure(value(row->then, row->unit)) << figure(change(row->now - row->then, row->unit))
           << figure(value(row->now, row->unit)) << "</tr>\n";
    }
    endTable();
  }

  void writeEventIds() {
    bool isFirst = true;
    for (int number = 0; const ChangeCause& cause : found_.causes) {
      ++number;
      if (cause.eventIds.empty()) continue;
      if (std::exchange(isFirst, false)) out_ << "<h2>The events behind each change</h2>\n";
      out_ << "<h3>" << number << ". " << asHtml(describeCause(cause)) << R"(</h3><p class="ids">)";
      for (const char* before = ""; const std::string& id : cause.eventIds)
        out_ << std::exchange(before, ", ") << "<span>" << asHtml(id) << "</span>";
      out_ << "</p>\n";
      if (cause.hasMoreIds)
        note(fmt::format("These are the first {}. The console can export them all.",
                         describeCount(std::ssize(cause.eventIds))));
    }
  }

  std::ostream& out_;
  const Pipeline& pipeline_;
  const CompareRequest& request_;
  const Comparison& found_;
  std::string then_;
};

}  // namespace

CompareRequest reportRequest(const ResultFilter& filter, const TimeZone& zone,
                             std::optional<std::vector<std::size_t>> groupBy) {
  return {filter, Period::Day, std::move(groupBy), zone, kMostEventIds};
}

void writeReportPage(std::ostream& out, const Pipeline& pipeline, const CompareRequest& request,
                     const Comparison& comparison, Time madeAt) {
  ReportPage(out, pipeline, request, comparison).write(madeAt);
  finishOutput(out);
}

}  // namespace tidemark

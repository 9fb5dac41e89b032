#include "engine/output/columns.h"

#include <fmt/core.h>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/health/alert_wording.h"

namespace tidemark {
namespace {

// A table has no room for an entry's whole sentence, and the other columns say most of it.
std::string briefDetail(const Entry& entry) {
  if (!entry.cause.empty()) return entry.cause;
  if (entry.reason == Reason::Conflict) return "another key or amount";
  const Duration late =
      entry.eventTime && entry.arrivedAt ? *entry.arrivedAt - *entry.eventTime : Duration();
  if (late == Duration()) return entry.detail;
  return late > Duration() ? describeDuration(late) + " late" : describeDuration(-late) + " ahead";
}

std::string describeCutoff(const EntryGroup& group) {
  if (!group.untilCutoff) return {};
  return *group.untilCutoff > Duration() ? "in " + describeDuration(*group.untilCutoff) : "passed";
}

}  // namespace

void Columns::text(std::string_view heading, std::string_view value) {
  writer_.put(heading, ValueKind::Text, value);
}

void Columns::prose(std::string_view heading, std::string_view value) {
  writer_.put(heading, ValueKind::Prose, value);
}

void Columns::figure(std::string_view heading, std::string_view value) {
  writer_.put(heading, ValueKind::Literal, value);
}

void Columns::count(std::string_view heading, std::int64_t value) {
  figure(heading, describeCount(value));
}

void Columns::amount(std::string_view heading, std::optional<Decimal> value, std::string_view key) {
  if (pipeline_.hasAmounts()) figure(heading, value ? units_.describe(*value, key) : "");
}

void Columns::measures(const Totals& totals, bool withDistinct) {
  for (std::size_t at = 0; const Measure& measure : pipeline_.measures) {
    const std::string shown = describeMeasure(measure, totals.measure(at++));
    figure(measure.name,
           measure.function == Aggregate::CountDistinct && !withDistinct ? "" : shown);
  }
}

void Columns::put(const RollUp& row) {
  windowKey(row.windowKey);
  count("Count", row.totals.count);
  if (pipeline_.hasDistinct())
    figure("Distinct", row.hasDistinctCounts ? describeCount(row.totals.distinct) : "");
  amount("Sum", row.totals.sum, row.windowKey.key);
  measures(row.totals, row.hasDistinctCounts);
  text("State", nameOf(row.state));
  count("Pending", row.pending.count);
  amount("Pending sum", row.pending.sum, row.windowKey.key);
}

void Columns::distinct(std::string_view heading, std::int64_t value) {
  if (pipeline_.hasDistinct()) count(heading, value);
}

void Columns::time(std::string_view heading, std::optional<Time> value) {
  text(heading, value ? describeSecond(*value) : "");
}

void Columns::key(const std::optional<Key>& value) {
  if (!pipeline_.fields.keys.empty()) text("Key", value ? describeKey(*value) : "");
}

void Columns::windowKey(const WindowKey& value) {
  text("Window (UTC)", describeRange(value.window));
  key(value.key);
}

void Columns::beforeAndAfter(const Key& key, const Totals& before, const Totals& after) {
  count("Count", before.count);
  count("New count", after.count);
  distinct("Distinct", before.distinct);
  distinct("New distinct", after.distinct);
  amount("Sum", before.sum, key);
  amount("New sum", after.sum, key);
  if (pipeline_.hasAmounts()) figure("Change", units_.describeChange(after.sum - before.sum, key));
  for (std::size_t at = 0; at < pipeline_.measures.size(); ++at) {
    figure(pipeline_.measures[at].name,
           describeMeasureChange(pipeline_.measures[at], before.measure(at), after.measure(at)));
  }
}

void Columns::put(const Revision& revision) {
  windowKey(revision.windowKey);
  count("Rev", revision.number);
  text("Kind", nameOf(revision.kind));
  count("Count", revision.totals.count);
  distinct("Distinct", revision.totals.distinct);
  amount("Sum", revision.totals.sum, revision.windowKey.key);
  measures(revision.totals);
  figure("Change", pipeline_.hasAmounts()
                       ? units_.describeChange(revision.delta.sum, revision.windowKey.key)
                       : describeCountChange(revision.delta.count));
  time("Emitted", revision.emittedAt);
  figure("Audit", revision.decision ? std::to_string(*revision.decision) : "");
}

void Columns::put(const Result& result) {
  windowKey(result.latest.windowKey);
  count("Count", result.latest.totals.count);
  distinct("Distinct", result.latest.totals.distinct);
  amount("Sum", result.latest.totals.sum, result.latest.windowKey.key);
  measures(result.latest.totals);
  text("State", nameOf(result.state));
  count("Rev", result.latest.number);
  text("Kind", nameOf(result.latest.kind));
}

void Columns::put(const Entry& entry) {
  figure("Id", std::to_string(entry.id));
  text("Reason", nameOf(entry.reason));
  text("Status", nameOf(entry.status));
  text("Event id", entry.eventId.value_or(""));
  time("Event time (UTC)", entry.eventTime);
  key(entry.key);
  amount("Amount", entry.amount, entry.key.value_or(""));
  prose("Detail", briefDetail(entry));
}

void Columns::put(const EntryGroup& group) {
  using namespace std::chrono_literals;
  text("Reason", nameOf(group.reason));
  count("Pending", group.totals.count);
  const bool unreadable = group.reason == Reason::Invalid && !group.totals.hasAmount();
  if (pipeline_.hasAmounts()) figure("Amount", unreadable ? "" : group.totals.describeSums());
  count("Windows", group.windows);
  const bool timed = group.firstEvent && group.lastEvent;
  text("Event times (UTC)", timed ? describeRange({alignDown(*group.firstEvent, 1min),
                                                   alignDown(*group.lastEvent, 1min) + 1min})
                                  : "");
  text("Cutoff", describeCutoff(group));
  prose("Cause", group.cause.empty() ? group.description : group.cause);
}

void Columns::put(const Proposal& proposal) {
  text("Id", proposal.id);
  windowKey(proposal.windowKey);
  beforeAndAfter(proposal.windowKey.key, proposal.before, proposal.after);
}

void Columns::put(const ResultChange& change) {
  windowKey(change.windowKey);
  beforeAndAfter(change.windowKey.key, change.before, change.after);
  text("Published", change.open ? "with its next revision" : "");
}

void Columns::put(const AuditRecord& record) {
  figure("Id", std::to_string(record.id));
  time("At (UTC)", record.at);
  text("By", describeDeciders(record));
  text("Action", nameOf(record.action));
  figure("Undone by", record.undoneBy ? std::to_string(*record.undoneBy) : "");
  prose("Why", record.why);
  prose("What changed", describeAudit(record));
}

void Columns::put(const ApprovalRequest& request) {
  figure("Id", std::to_string(request.id));
  time("At (UTC)", request.at);
  text("By", request.by);
  text("Status", nameOf(request.status));
  text("Answered by", request.answeredBy);
  prose("Why", request.why);
  prose("What it asks", request.summary);
}

void Columns::put(const ResultBalance& row) {
  const auto measure = [&](const Totals& totals) {
    return pipeline_.hasAmounts() ? units_.describe(totals.sum, row.windowKey.key)
                                  : describeCount(totals.count);
  };
  windowKey(row.windowKey);
  figure("Batch", measure(row.balance.batch));
  figure("Published", measure(row.balance[Share::Published]));
  std::string causes;
  // Last first, so that what is unexplained is never cut off.
  for (std::size_t share = row.balance.shares.size() - 1; share > 0; --share) {
    const Totals totals = row.balance.shares[share];
    if (totals == Totals()) continue;
    if (!causes.empty()) causes += ", ";
    // Someone else's totals may differ in their sum alone.
    if (totals.count != 0) causes += describeCount(totals.count) + ' ';
    causes += kNames<Share>[share];
    if (pipeline_.hasAmounts())
      causes += fmt::format(" ({})", units_.describe(totals.sum, row.windowKey.key));
  }
  if (row.balance.unreadable > 0)
    causes += fmt::format("{}{} unreadable", causes.empty() ? "" : ", ",
                          describeCount(row.balance.unreadable));
  prose("Difference", causes);
}

void Columns::put(const CountedEvent& event) {
  text("Event id", event.eventId.value_or(""));
  time("Event time (UTC)", event.eventTime);
  time("Arrived", event.arrivedAt);
  key(event.key);
  amount("Amount", event.amount, event.key);
  text("Counted",
       event.entry ? fmt::format("entry {}", *event.entry) : std::string(nameOf(event.fate)));
  prose("Origin", event.origin);
}

void Columns::put(const ValueGroup& group) {
  prose("Value", group.value.value_or(group.condition.empty() ? "(unreadable)" : "(none)"));
  count("Count", group.totals.count);
  if (pipeline_.hasAmounts()) figure("Amount", group.totals.describeSums());
  figure("Share", describeRatio(group.share));
  figure("Among counted", group.usualShare ? describeRatio(*group.usualShare) : "");
}

void Columns::put(const ComparedRow& row) {
  windowKey(row.windowKey);
  beforeAndAfter(row.windowKey.key, row.then, row.now);
}

void Columns::put(const Alert& alert) {
  figure("Id", std::to_string(alert.id));
  text("Alert", nameOf(alert.kind));
  time("Fired (UTC)", alert.fired.on(alert.kind));
  text("Cleared", alert.cleared ? describeSecond(alert.cleared->on(alert.kind)) : "still firing");
  text("Silenced until", alert.silencedUntil ? describeSecond(*alert.silencedUntil) : "");
  prose("What", alertTitle(alert) + ". " + alertDetail(alert));
}

}  // namespace tidemark

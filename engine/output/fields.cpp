#include "engine/output/fields.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <functional>

#include "engine/base/text.h"
#include "engine/health/alert_wording.h"

namespace tidemark {
namespace {

// EUR=10.00 USD=5.00
std::string spellSums(const UnitTotals& totals) {
  std::string text;
  for (const auto& [unit, sum] : totals.byUnit())
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", unit, sum.toString());
  return text;
}

// std::optional::transform, which is C++23.
template <class Value, class Change>
auto mapped(const std::optional<Value>& value, const Change& change) {
  return value ? std::optional(std::invoke(change, *value)) : std::nullopt;
}

}  // namespace

void Fields::cell(std::string_view name, ValueKind kind, const std::optional<std::string>& value) {
  writer_.put(name, value ? kind : ValueKind::Null, value.value_or(""));
}

void Fields::text(std::string_view name, std::optional<std::string_view> value) {
  writer_.put(name, value ? ValueKind::Text : ValueKind::Null, value.value_or(""));
}

void Fields::textOrNull(std::string_view name, std::string_view value) {
  text(name, value.empty() ? std::nullopt : std::optional(value));
}

void Fields::number(std::string_view name, std::optional<std::int64_t> value) {
  cell(name, ValueKind::Literal, mapped(value, [](std::int64_t n) { return std::to_string(n); }));
}

void Fields::flag(std::string_view name, bool value) {
  writer_.put(name, ValueKind::Literal, value ? "true" : "false");
}

void Fields::ratio(std::string_view name, std::optional<double> value) {
  cell(name, ValueKind::Literal,
       mapped(value, [](double share) { return fmt::format("{}", share); }));
}

void Fields::time(std::string_view name, std::optional<Time> value) {
  cell(name, ValueKind::Text, mapped(value, formatIso));
}

void Fields::millis(std::string_view name, std::optional<Duration> value) {
  number(name, mapped(value, [](Duration length) { return length.count(); }));
}

void Fields::amount(std::string_view name, std::optional<Decimal> value) {
  if (pipeline_.hasAmounts()) cell(name, ValueKind::Exact, mapped(value, &Decimal::toString));
}

void Fields::totals(std::string_view name, const Totals& value) {
  object(name, [&] {
    number("count", value.count);
    amount("sum", value.sum);
  });
}

void Fields::put(const UnitTotals& totals) {
  number("count", totals.count);
  amount("sum", totals.sum());
  if (!units_.field() || !pipeline_.hasAmounts()) return;
  // CSV has one cell for all of them, as its columns cannot depend on the rows.
  if (!writer_.nests()) return text("sums", totals.byUnit().empty() ? "" : spellSums(totals));
  object("sums", [&] {
    for (const auto& [unit, sum] : totals.byUnit()) amount(unit, sum);
  });
}

void Fields::measures(const Totals& value, bool withDistinct) {
  if (pipeline_.measures.empty()) return;
  writer_.open("measures", Nest::Measures);
  for (std::size_t at = 0; const Measure& measure : pipeline_.measures) {
    std::optional<std::string> shown = measureText(measure, value.measure(at++));
    if (measure.function == Aggregate::CountDistinct && !withDistinct) shown.reset();
    cell(measure.name, isCount(measure.function) ? ValueKind::Literal : ValueKind::Exact, shown);
  }
  writer_.close();
}

void Fields::put(const RollUp& row) {
  windowKey(row.windowKey);
  number("count", row.totals.count);
  amount("sum", row.totals.sum);
  if (pipeline_.hasDistinct())
    number("distinct", row.hasDistinctCounts ? std::optional(row.totals.distinct) : std::nullopt);
  measures(row.totals, row.hasDistinctCounts);
  text("state", nameOf(row.state));
  totals("pending", row.pending);
}

void Fields::distinct(std::string_view name, std::int64_t value) {
  if (pipeline_.hasDistinct()) number(name, value);
}

void Fields::windowTotals(std::string_view name, const Totals& value) {
  object(name, [&] {
    number("count", value.count);
    amount("sum", value.sum);
    distinct("distinct", value.distinct);
    measures(value);
  });
}

void Fields::key(const std::optional<Key>& value) {
  const std::vector<std::string>& names = pipeline_.fields.keys;
  const std::vector<std::string> parts = keyParts(value.value_or(""));
  writer_.open("key", Nest::KeyObject);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const bool known = index < parts.size();
    text(names[index], known ? std::optional<std::string_view>(parts[index]) : std::nullopt);
  }
  writer_.close();
}

void Fields::window(std::optional<Window> value) {
  time("window_start", mapped(value, &Window::from));
  time("window_end", mapped(value, &Window::to));
}

void Fields::windowKey(const std::optional<WindowKey>& value) {
  window(mapped(value, &WindowKey::window));
  key(mapped(value, &WindowKey::key));
}

void Fields::payload(const std::string& name, std::optional<std::string_view> bytes,
                     const std::optional<std::string>& received) {
  text(name, bytes);
  if (!bytes || (!received && isUtf8(*bytes))) {
    writer_.put(name + "_base64", ValueKind::Absent, {});
  } else {
    // Exact, as base 64 may begin with a "+" that must stay as it is.
    writer_.put(name + "_base64", ValueKind::Exact,
                absl::Base64Escape(received.value_or(std::string(*bytes))));
  }
}

void Fields::decision(std::optional<AuditId> id) {
  writer_.put("decision", id ? ValueKind::Literal : ValueKind::Absent,
              std::to_string(id.value_or(0)));
}

void Fields::put(const FateCounts& fates) {
  number("read", fates.read());
  number("on_time", fates.onTime);
  number("late", fates.late);
  number("duplicate", fates.duplicate);
  number("heartbeat", fates.heartbeat);
  number("quarantined", fates.quarantined);
  number("filtered", fates.filtered);
}

void Fields::put(const Revision& revision) {
  text("metric", revision.metric);
  windowKey(revision.windowKey);
  number("revision", revision.number);
  text("kind", nameOf(revision.kind));
  flag("is_final", isFinal(revision.kind));
  number("count", revision.totals.count);
  amount("sum", revision.totals.sum);
  distinct("distinct", revision.totals.distinct);
  measures(revision.totals);
  number("count_delta", revision.delta.count);
  amount("sum_delta", revision.delta.sum);
  distinct("distinct_delta", revision.delta.distinct);
  time("emitted_at", revision.emittedAt);
  decision(revision.decision);
}

void Fields::put(const Result& result) {
  put(result.latest);
  text("state", nameOf(result.state));
}

void Fields::put(const Entry& entry) {
  number("id", entry.id);
  text("reason", nameOf(entry.reason));
  text("status", nameOf(entry.status));
  textOrNull("cause", entry.cause);
  text("detail", entry.detail);
  text("event_id", entry.eventId);
  time("event_time", entry.eventTime);
  time("arrived_at", entry.arrivedAt);
  window(entry.window);
  key(entry.key);
  amount("amount", entry.amount);
  text("partition", entry.partition);
  text("origin", entry.origin);
  payload("payload", entry.payload, entry.received);
  payload("amended_payload", entry.amendedPayload);
  decision(entry.decision);
}

void Fields::put(const EntryGroup& group) {
  text("reason", nameOf(group.reason));
  textOrNull("cause", group.cause);
  text("description", group.description);
  put(group.totals);
  number("windows", group.windows);
  time("first_event_time", group.firstEvent);
  time("last_event_time", group.lastEvent);
  time("first_arrived_at", group.firstSeen);
  millis("until_cutoff_ms", group.untilCutoff);
  time("applies_at", group.appliesAt);
}

void Fields::put(const Proposal& proposal) {
  text("id", proposal.id);
  windowKey(proposal.windowKey);
  windowTotals("before", proposal.before);
  windowTotals("after", proposal.after);
}

void Fields::put(const ResultChange& change) {
  windowKey(change.windowKey);
  windowTotals("before", change.before);
  windowTotals("after", change.after);
  flag("window_open", change.open);
}

void Fields::put(const Effect& effect) {
  object("applied", [&] { put(effect.applied); });
  object("rejected", [&] { put(effect.rejected); });
  object("duplicates", [&] { put(effect.duplicates); });
  object("reopened", [&] { put(effect.reopened); });
  number("held", effect.heldCount());
  number("skipped", effect.skippedCount());
  number("repairs", effect.repairs);
  number("revisions", effect.revisions);
}

void Fields::putExclusion(const Effect& effect) {
  object("excluded", [&] { put(effect.excluded); });
  object("restored", [&] { put(effect.restored); });
}

void Fields::put(const AuditRecord& record) {
  number("id", record.id);
  time("at", record.at);
  time("clock", record.clock);
  text("by", record.by);
  text("action", nameOf(record.action));
  text("why", record.why);
  text("summary", describeAudit(record));
  text("entries", record.entries);
  put(record.effect);
  number("undone_by", record.undoneBy);
  putExclusion(record.effect);
  text("approved_by", record.approvedBy);
}

void Fields::put(const ApprovalRequest& request) {
  number("id", request.id);
  time("at", request.at);
  text("by", request.by);
  text("why", request.why);
  text("summary", request.summary);
  text("status", nameOf(request.status));
  number("answer", request.answer);
  textOrNull("answered_by", request.answeredBy);
  textOrNull("answer_why", request.answerWhy);
}

void Fields::put(const TracedCopy& copy) {
  number("record", copy.record);
  text("origin", copy.origin);
  text("fate", nameOf(copy.fate));
  number("entry", mapped(copy.entry, &Entry::id));
  text("reason", mapped(mapped(copy.entry, &Entry::reason), nameOf<Reason>));
  text("status", mapped(mapped(copy.entry, &Entry::status), nameOf<EntryStatus>));
  time("event_time", copy.eventTime);
  time("arrived_at", copy.arrivedAt);
  windowKey(copy.windowKey);
  amount("amount", copy.amount);
  number("revision", mapped(copy.revision, &Revision::number));
  text("revision_kind", mapped(mapped(copy.revision, &Revision::kind), nameOf<RevisionKind>));
  text("detail", copy.story);
  payload("payload", copy.payload, copy.received);
  decision(mapped(copy.decision, &AuditRecord::id));
}

void Fields::put(const ResultBalance& row) {
  windowKey(row.windowKey);
  totals("batch", row.balance.batch);
  for (std::size_t share = 0; share < row.balance.shares.size(); ++share) {
    if (static_cast<Share>(share) != Share::Excluded)
      totals(kNames<Share>[share], row.balance.shares[share]);
  }
  number("unreadable", row.balance.unreadable);
  totals("excluded", row.balance[Share::Excluded]);
}

void Fields::put(const CountedEvent& event) {
  text("event_id", event.eventId);
  time("event_time", event.eventTime);
  time("arrived_at", event.arrivedAt);
  key(event.key);
  amount("amount", event.amount);
  text("fate", nameOf(event.fate));
  number("record", event.record);
  number("entry", event.entry);
  number("excluded_by", event.excludedBy);
  text("origin", event.origin);
  payload("payload", event.payload, event.received);
}

void Fields::put(const ValueGroup& group) {
  text("value", group.value);
  put(group.totals);
  ratio("share", group.share);
  ratio("counted_share", group.usualShare);
  textOrNull("where", group.condition);
}

void Fields::put(const ComparedRow& row) {
  windowKey(row.windowKey);
  totals("then", row.then);
  totals("now", row.now);
  totals("change", row.now - row.then);
}

void Fields::put(const Diagnosis& problem) {
  text("condition", nameOf(problem.condition));
  text("severity", nameOf(problem.severity));
  time("since", problem.onset ? std::optional(problem.onset->since) : std::nullopt);
  text("headline", problem.headline);
  text("detail", problem.detail);
}

void Fields::put(const Alert& alert) {
  constexpr std::array kUnits{"ms", "ratio", "bytes", "count"};
  const AlertUnit unit = unitOf(alert.kind);
  const auto value = [&](std::string_view name, std::int64_t whole) {
    if (unit != AlertUnit::PartsPerMillion) return number(name, whole);
    ratio(name, static_cast<double>(whole) / kPartsPerMillion);
  };
  number("id", alert.id);
  text("alert", nameOf(alert.kind));
  text("state", alert.firing() ? "firing" : "cleared");
  time("fired_at", alert.fired.wall);
  time("fired_clock", alert.fired.clock);
  time("cleared_at", mapped(alert.cleared, &Moment::wall));
  time("cleared_clock", alert.cleared ? alert.cleared->clock : std::nullopt);
  value("limit", alert.limit);
  value("worst", alert.worst);
  text("unit", kUnits.at(static_cast<std::size_t>(unit)));
  text("summary", alertTitle(alert));
  text("detail", alertDetail(alert));
  time("silenced_until", alert.silencedUntil);
}

}  // namespace tidemark

#include "tests/support/engine/notation.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

namespace tidemark::test {
namespace {

constexpr std::string_view kUsualDay = "2026-03-02T";

}  // namespace

Moment::Moment(const char* text)
    : time(parseIso(text[2] == ':' ? std::string(kUsualDay) + text : text).value()) {}

std::string payloadOf(const Event& event, std::optional<Moment> arrival) {
  if (event.kind == Event::Kind::Garbage) return "garbage";
  std::string text = fmt::format(R"({{"event_time":"{}")", formatIso(event.happened.time));
  if (arrival) text += fmt::format(R"(,"arrival_time":"{}")", formatIso(arrival->time));
  if (!event.partition.empty()) text += fmt::format(R"(,"partition":"{}")", event.partition);
  if (event.kind == Event::Kind::View) return text + R"(,"type":"view"})";
  if (event.kind == Event::Kind::Heartbeat) return text + R"(,"heartbeat":true})";
  return text + fmt::format(R"(,"event_id":"{}","shop":"{}","amount":{},"user":"{}"}})", event.id,
                            event.key, event.amount, event.user);
}

Decimal whole(int amount) {
  return Decimal::fromBillionths(Int128{amount} * 1'000'000'000);
}

std::string spell(std::optional<Time> time) {
  if (!time) return "none";
  std::string text = formatIso(*time);
  for (const std::string_view nothing : {"Z", ".000", ":00"}) {
    if (text.ends_with(nothing)) text.resize(text.size() - nothing.size());
  }
  return text.starts_with(kUsualDay) ? text.substr(kUsualDay.size()) : text;
}

std::string spell(const WindowKey& windowKey) {
  return fmt::format("{}-{} {}", spell(windowKey.window.from), spell(windowKey.window.to),
                     describeKey(windowKey.key));
}

std::string spell(const Totals& totals) {
  std::string text = fmt::format("{} for {}", totals.count, totals.sum.toString());
  if (totals.distinct != 0) text += fmt::format(" by {}", totals.distinct);
  Lines measures;
  for (const Accumulator& state : totals.measures) {
    measures.push_back(state.count == 0          ? "-"
                       : isCount(state.function) ? std::to_string(state.count)
                                                 : state.result().value().toString());
  }
  while (!measures.empty() && measures.back() == "-") measures.pop_back();
  return measures.empty() ? text : fmt::format("{} [{}]", text, absl::StrJoin(measures, " "));
}

std::string spell(const UnitTotals& totals) {
  Lines sums;
  for (const auto& [unit, sum] : totals.sums()) sums.push_back(withUnit(sum.toString(), unit));
  return fmt::format("{} for {}", totals.count, absl::StrJoin(sums, " and "));
}

std::string spell(const Revision& revision) {
  return fmt::format("{} #{} {} {} at {}", spell(revision.windowKey), revision.number,
                     nameOf(revision.kind), spell(revision.totals), spell(revision.emittedAt));
}

std::string spell(const ResultChange& change) {
  return fmt::format("{} {} -> {}", spell(change.windowKey), spell(change.before),
                     spell(change.after));
}

Lines spell(const std::vector<ResultChange>& changes) {
  Lines lines;
  for (const ResultChange& change : changes) lines.push_back(spell(change));
  return lines;
}

}  // namespace tidemark::test

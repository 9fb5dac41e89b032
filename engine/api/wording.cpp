#include "engine/api/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "engine/base/text.h"

namespace tidemark {

std::string describeSecond(Time time) {
  return describeTime(alignDown(time, std::chrono::seconds(1)));
}

std::string describeRange(TimeRange range) {
  using namespace std::chrono_literals;
  const auto onMultiplesOf = [&](Duration step) {
    return alignDown(range.from, step) == range.from && alignDown(range.to, step) == range.to;
  };
  const auto spelled = [&](Time time) {
    std::string text = formatIso(time);
    text[text.find('T')] = ' ';
    std::string_view unneeded = onMultiplesOf(1s) ? ".000Z" : "Z";
    if (onMultiplesOf(1min)) unneeded = ":00.000Z";
    return text.substr(0, text.size() - unneeded.size());
  };
  const std::string end = spelled(range.to);
  if (range.to - range.from >= 24h) return spelled(range.from) + " – " + end;
  return spelled(range.from) + "–" + end.substr(end.find(' ') + 1);
}

std::string describeLateness(const Histogram& lateness) {
  if (lateness.empty()) return {};
  return fmt::format("p50 {}, p95 {}, p99 {}", describeDuration(lateness.percentile(50)),
                     describeDuration(lateness.percentile(95)),
                     describeDuration(lateness.percentile(99)));
}

std::string describeEntries(const UnitTotals& totals, const Pipeline& pipeline) {
  std::string text = countOf(totals.count, "entry", "entries");
  if (pipeline.hasAmounts()) text += fmt::format(" ({})", totals.describeSums());
  return text;
}

std::string describeWindows(const WindowSettings& window) {
  if (window.gap) return fmt::format("sessions, {} gap", describeDuration(*window.gap));
  const std::string size = describeDuration(window.size);
  return window.slide ? fmt::format("{}, every {}", size, describeDuration(*window.slide)) : size;
}

std::string describeExpired(std::string_view before) {
  return fmt::format("Windows before {} are left out, as their raw records have expired.", before);
}

std::string describeMinute(Time time, const Status& status, const TimeZone& zone) {
  const std::optional<Time> clock = status.health.clock;
  const bool sameDay = clock && zone.format("%F", time) == zone.format("%F", *clock);
  return zone.format(sameDay ? "%H:%M %Z" : "%F %H:%M %Z", time);
}

std::string describePending(const Status& status) {
  constexpr std::array<std::string_view, kNames<Reason>.size()> kPhrases{
      "too late", "past the cutoff", "invalid", "from the future", "conflicting", "expired"};
  std::vector<std::string> parts;
  for (std::size_t reason = 0; reason < kPhrases.size(); ++reason) {
    const std::int64_t count = pendingFor(status, static_cast<Reason>(reason)).count;
    if (count > 0) parts.push_back(fmt::format("{} {}", describeCount(count), kPhrases[reason]));
  }
  if (parts.empty()) return "Nothing is waiting for review.";
  return fmt::format("Waiting for review: {}.", inWords(parts));
}

std::string asSentence(std::string_view message) {
  constexpr std::size_t kLongest = 400;
  const std::string text = printable(trimmed(message), kLongest);
  return text.empty() || text.ends_with('.') || text.ends_with('?') ? text : text + '.';
}

UnitTotals pendingFor(const Status& status, Reason reason) {
  UnitTotals totals;
  for (const EntryGroup& group : status.pendingGroups) {
    if (group.reason == reason) totals += group.totals;
  }
  return totals;
}

void writeFacts(std::ostream& out, const std::vector<Fact>& facts) {
  std::size_t width = 0;
  for (const Fact& fact : facts) width = std::max(width, fact.label.size());
  for (const Fact& fact : facts) {
    if (fact.value.empty()) continue;
    out << fmt::format("{:<{}}  {}\n", fact.label, width, printable(fact.value));
  }
}

std::vector<Fact> factsOf(const FateCounts& fates) {
  const std::string read = describeCount(fates.read());
  const auto share = [&](std::int64_t count) {
    return fmt::format("{:>{}}  {:>6}", describeCount(count), read.size(),
                       describeRatio(ratioOf(count, fates.read())));
  };
  return {{"Records read", read},
          {"  on time", share(fates.onTime)},
          {"  late, counted", share(fates.late)},
          {"  duplicate", share(fates.duplicate)},
          {"  heartbeat", fates.heartbeat > 0 ? share(fates.heartbeat) : ""},
          {"  filtered", fates.filtered > 0 ? share(fates.filtered) : ""},
          {"  quarantined", share(fates.quarantined)}};
}

std::string describeTraceLimit(const Pipeline& pipeline) {
  if (!pipeline.onFlink()) return {};
  return "On Flink the store has only the quarantined records, so it may well have been counted. "
         "To "
         "see, save its stretch of the topic with `tidemark record`, and replay that locally.";
}

}  // namespace tidemark

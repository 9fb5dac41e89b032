#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "engine/api/status.h"

// Phrases that several reports share. Times are UTC.

namespace tidemark {

// Past this share of the records, quarantine points at a setting and not at a few stragglers.
inline constexpr double kTroublingShare = 0.2;

inline constexpr const char* kRepeatsEvents =
    "Windows overlap, so these sums hold each event once for each of its windows.";

[[nodiscard]] std::string describeSecond(Time time);       // 2026-03-02 10:00:00
[[nodiscard]] std::string describeRange(TimeRange range);  // 2026-03-02 10:00–10:05
// p50 1.2 s, p95 28 s, p99 47 min
[[nodiscard]] std::string describeLateness(const Histogram& lateness);
// "3 entries (55.20)", or with no amounts "3 entries"
[[nodiscard]] std::string describeEntries(const UnitTotals& totals, const Pipeline& pipeline);
// "5 min", "1 h, every 5 min" or "sessions, 30 min gap": short enough to follow "Window".
[[nodiscard]] std::string describeWindows(const WindowSettings& window);
// That a reconciliation leaves out the windows before a time.
[[nodiscard]] std::string describeExpired(std::string_view before);

// "02:13 UTC", with its date only if that is not the clock's.
[[nodiscard]] std::string describeMinute(Time time, const Status& status, const TimeZone& zone);
// "Waiting for review: 3 too late and 1 invalid."
[[nodiscard]] std::string describePending(const Status& status);
// Someone else's message as a sentence: printable, and with its full stop.
[[nodiscard]] std::string asSentence(std::string_view message);

[[nodiscard]] UnitTotals pendingFor(const Status& status, Reason reason);

// A line of a report. It is left out if its value is empty.
struct Fact {
  std::string label;
  std::string value;
};
void writeFacts(std::ostream& out, const std::vector<Fact>& facts);
// Records by fate, with their shares.
[[nodiscard]] std::vector<Fact> factsOf(const FateCounts& fates);

// Why `trace` may find nothing of an event that was counted. Empty if there is no such reason.
[[nodiscard]] std::string describeTraceLimit(const Pipeline& pipeline);

}  // namespace tidemark

#include "engine/output/quarantine_advice.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/api/wording.h"
#include "engine/base/text.h"

namespace tidemark {
namespace {

// A reason with less than this share of the entries is not what went wrong.
constexpr double kShareWorthAdvice = 0.1;
constexpr std::size_t kMostCauses = 1000;

// A value that someone would write in a pipeline file.
Duration roundedUp(Duration wanted) {
  using namespace std::chrono_literals;
  Duration step = 1s;
  for (const Duration unit : std::array<Duration, 5>{10s, 1min, 10min, 1h, 24h}) {
    if (wanted > 2 * unit) step = unit;
  }
  return (wanted / step + 1) * step;
}

std::string settingBehind(std::string_view cause, const Pipeline& pipeline) {
  const FieldSettings& fields = pipeline.fields;
  const auto named = [&](const std::string& field) {
    return cause.find('"' + field + '"') != std::string_view::npos;
  };
  if (named(fields.eventTime)) {
    return "Name the field with fields.event_time, or say how it is written with "
           "fields.time_format";
  }
  if (named(fields.amount)) {
    return "Name the field with fields.amount (\"\" only counts), or its decimal mark with "
           "fields.decimal";
  }
  if (std::ranges::any_of(fields.keys, named)) return "List the key fields in fields.keys";
  if (std::ranges::any_of(fields.id, named)) {
    return "Name the field with fields.id (\"\" if records have none)";
  }
  if (cause.find("version") != std::string_view::npos) {
    return "Add the version to fields.schema_versions";
  }
  return "Check that the input is JSON Lines or CSV, and the names under [fields]";
}

std::string onLateness(const Status& status) {
  const Pipeline& pipeline = status.pipeline;
  const Duration needed = status.health.activity.lateness.percentile(99);
  const Duration allowed = roundedUp(std::max(needed, 2 * pipeline.lateness.allowed));
  std::string text = fmt::format(
      "Windows take late events for {}, and 99% of events arrive within {}. In a new store, try "
      "--set lateness.allowed={}",
      describeDuration(pipeline.lateness.allowed), describeDuration(needed),
      formatDuration(allowed));
  if (allowed > pipeline.lateness.cutoff) {
    text += fmt::format(" --set lateness.cutoff={}", formatDuration(allowed));
  }
  if (pipeline.source.sortByEventTime) return text + ".";
  return text +
         ". If the file has no arrival times and no useful order, try --set "
         "source.order=event_time instead.";
}

}  // namespace

bool QuarantineAdvisor::isNeeded(const FateCounts& run) {
  return ratioOf(run.quarantined, run.read()) > kTroublingShare;
}

void QuarantineAdvisor::add(const Entry& entry) {
  ++counts_[static_cast<std::size_t>(entry.reason)];
  if (entry.reason == Reason::Invalid &&
      (causes_.size() < kMostCauses || causes_.contains(entry.cause))) {
    ++causes_[entry.cause];
  }
  if (entry.reason == Reason::Future && entry.eventTime && entry.arrivedAt) {
    ahead_.add(*entry.eventTime - *entry.arrivedAt);
  }
}

std::int64_t QuarantineAdvisor::entriesFor(Reason reason) const {
  return counts_[static_cast<std::size_t>(reason)];
}

std::string QuarantineAdvisor::onInvalid(const Pipeline& pipeline) const {
  if (causes_.empty()) return {};
  const auto& [cause, count] =
      *std::ranges::max_element(causes_, {}, [](const auto& each) { return each.second; });
  return fmt::format("In {} of them: {}. {}; `tidemark quarantine retry` then reads them again.",
                     describeCount(count), printable(cause), settingBehind(cause, pipeline));
}

std::string QuarantineAdvisor::onFuture(const Pipeline& pipeline) const {
  const Duration needed = std::max(ahead_.percentile(99), pipeline.watermark.maxFuture);
  return fmt::format(
      "{}If times are local and name no zone, set fields.time_zone; if producers' clocks are "
      "fast, try --set watermark.max_future={}.",
      ahead_.empty() ? ""
                     : fmt::format("They are typically {} ahead of their arrival. ",
                                   describeDuration(ahead_.percentile(50))),
      formatDuration(roundedUp(needed)));
}

std::vector<std::string> QuarantineAdvisor::advise(const Status& status,
                                                   std::int64_t tooLateAfterEnd) const {
  struct Case {
    std::int64_t records;
    std::string_view what;
    std::string advice;
  };
  const std::int64_t late = entriesFor(Reason::TooLate) + entriesFor(Reason::PastCutoff);
  std::vector<Case> cases{
      {late - tooLateAfterEnd, "came too late", onLateness(status)},
      {entriesFor(Reason::Invalid), "could not be read", onInvalid(status.pipeline)},
      {entriesFor(Reason::Future), "came from the future", onFuture(status.pipeline)},
      {entriesFor(Reason::Conflict), "had a known id with another key or amount",
       "The id is probably not unique. In a new store, give fields.id a list of fields that is, "
       "or \"\" for no ids."},
      {entriesFor(Reason::Expired), "came after their window had expired",
       "Try a longer store.retention, or \"off\"."}};
  std::ranges::sort(cases, std::greater(), &Case::records);

  std::int64_t all = 0;
  for (const std::int64_t count : counts_) all += count;
  std::vector<std::string> advice;
  for (const Case& each : cases) {
    if (ratioOf(each.records, all) < kShareWorthAdvice) break;
    advice.push_back(
        fmt::format("{} {}. {}", countOf(each.records, "record"), each.what, each.advice));
  }
  return advice;
}

std::string adviseKeepingOpen(std::int64_t records) {
  return fmt::format(
      "{} too late only because an earlier input ended, which closed its windows. When more "
      "input will follow, run with --keep-open.",
      countOf(records, "record was", "records were"));
}

}  // namespace tidemark

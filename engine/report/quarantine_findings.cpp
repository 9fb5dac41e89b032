#include <fmt/core.h>

#include <algorithm>

#include "engine/model/text.h"
#include "engine/report/findings.h"
#include "engine/report/wording.h"

namespace tidemark {
namespace {

// So much of some events is held for one reason.
struct Flood {
  Reason reason;
  double share;
  std::string events;  // "the events since 10:05 UTC"
  const Histogram& lateness;
  std::optional<std::string> cause;  // none: that of the largest group
};

std::optional<EntryGroup> groupBehind(const Flood& flood, const Status& status) {
  const auto group = std::ranges::find_if(status.pendingGroups, [&](const EntryGroup& each) {
    const bool overdue = flood.reason == Reason::TooLate && each.reason == Reason::PastCutoff;
    return overdue ||
           (each.reason == flood.reason && flood.cause.value_or(each.cause) == each.cause);
  });
  return group == status.pendingGroups.end() ? std::nullopt : std::optional(*group);
}

Diagnosis diagnoseFlood(const Flood& flood, const Status& status) {
  const std::string part = fmt::format("{} of {}", describeRatio(flood.share), flood.events);
  Diagnosis found{.severity = Severity::Bad,
                  .evidence = Evidence::Quarantine,
                  .entries = groupBehind(flood, status)};
  switch (flood.reason) {
    case Reason::Invalid: {
      const EntryGroup group = found.entries.value_or(EntryGroup());
      found.condition = Condition::InvalidInput;
      found.headline = part + " are invalid.";
      found.detail =
          fmt::format("In {}: {}. They stay out of the results until the pipeline can read them.",
                      countOf(group.totals.count, "record"), printable(group.cause));
      break;
    }
    case Reason::Future:
      found.condition = Condition::ClocksAhead;
      found.headline = "Producers' clocks are running ahead.";
      found.detail = fmt::format(
          "{} are dated more than {} after they arrived, and are held back. Check the producers' "
          "clocks, and fields.time_zone.",
          part, describeDuration(status.pipeline.watermark.maxFuture));
      break;
    case Reason::Conflict:
      found.condition = Condition::IdsReused;
      found.headline = part + " reuse another's id.";
      found.detail =
          "They have another key or amount, so they are held back. Check that fields.id is unique.";
      break;
    default:
      found.condition = Condition::TooLate;
      found.severity = Severity::Warning;
      found.headline = part + " came too late to be counted.";
      found.detail = fmt::format(
          "Windows take late events for {}, and lateness is {}. Review them in quarantine, or "
          "allow more lateness.",
          describeDuration(status.pipeline.lateness.allowed), describeLateness(flood.lateness));
  }
  return found;
}

bool dropsAreAlerted(const Status& status) {
  return std::ranges::any_of(status.alerts, [](const Alert& alert) {
    return alert.kind == AlertKind::DropRatio && !alert.recovering;
  });
}

}  // namespace

Finding findRecentlyHeld(const Status& status, const TimeZone& zone,
                         std::initializer_list<Reason> reasons) {
  const RecentInput& recent = status.recent;
  for (const Reason reason : reasons) {
    const auto isIt = [&](const RecentInput::Held& held) {
      return held.reason == reason ||
             (reason == Reason::TooLate && held.reason == Reason::PastCutoff);
    };
    const auto largest = std::ranges::find_if(recent.held, isIt);
    if (largest == recent.held.end()) continue;
    double share = 0;
    for (const RecentInput::Held& held : recent.held) share += isIt(held) ? held.share : 0;
    // A smaller share is named too, if it is most of what the alert on drops is about.
    const bool alerted =
        dropsAreAlerted(status) && share > recent.activity.fates.quarantineRatio() / 2;
    if (share <= kTroublingShare && !alerted) continue;
    const bool all = recent.activity.fates.events() == status.health.activity.fates.events();
    const std::string since = all ? "" : " since " + describeMinute(recent.span.from, status, zone);
    return diagnoseFlood(
        {reason, share, "the events" + since, recent.activity.lateness, largest->cause}, status);
  }
  return {};
}

Finding findMuchPending(const Status& status) {
  const Activity& activity = status.health.activity;
  for (const Reason reason : {Reason::Invalid, Reason::Future, Reason::Conflict, Reason::TooLate}) {
    std::int64_t pending = pendingFor(status, reason).count;
    if (reason == Reason::TooLate) pending += pendingFor(status, Reason::PastCutoff).count;
    const double share = ratioOf(pending, activity.fates.events());
    if (share > kTroublingShare) {
      return diagnoseFlood({reason, share, "the events", activity.lateness}, status);
    }
  }
  return {};
}

}  // namespace tidemark

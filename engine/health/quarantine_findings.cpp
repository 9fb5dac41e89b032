#include <algorithm>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/health/findings.h"

namespace tidemark {

namespace {

// Fewer than this are strays, whatever their share of a thin stream.
constexpr std::int64_t kFewestInAFlood = 3;

double dropLimit(const Pipeline& pipeline) {
  constexpr AlertKind kKind = AlertKind::DropRatio;
  return static_cast<double>(limitOf(kKind, pipeline).value_or(defaultLimit(kKind, pipeline))) /
         kPartsPerMillion;
}

bool dropsAreAlerted(const Status& status) {
  return std::ranges::any_of(status.alerts, [](const Alert& alert) {
    return alert.kind == AlertKind::DropRatio && !alert.recovering;
  });
}

// At the store's mean rate.
double eventsIn(Duration length, const Health& health) {
  const Duration all = health.firstClock ? *health.clock - *health.firstClock : Duration();
  return static_cast<double>(health.activity.fates.events()) *
         (length < all ? ratioOf(length.count(), all.count()) : 1);
}

}  // namespace

// A group that takes a large share of the input.
struct Findings::Flood {
  std::string share;  // "60.0% of the events since 10:05 UTC"
  const Histogram& lateness;
};

void Findings::examineQuarantine() {
  for (const EntryGroup& group : status_.pendingGroups) {
    switch (group.reason) {
      case Reason::Invalid: addInvalid(group); break;
      case Reason::TooLate: addTooLate(group); break;
      default: addOtherGroup(group);
    }
  }
  if (status_.pipeline.recomputeHeld && status_.pipeline.recomputeEvery &&
      pendingFor(status_, Reason::TooLate).count == 0) {
    add(onClock(health_.clock),
        {.condition = Condition::ScheduleHeld,
         .severity = Severity::Warning,
         .headline = "The scheduled recompute is on hold.",
         .detail = "Events that come too late stay out of the results until it is resumed.",
         .evidence = Evidence::Settings,
         .minor = true});
  }
}

std::optional<Findings::Flood> Findings::floodOf(const EntryGroup& group) const {
  const bool invalid = group.reason == Reason::Invalid;
  for (const RecentInput* input : {&status_.recent, &status_.latest}) {
    // Only invalid input is judged by seconds: the other reasons come in bursts that mean nothing.
    if (status_.engine == EngineState::Stopped || (input == &status_.latest && !invalid)) break;
    const auto held = std::ranges::find_if(input->held, [&](const RecentInput::Held& each) {
      return each.reason == group.reason && each.cause == group.cause;
    });
    if (held == input->held.end() || held->entries < kFewestInAFlood) continue;
    // A smaller share counts too, if it is most of what the alert on drops is about.
    const bool alerted =
        dropsAreAlerted(status_) && held->share > input->activity.fates.quarantineRatio() / 2;
    if (held->share <= (invalid || group.reason == Reason::TooLate ? dropLimit(status_.pipeline)
                                                                   : kTroublingShare) &&
        !alerted)
      continue;
    const std::string span = input == &status_.latest ? "in the last seconds" : "in the last 5 min";
    return Flood{fmt::format("{} of the events {}", describeRatio(held->share), span),
                 input->activity.lateness};
  }
  const double share = ratioOf(group.totals.count, health_.activity.fates.events());
  if (share <= kTroublingShare) return std::nullopt;
  return Flood{describeRatio(share) + " of all events", health_.activity.lateness};
}

void Findings::addInvalid(const EntryGroup& group) {
  const std::optional<Flood> flood = floodOf(group);
  const std::string since = group.firstSeen ? ", the first since " + at(*group.firstSeen) : "";
  add(onClock(group.firstSeen),
      {.condition = Condition::InvalidInput,
       .severity = flood ? Severity::Bad : Severity::Warning,
       .headline = fmt::format("Invalid input: {}.", printable(group.cause)),
       .detail = fmt::format("{}{} out of the results{}.",
                             flood ? "That is so in " + flood->share + ". " : "",
                             countOf(group.totals.count, "record is", "records are"), since),
       .evidence = Evidence::Quarantine,
       .entries = group,
       .minor = !flood});
}

void Findings::addTooLate(const EntryGroup& group) {
  const Pipeline& pipeline = status_.pipeline;
  const std::optional<Flood> flood = floodOf(group);
  // A few are normal, and need nobody, as long as the schedule is going to apply them.
  const bool areFew =
      pipeline.schedule() && static_cast<double>(group.totals.count) <=
                                 dropLimit(pipeline) * eventsIn(*pipeline.schedule(), health_);
  if (!flood && areFew) return;
  std::string next = "They wait for a review";
  if (group.appliesAt) next = "The schedule applies them at " + at(*group.appliesAt);
  if (pipeline.recomputeHeld && pipeline.recomputeEvery)
    next = "The scheduled recompute is on hold";
  const std::string late =
      flood ? fmt::format(" Windows take late events for {}, and lateness is {}.",
                          describeDuration(pipeline.lateness.allowed),
                          describeLateness(flood->lateness))
            : "";
  add(onClock(group.firstSeen),
      {.condition = Condition::TooLate,
       .severity = Severity::Warning,
       .headline = (flood ? flood->share : countOf(group.totals.count, "event")) +
                   " came too late to be counted.",
       .detail = fmt::format("Results lack {}. {}.{}", describeEntries(group.totals, pipeline),
                             next, late),
       .evidence = Evidence::Quarantine,
       .entries = group,
       .minor = !flood});
}

void Findings::addOtherGroup(const EntryGroup& group) {
  const std::optional<Flood> flood = floodOf(group);
  const std::string some = flood ? flood->share : countOf(group.totals.count, "event");
  Diagnosis found{.severity = flood ? Severity::Bad : Severity::Warning,
                  .evidence = Evidence::Quarantine,
                  .entries = group,
                  .minor = !flood};
  switch (group.reason) {
    case Reason::Future:
      found.condition = Condition::ClocksAhead;
      found.headline =
          flood ? "Producers' clocks are running ahead." : some + " came from the future.";
      found.detail = fmt::format(
          "Held back for an event time more than {} ahead of the clock: {}. Check the producers' "
          "clocks, and fields.time_zone.",
          describeDuration(status_.pipeline.watermark.maxFuture), some);
      break;
    case Reason::Conflict:
      found.condition = Condition::IdsReused;
      found.headline = some + " reused another's id.";
      found.detail =
          "An event with a known id but another key or amount is held back. Check that fields.id "
          "is unique.";
      break;
    case Reason::Expired:
      found.condition = Condition::Expired;
      found.headline = some + " came after the window had expired.";
      found.detail = "Such events cannot be counted. Reject them, and check store.retention.";
      break;
    default:
      found.condition = Condition::ApprovalsWaiting;
      found.severity = Severity::Warning;
      found.headline = "Changes past the cutoff are waiting for approval.";
      found.detail =
          describeEntries(group.totals, status_.pipeline) + " would change settled results.";
      found.evidence = Evidence::Approvals;
  }
  add(onClock(group.firstSeen), std::move(found));
}

}  // namespace tidemark

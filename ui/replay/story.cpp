#include "ui/replay/story.h"

#include <fmt/core.h>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "ui/core/cell.h"

namespace tidemark::ui {
namespace {

std::string ordersText(std::int64_t count, const std::string& kind = {}) {
  return countOf(std::abs(count), kind.empty() ? "order" : kind + " order");
}

const char* themOrIt(std::int64_t count) {
  return std::abs(count) == 1 ? "it" : "them";
}

std::string tellDecided(const Revision& latest, const AuditRecord& decision) {
  const std::int64_t added = latest.delta.count;
  const std::string by = printable(decision.by);
  if (added < 0) {
    return fmt::format("A decision was undone by {}, so {} left the total again.", by,
                       ordersText(added));
  }
  if (latest.kind == RevisionKind::Approved) {
    return fmt::format(
        "{} arrived after the cutoff, so the total changed only when {} approved {}.",
        ordersText(added), by, themOrIt(added));
  }
  return fmt::format("{} waited in quarantine until {} let {} in.", ordersText(added), by,
                     themOrIt(added));
}

std::string tellLatest(const Revision& latest, const Session& session) {
  const std::int64_t added = latest.delta.count;
  switch (latest.kind) {
    case RevisionKind::Early:
      return fmt::format(
          "The window is still open, so this is an early look at the {} seen so far.",
          ordersText(latest.totals.count));
    case RevisionKind::OnTime:
      return fmt::format("The watermark passed {}, so the window is taken to be complete, with {}.",
                         clockFace(latest.windowKey.window.to, session).toStdString(),
                         ordersText(latest.totals.count));
    case RevisionKind::Correction:
      return fmt::format("{} placed in this window arrived late, so the total was corrected.",
                         ordersText(added));
    case RevisionKind::Final:
      return fmt::format(
          "After waiting {} for late orders the window closed{}. Any later ones wait in "
          "quarantine.",
          describeDuration(session.pipeline().lateness.allowed),
          added == 0 ? "" : ", with " + describeCount(added) + " more");
    case RevisionKind::Retraction: return "This session joined another, which has its orders now.";
    case RevisionKind::Recompute:
    case RevisionKind::Approved: break;
  }
  return fmt::format(
      "{} arrived after the window closed, and waited in quarantine for the scheduled recompute.",
      ordersText(added));
}

std::string tellHeld(const Status& status, Reason reason, const char* because) {
  const UnitTotals held = pendingFor(status, reason);
  if (held.count == 0) {
    return status.health.appliedEntries > 0
               ? ordersText(status.health.appliedEntries) + " left quarantine for the totals."
               : "Nothing is waiting in quarantine.";
  }
  const std::string worth = held.hasAmount() ? " worth " + held.describeSums() : "";
  return fmt::format("{}{} {}, and {} in quarantine.", ordersText(held.count), worth, because,
                     held.count == 1 ? "waits" : "wait");
}

std::string tellWaiting(const Health& health) {
  const std::optional<Duration> lag = health.watermarkLag();
  if (!lag) return "There is no watermark until every partition has had time to speak.";
  const std::string behind = "The watermark is " + describeDuration(*lag) + " behind the clock";
  if (health.waitingWindows == 0) return behind + ", and no window is waiting.";
  return fmt::format("{}, so {} cannot complete.", behind,
                     countOf(health.waitingWindows, "window"));
}

}  // namespace

Story Story::of(const Client& client, const WindowKey& windowKey) {
  Story story{.windowKey = windowKey, .revisions = client.history(windowKey)};
  if (!story.revisions.empty() && story.revisions.back().decision) {
    story.decision = client.auditRecord(*story.revisions.back().decision);
  }
  client.proposals({}, [&](const Proposal& proposal) {
    if (proposal.windowKey == windowKey) story.proposal = proposal;
  });
  return story;
}

QString tellStory(const Story& story, const Session& session) {
  if (story.proposal) {
    const std::int64_t count = story.proposal->after.count - story.proposal->before.count;
    return qt(fmt::format(
        "{} arrived after the cutoff. The total will not change unless someone approves {}.",
        ordersText(count), themOrIt(count)));
  }
  if (story.revisions.empty()) {
    return QString("Orders placed from %1 to %2 will add up here, but not all will arrive in time.")
        .arg(clockFace(story.windowKey.window.from, session),
             clockFace(story.windowKey.window.to, session));
  }
  const Revision& latest = story.revisions.back();
  return qt(story.decision ? tellDecided(latest, *story.decision) : tellLatest(latest, session));
}

QString tellStep(const Revision& revision, const Session& session) {
  const std::int64_t added = revision.delta.count;
  if (added < 0) return qt(ordersText(added) + " taken out again");
  switch (revision.kind) {
    case RevisionKind::Early: return qt("An early look at " + ordersText(revision.totals.count));
    case RevisionKind::OnTime:
      return "Watermark passed " + clockFace(revision.windowKey.window.to, session) +
             qt("; " + ordersText(added, "more"));
    case RevisionKind::Correction: return qt(ordersText(added, "late") + " counted");
    case RevisionKind::Final:
      return qt(added == 0 ? "Window closed, unchanged"
                           : "Window closed, with " + ordersText(added, "more late"));
    case RevisionKind::Recompute: return qt(ordersText(added) + " left quarantine");
    case RevisionKind::Approved: return qt(ordersText(added) + " past the cutoff, signed off");
    case RevisionKind::Retraction: break;
  }
  return "Joined another session";
}

QString tellIncident(Scenario incident, const Status& status) {
  const FateCounts& fates = status.health.activity.fates;
  switch (incident) {
    case Scenario::MobileOutage:
      return qt(tellHeld(status, Reason::TooLate, "came too late to be counted"));
    case Scenario::BadSchema: return qt(tellHeld(status, Reason::Invalid, "could not be read"));
    case Scenario::WrongClock: return qt(tellHeld(status, Reason::Future, "came from the future"));
    case Scenario::RetryStorm:
      return qt(fmt::format("{} of {} repeated a known id, and changed no total.",
                            describeCount(fates.duplicate), countOf(fates.read(), "record")));
    case Scenario::StalledPartition:
    case Scenario::Story: break;
  }
  return qt(tellWaiting(status.health));
}

QString clockFace(Time time, const Session& session) {
  const QString text = session.timeOfDay(time);
  return text.endsWith(":00") ? text.chopped(3) : text;
}

}  // namespace tidemark::ui

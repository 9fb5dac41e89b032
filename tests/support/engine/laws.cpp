#include "tests/support/engine/laws.h"

#include <algorithm>
#include <set>

#include "engine/base/error.h"

namespace tidemark::test {
namespace {

using History = std::vector<Revision>;
using Changes = std::vector<Reference::Change>;

void require(bool holds, const Revision& revision, std::string_view fault) {
  if (!holds) throw Error("{}: {}.", spell(revision), fault);
}

std::string spellFates(const FateCounts& fates) {
  return fmt::format("{} on time, {} late, {} duplicate, {} heartbeat, {} quarantined, {} filtered",
                     fates.onTime, fates.late, fates.duplicate, fates.heartbeat, fates.quarantined,
                     fates.filtered);
}

void checkEntries(const Client& client, const Reference& reference) {
  const auto line = [](std::size_t id, Reason reason, EntryStatus status) {
    return fmt::format("{} {} {}", id, nameOf(reason), nameOf(status));
  };
  Lines found;
  Lines expected;
  client.entries({}, {}, {}, [&](const Entry& entry) {
    found.push_back(line(entry.id, entry.reason, entry.status));
  });
  for (const Reference::Held& held : reference.entries()) {
    expected.push_back(line(expected.size() + 1, held.reason, held.status));
  }
  requireSame("entries", found, expected);

  Totals proposed;
  client.proposals({},
                   [&](const Proposal& proposal) { proposed += proposal.after - proposal.before; });
  Totals overdue;
  for (const Reference::Held& held : reference.entries()) {
    if (reference.isProposed(held)) overdue += {1, whole(held.event.amount)};
  }
  requireSame("proposals", {spell(proposed.withoutDistinct())}, {spell(overdue)});
}

// A session may have grown since it was last published.
Window boundsNow(const WindowKey& published, const Reference& reference) {
  for (const auto& [windowKey, totals] : reference.values()) {
    const bool same = windowKey.key == published.key && windowKey.window.overlaps(published.window);
    if (same && reference.pipeline().window.gap) return windowKey.window;
  }
  return published.window;
}

void checkResults(const Client& client, const Reference& reference) {
  Lines found;
  Lines expected;
  std::map<Key, Time> lastEnd;
  client.results({}, {}, {}, [&](const Result& result) {
    const Revision& latest = result.latest;
    const Stage stage = reference.stageOf(boundsNow(latest.windowKey, reference));
    require((result.state == ResultState::Provisional) == (stage < Stage::Closed) &&
                (result.state == ResultState::Settled) == (stage >= Stage::PastCutoff),
            latest, "its state is wrong");
    if (reference.pipeline().window.gap) {
      require(std::exchange(lastEnd[latest.windowKey.key], latest.windowKey.window.to) <=
                  latest.windowKey.window.from,
              latest, "it overlaps a session that was not retracted");
    }
    if (stage < Stage::Closed || latest.totals == Totals()) return;
    found.push_back(spell(latest.windowKey) + " " + spell(latest.totals));
  });
  for (const auto& [windowKey, totals] : reference.values()) {
    if (reference.stageOf(windowKey.window) < Stage::Closed) continue;
    expected.push_back(spell(windowKey) + " " + spell(totals));
  }
  requireSame("closed results", found, expected);
}

Lines milestonesAmong(const std::vector<Revision>& revisions) {
  Lines lines;
  for (Revision revision : revisions) {
    if (revision.kind != RevisionKind::OnTime && revision.kind != RevisionKind::Final) continue;
    revision.number = 0;
    if (revision.totals != Totals()) lines.push_back(spell(revision));
  }
  return lines;
}

// The old bounds of an open session are retracted with its next revision, wherever they lie.
bool isOutgrown(const Revision& revision, const std::vector<Revision>& all) {
  return revision.kind == RevisionKind::Retraction &&
         std::ranges::any_of(all, [&](const Revision& next) {
           const bool open = !isFinal(next.kind) || next.kind == RevisionKind::Final;
           return open && next.id > revision.id && next.emittedAt == revision.emittedAt &&
                  next.windowKey.key == revision.windowKey.key &&
                  next.windowKey.window.overlaps(revision.windowKey.window);
         });
}

// Much can happen at one moment of the clock, so any stage that the window had during it will do.
void checkKind(const Revision& revision, const Reference& reference) {
  const Stage least =
      reference.stageThen(revision.windowKey.window, revision.emittedAt - Duration(1));
  const Stage most = reference.stageThen(revision.windowKey.window, revision.emittedAt);
  const auto was = [&](Stage stage) { return least <= stage && stage <= most; };
  switch (revision.kind) {
    case RevisionKind::Early: require(was(Stage::Open), revision, "it was complete"); break;
    case RevisionKind::Correction: require(was(Stage::Complete), revision, "not then"); break;
    case RevisionKind::Recompute: require(was(Stage::Closed), revision, "not then"); break;
    case RevisionKind::Approved: require(most >= Stage::Closed, revision, "it was open"); break;
    default: break;
  }
  if (least >= Stage::PastCutoff || revision.kind == RevisionKind::Approved) {
    require(revision.decision.has_value(), revision, "no one approved it");
  }
}

void checkValue(const Revision& revision, const Changes& changes) {
  Totals before;
  bool during = false;
  for (const Reference::Change& change : changes) {
    if (change.clock < revision.emittedAt) before = change.totals;
    during = during || (change.clock == revision.emittedAt && change.totals == revision.totals);
  }
  require(during || revision.totals == before, revision, "the pane had another value then");
}

void checkPace(const History& history, RevisionKind kind, std::optional<Duration> every,
               std::int64_t most) {
  Time last = kDistantPast;
  for (const Revision& revision : history) {
    if (revision.kind != kind) continue;
    require(every && --most >= 0, revision, "there are too many of its kind");
    require(revision.emittedAt - std::exchange(last, revision.emittedAt) >= *every, revision,
            "it came too soon");
  }
}

// By its deadline, each change has been published or overtaken by a later one that has.
void checkDeadlines(const WindowKey& windowKey, const History& history, const Changes& changes,
                    const EmitSettings& emit) {
  const bool capped =
      std::ranges::count(history, RevisionKind::Correction, &Revision::kind) == emit.maxCorrections;
  for (auto change = changes.begin(); change != changes.end(); ++change) {
    std::optional<Duration> wait = Duration::zero();
    if (change->stage == Stage::Open) wait = emit.earlyEvery;
    if (change->stage == Stage::Complete) wait = emit.correctionEvery;
    if (!wait || (change->stage == Stage::Complete && capped)) continue;
    Totals published;
    for (const Revision& revision : history) {
      if (revision.emittedAt <= change->clock + *wait) published = revision.totals;
    }
    if (std::ranges::count(change, changes.end(), published, &Reference::Change::totals) == 0) {
      throw Error("{} became {} at {}, which was not published in time.", spell(windowKey),
                  spell(change->totals), spell(change->clock));
    }
  }
}

}  // namespace

void requireSame(std::string_view what, const Lines& found, const Lines& expected) {
  const std::multiset<std::string> ours(found.begin(), found.end());
  const std::multiset<std::string> theirs(expected.begin(), expected.end());
  std::string differences;
  for (const std::string& line : ours) {
    if (ours.count(line) > theirs.count(line)) differences += "\n  unexpected: " + line;
  }
  for (const std::string& line : theirs) {
    if (theirs.count(line) > ours.count(line)) differences += "\n  missing:    " + line;
  }
  if (!differences.empty()) throw Error("The {} are wrong:{}", what, differences);
}

void checkState(Driver& run, const Reference& reference) {
  const Health health = run.health();
  requireSame("fates and the watermark",
              {spellFates(health.activity.fates), spell(health.watermark)},
              {spellFates(reference.fates()), spell(reference.watermark())});
  checkEntries(run.client(), reference);
  checkResults(run.client(), reference);
}

void checkRevisions(const std::vector<Revision>& revisions, const Reference& reference) {
  requireSame("on_time and final revisions", milestonesAmong(revisions),
              milestonesAmong(reference.milestones()));
  std::map<WindowKey, History> histories;
  Time clock = kDistantPast;
  for (const Revision& revision : revisions) {
    History& history = histories[revision.windowKey];
    const Revision last = history.empty() ? Revision() : history.back();
    require(revision.number == last.number + 1, revision, "its number is not the next");
    require(revision.totals - last.totals == revision.delta, revision, "its deltas are wrong");
    require(revision.emittedAt >= std::exchange(clock, revision.emittedAt), revision,
            "it is older than the one before it");
    require(reference.changes().contains(revision.windowKey), revision, "there was no such pane");
    checkValue(revision, reference.changes().at(revision.windowKey));
    if (!isOutgrown(revision, revisions)) checkKind(revision, reference);
    history.push_back(revision);
  }
  const EmitSettings& emit = reference.pipeline().emit;
  for (const auto& [windowKey, changes] : reference.changes()) {
    const History& history = histories[windowKey];
    checkPace(history, RevisionKind::Early, emit.earlyEvery, INT64_MAX);
    checkPace(history, RevisionKind::Correction, emit.correctionEvery, emit.maxCorrections);
    // A session inherits its timer and its cap from other results.
    if (!reference.pipeline().window.gap) checkDeadlines(windowKey, history, changes, emit);
  }
}

}  // namespace tidemark::test

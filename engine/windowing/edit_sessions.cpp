#include <absl/container/node_hash_map.h>

#include <algorithm>
#include <set>

#include "engine/domain/session_list.h"
#include "engine/windowing/edit.h"

namespace tidemark {
namespace {

// A key's closed sessions are its sessions of counted records, joined with its applied entries.
// Building them from those parts is also what takes a session apart when an entry is undone.
class SessionEdit : public Edit {
 public:
  explicit SessionEdit(Base base) : Edit(std::move(base)) {}

  Eligibility eligibilityOf(const Key& key, Time eventTime) override {
    const WindowGrid& grid = base().grid;
    const OfKey& known = loadAround(key, eventTime);
    const Window alone = grid.sessionOf(eventTime);
    const auto cutAmong = [&](const Sessions& sessions) {
      return grid.cutOf(sessions.pieceWith(grid, alone).from);
    };
    // Only a cut that no undo can lift may keep the event away from a session that is still open.
    const Window reach{eventTime, std::min(alone.to, cutAmong(known.counted))};
    const auto open =
        std::ranges::find_if(known.open, [&](Window window) { return window.overlaps(reach); });
    const bool joinsOpen = open != known.open.end();
    const auto deadlineAmong = [&](const Sessions& sessions) {
      const auto joined = sessions.overlapping(reach);
      Time end = joinsOpen ? open->to : reach.to;
      if (!joined.empty()) end = joined.front().window.to;
      return std::min(end, cutAmong(sessions));
    };
    return {deadlineAmong(known.before), joinsOpen || reach.to > known.closed,
            isPastCutoff(deadlineAmong(known.after))};
  }

  Window windowOf(const Key& key, Time eventTime) override {
    const OfKey& known = loadAround(key, eventTime);
    Window span = base().grid.fateWindowOf(eventTime);
    for (Window before; std::exchange(before, span) != span;) {
      for (const Sessions* sessions : {&known.before, &known.after}) {
        for (const auto& session : sessions->overlapping(span)) {
          span = {std::min(span.from, session.window.from), std::max(span.to, session.window.to)};
        }
      }
    }
    return span;
  }

  std::optional<TimeRange> rangeToRecount(const Key& key, Time eventTime) override {
    const WindowGrid& grid = base().grid;
    const OfKey& known = loadAround(key, eventTime);
    const TimeRange instant{eventTime, eventTime + Duration(1)};
    const auto sessions = known.before.overlapping(instant);
    if (sessions.empty()) return std::nullopt;
    // Without the event, a session that was cut may go on into the next period.
    Window reach = sessions.front().window;
    if (reach.to == grid.periodOf(reach.to).from) reach.to = grid.sessionOf(reach.to).to;
    if (reach.to > known.closed ||
        std::ranges::any_of(known.open, [&](Window open) { return open.overlaps(reach); }))
      return std::nullopt;
    const Window piece = known.counted.pieceWith(grid, instant);
    return TimeRange{piece.from, std::min(piece.to, grid.periodOf(eventTime).to)};
  }

 private:
  using Sessions = SessionList<Totals>;
  // As far as its periods are loaded.
  struct OfKey {
    std::set<Time> periods;  // by start
    // As they were when the key was first asked about. A session that closes later may be missing
    // from the periods that are loaded, so events go on waiting for it.
    std::vector<Window> open;
    Time closed;
    Sessions counted;
    std::vector<HeldEvent> entries;  // applied before this edit
    std::vector<HeldEvent> restored;
    Sessions before;
    Sessions after;  // without regard to what was removed
  };

  void move(const HeldEvent& event, const Totals& delta, CountedAs countedAs) override {
    OfKey& known = loadAround(event.key, event.time);
    if (delta.count < 0) return;
    join(known.after, event, countedAs);
    if (countedAs == CountedAs::Record) known.restored.push_back(event);
  }

  Sessions countedAfter(const Key& key, const OfKey& known) {
    const Recount* recount = recountOf(key);
    if (recount == nullptr) return known.counted;
    Sessions sessions;
    for (const auto& piece : known.counted.pieces()) {
      if (recount->rangeAround(piece.window.from) == nullptr)
        sessions.join(base().grid, piece.window) += piece.value;
    }
    for (const CountedSession& piece : recount->parts)
      sessions.join(base().grid, piece.window) += piece.totals;
    for (const HeldEvent& record : known.restored) join(sessions, record, CountedAs::Record);
    return sessions;
  }

  void notePieces(CountedUpdate& update) override {
    const OfKey& known = byKey_[update.recount.key];
    const Sessions after = countedAfter(update.recount.key, known);
    std::map<Window, Totals> gone;
    for (const auto& piece : known.counted.pieces()) gone[piece.window] = piece.value;
    for (const auto& piece : after.pieces()) {
      const auto same = gone.find(piece.window);
      if (same != gone.end() && same->second == piece.value) {
        gone.erase(same);
      } else {
        update.recount.parts.push_back({piece.window, piece.value});
      }
    }
    for (const auto& [window, totals] : gone) update.piecesGone.push_back(window);
  }

  ResultChange countAndSumOf(const WindowKey& windowKey) override {
    const auto totalsIn = [&](const Sessions& sessions) {
      Totals totals;
      for (const auto& session : sessions.overlapping(windowKey.window)) totals += session.value;
      return totals;
    };
    const OfKey& known = byKey_[windowKey.key];
    ResultChange change{windowKey, totalsIn(known.before), totalsIn(known.after)};
    chooseKind(change);
    return change;
  }

  std::vector<Key> keysWithChanges(TimeRange ends) override {
    std::vector<Key> keys;
    for (const auto& [key, known] : byKey_) {
      if (recountOf(key) != nullptr || known.after.lastEnd() > ends.from ||
          known.before.lastEnd() > ends.from)
        keys.push_back(key);
    }
    return keys;
  }

  std::map<Window, ResultChange> countsAndSums(const Key& key, TimeRange ends) override {
    const OfKey& known = byKey_[key];
    Sessions remaining;
    if (removesAny()) {
      remaining = countedAfter(key, known);
      for (const HeldEvent& event : known.entries) {
        if (!isRemoved(event.entry)) join(remaining, event);
      }
    }
    const Sessions& after = removesAny() ? remaining : known.after;
    std::map<Window, ResultChange> changes;
    const auto note = [&](Window window, const Totals& totals) -> ResultChange& {
      const auto [change, isNew] = changes.try_emplace(window);
      if (isNew) change->second = changeFromNow({window, key});
      change->second.after = totals;
      chooseKind(change->second);
      return change->second;
    };
    for (const auto& session : known.before.overlapping({})) {
      if (endsIn(ends, session.window) && !has(after, session)) note(session.window, {});
    }
    for (const auto& session : after.overlapping({})) {
      if (!endsIn(ends, session.window) || has(known.before, session)) continue;
      ResultChange& change = note(session.window, session.value);
      const auto parts = known.before.overlapping(session.window);
      if (!parts.empty() && isPastCutoff(parts.front().window.to))
        change.kind = RevisionKind::Approved;
    }
    return changes;
  }

  static bool has(const Sessions& sessions, const Sessions::Session& wanted) {
    const auto found = sessions.overlapping(wanted.window);
    return !found.empty() && found.front().window == wanted.window &&
           found.front().value == wanted.value;
  }

  void join(Sessions& sessions, const HeldEvent& event, CountedAs countedAs = CountedAs::Entry) {
    sessions.join(base().grid, base().grid.sessionOf(event.time)) += event.totals(countedAs);
  }

  // Its period, and those on either side if the piece that it would be in comes near them.
  OfKey& loadAround(const Key& key, Time time) {
    const WindowGrid& grid = base().grid;
    const TimeRange period = grid.periodOf(time);
    OfKey& known = byKey_[key];
    if (known.periods.empty()) {
      known.closed = base().frontiers.closed;
      const WindowList open = base().open.overlapping(key, {});
      for (std::size_t at = 0; at < open.size(); ++at) known.open.push_back(open[at].window);
    }
    load(key, period, known);
    const Window piece = known.after.pieceWith(grid, grid.sessionOf(time));
    if (grid.cutOf(piece.from) == period.to)
      load(key, grid.periodOf(period.from - Duration(1)), known);
    if (piece.to >= period.to) load(key, grid.periodOf(period.to), known);
    return known;
  }

  void load(const Key& key, TimeRange period, OfKey& known) {
    if (!known.periods.insert(period.from).second) return;
    const WindowGrid& grid = base().grid;
    const Time last = std::min(period.to, base().frontiers.closed);
    for (TimeRange bucket = grid.timeBucketOf(period.from); bucket.from < last;
         bucket = grid.timeBucketOf(bucket.to)) {
      for (const CountedSession& piece : base().history.sessions(bucket.from, key)) {
        if (!period.contains(piece.window.from)) continue;
        for (Sessions* sessions : {&known.counted, &known.before, &known.after}) {
          sessions->join(grid, piece.window) += piece.totals;
        }
      }
    }
    for (HeldEvent& event : base().history.applied(key, period)) {
      join(known.before, event);
      join(known.after, event);
      known.entries.push_back(std::move(event));
    }
  }

  absl::node_hash_map<Key, OfKey> byKey_;
};

}  // namespace

std::unique_ptr<Edit> editSessions(Edit::Base base) {
  return std::make_unique<SessionEdit>(std::move(base));
}

}  // namespace tidemark

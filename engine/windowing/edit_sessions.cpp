#include <algorithm>

#include "engine/model/session_list.h"
#include "engine/windowing/edit.h"

namespace tidemark {
namespace {

// A key's closed sessions are its sessions of counted records, joined with its applied entries.
// Building them from those parts is also what takes a session apart when an entry is undone.
class SessionEdit : public Edit {
 public:
  explicit SessionEdit(Base base) : Edit(std::move(base)) {}

  Standing standingOf(const Key& key, Time eventTime) override {
    const Frontiers& frontiers = base().frontiers;
    const Window own = base().grid.sessionOf(eventTime);
    const std::span<const OpenPane> open = base().open.overlapping(key, own);
    const Time end = open.empty() ? own.to : std::max(own.to, open.back().window.to);
    const auto deadlineAmong = [&](const Sessions& sessions) {
      const auto joined = sessions.overlapping(own);
      if (!joined.empty()) return joined.front().window.to;
      return open.empty() ? own.to : open.front().window.to;
    };
    const Period& period = periodOf(key, eventTime);
    return {deadlineAmong(period.before), end > frontiers.closed,
            deadlineAmong(period.after) <= frontiers.cutoff};
  }

  Window windowOf(const Key& key, Time eventTime) override {
    const Window instant = base().grid.fateWindowOf(eventTime);
    return periodOf(key, eventTime).after.overlapping(instant).front().window;
  }

 private:
  using Sessions = SessionList<Totals>;

  struct Period {
    Sessions counted;
    std::vector<HeldEvent> entries;  // applied, or added by this edit
    Sessions before;
    Sessions after;  // without regard to what was removed
  };

  void move(const HeldEvent& event, Totals delta) override {
    Period& period = periodOf(event.key, event.time);
    if (delta.count < 0) return;
    period.entries.push_back(event);
    period.after.join(base().grid.sessionOf(event.time)) += delta;
  }

  PaneChange countAndSumOf(const Pane& pane) override {
    const auto totalsIn = [&](const Sessions& sessions) {
      Totals totals;
      for (const auto& session : sessions.overlapping(pane.window)) totals += session.value;
      return totals;
    };
    const Period& period = periodOf(pane.key, pane.window.from);
    return changeOf(pane, totalsIn(period.before), totalsIn(period.after));
  }

  std::map<Pane, PaneChange> countsAndSums() override {
    std::map<Pane, PaneChange> changes;
    for (const auto& [name, period] : periods_) {
      const Sessions after = withEntries(period, true);
      const auto note = [&](Window window, Totals totals) -> PaneChange& {
        const Pane pane{window, name.key};
        return changes[pane] = changeOf(pane, totalsNow(pane), totals);
      };
      for (const auto& session : period.before.overlapping({})) {
        if (!has(after, session)) note(session.window, {});
      }
      for (const auto& session : after.overlapping({})) {
        if (has(period.before, session)) continue;
        PaneChange& change = note(session.window, session.value);
        const auto parts = period.before.overlapping(session.window);
        if (!parts.empty() && parts.front().window.to <= base().frontiers.cutoff) {
          change.kind = RevisionKind::Approved;
        }
      }
    }
    return changes;
  }

  static bool has(const Sessions& sessions, const Sessions::Session& wanted) {
    const auto found = sessions.overlapping(wanted.window);
    return !found.empty() && found.front().window == wanted.window &&
           found.front().value == wanted.value;
  }

  Sessions withEntries(const Period& period, bool edited) {
    Sessions sessions = period.counted;
    for (const HeldEvent& event : period.entries) {
      if (edited && isRemoved(event.entry)) continue;
      sessions.join(base().grid.sessionOf(event.time)) += event.totals();
    }
    return sessions;
  }

  Period& periodOf(const Key& key, Time time) {
    const WindowGrid& grid = base().grid;
    const TimeRange range = grid.periodOf(time);
    const auto [found, isNew] = periods_.try_emplace({range, key});
    Period& period = found->second;
    if (!isNew) return period;
    const Time last = std::min(range.to, base().frontiers.closed);
    for (TimeRange shelf = grid.shelfOf(range.from); shelf.from < last;
         shelf = grid.shelfOf(shelf.to)) {
      for (const CountedSession& session : base().ledger.sessions(shelf.from, key)) {
        if (range.overlaps(session.window)) period.counted.join(session.window) += session.totals;
      }
    }
    period.entries = base().ledger.applied(key, range);
    period.after = period.before = withEntries(period, false);
    return period;
  }

  std::map<Pane, Period> periods_;
};

}  // namespace

std::unique_ptr<Edit> editSessions(Edit::Base base) {
  return std::make_unique<SessionEdit>(std::move(base));
}

}  // namespace tidemark
